"""Phase 2: which of the proposed laws to believe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from psl_lsp import Phase, Runner
from soinen_model.lexicon.sounds import sound
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.comparative.alphabet import NONE
from soinen_model.soundlaws.comparative.analysis import Analysis, analysed
from soinen_model.soundlaws.comparative.conditioning import Rule
from soinen_model.soundlaws.comparative.direction import naturalness
from soinen_model.soundlaws.comparative.iteration import Study
from soinen_model.soundlaws.comparative.proto_sounds import Reconstructed
from soinen_model.soundlaws.comparative.significance import above_chance, share_of_one_ending, tally
from soinen_model.soundlaws.comparative.theory import samples
from soinen_model.soundlaws.notation import ANYTHING, ELSEWHERE, PROTO

PHASE = Phase(
    "changes",
    "Inferring sound laws",
    Path(__file__).with_suffix(".psl"),
    predicates={
        **dict.fromkeys(("AboveChance", "Seen", "Obeyed", "InOneEnding"), 5),
        "Natural": 2,
        "Parallel": 4,
        "Outdoes": 7,
        "Pinv": 2,
        "Plaw": 6,
    },
)
_SEEN_OFTEN = 4

Atom = tuple[str, ...]


class Idea(NamedTuple):
    """A law that may hold. Of those for one sound of one language, the lowest `order` takes precedence.

    `rule` is None if a context is unknown. `instead_of` is the idea of which this one only has another context.
    """

    atom: Atom
    language: int
    proto: int
    rule: Rule | None
    order: int
    instead_of: Atom | None = None


def infer(runner: Runner, study: Study, found: Reconstructed) -> dict[Idea, float]:
    """The belief in each idea."""
    analysis = found.analysis
    ideas = {idea.atom: idea for idea in _proposed(study, analysis)}
    for atom in runner.decided(PHASE, "Plaw"):
        if atom not in ideas and atom[0] == PROTO and atom[1] in study.evidence.languages:
            ideas[atom] = _users_idea(study, atom)
    facts = _facts(list(ideas.values()), study, analysis)
    facts["Pinv"] = {**found.inventory, (PROTO, GAP): 1.0}
    solved = runner.solve(PHASE, facts, {"Plaw": ideas}, study.evidence.words.languages)["Plaw"]
    return {idea: solved[atom] for atom, idea in ideas.items()}


def stronger_rules(idea: Idea, siblings: Sequence[Idea]) -> list[Rule]:
    """Those among the other ideas for the same sound that take precedence."""
    return [other.rule for other in siblings if other.rule and other.order < idea.order]


def by_sound(ideas: Sequence[Idea]) -> Mapping[tuple[int, int], list[Idea]]:
    groups = defaultdict(list)
    for idea in ideas:
        groups[idea.language, idea.proto].append(idea)
    return groups


def _proposed(study: Study, analysis: Analysis) -> Iterator[Idea]:
    alphabet, sites, theory = analysis.columns.alphabet, analysis.sites, analysis.theory

    def idea(language: int, proto: int, rule: Rule, order: int, instead_of: Atom | None = None) -> Idea:
        sides = (ELSEWHERE,) * 2 if rule == Rule(proto) else (alphabet.contexts[side] for side in rule[1:])
        atom = (PROTO, study.evidence.languages[language], alphabet.sounds[proto], alphabet.sounds[rule.reflex], *sides)
        return Idea(atom, language, proto, rule, order, instead_of)

    for proto in theory.protos:
        own = samples(alphabet, analysis.evidence, sites, proto, sites.protos == proto, theory.noise)
        for language, sample in enumerate(own):
            rules = theory.rules[language, proto]
            for place, rule in enumerate(rules if study.evidence.languages[language] != study.ancestor else ()):
                if rule == Rule(NONE) and proto == NONE:
                    continue
                yield (best := idea(language, proto, rule, 2 * place + 2))
                if place < len(rules) - 1 and (rival := sample.rival(rules, place)) and rival not in rules:
                    yield idea(language, proto, rival, 2 * place + 2, best.atom)


def _users_idea(study: Study, atom: Atom) -> Idea:
    """With a context it comes before all other laws, and without one after those that have a context."""
    alphabet, (_, name, proto, reflex, *sides) = study.analysis.columns.alphabet, atom
    left, right = (alphabet.context_numbers.get(ANYTHING if side == ELSEWHERE else side) for side in sides)
    rule = None if left is None or right is None else Rule(alphabet.numbers[reflex], left, right)
    language, number = study.evidence.languages.index(name), alphabet.numbers[proto]
    last = len(study.analysis.theory.rules.get((language, number), ()))
    return Idea(atom, language, number, rule, max(1, 2 * last - 1) if left == right == NONE else 0)


def _facts(ideas: Sequence[Idea], study: Study, analysis: Analysis) -> dict[str, dict[Atom, float]]:
    facts: dict[str, dict[Atom, float]] = defaultdict(dict)
    chance = analysed(study.chance, analysis.theory)
    best = by_sound([idea for idea in ideas if not idea.instead_of])
    for idea in ideas:
        if not idea.rule:
            continue
        law, stronger = idea.atom[1:], stronger_rules(idea, best[idea.language, idea.proto])
        real, unrelated = (tally(own, idea.language, idea.proto, idea.rule, stronger) for own in (analysis, chance))
        count = len(real.examples)
        # Two words are often alike by chance. That says nothing against a law whose examples all have more witnesses.
        weakest = min(analysis.witnesses[real.examples], default=0)
        by_chance = int((chance.witnesses[unrelated.examples] >= weakest).sum())
        facts["AboveChance"][law] = round(above_chance(count, by_chance, study.chance_share), 3)
        facts["Seen"][law] = min(1.0, count / _SEEN_OFTEN)
        facts["Obeyed"][law] = round(count / max(1, count + len(real.counterexamples)), 3)
        facts["Natural"][law[1:3]] = round(naturalness(*law[1:3]), 3)
        if law[1] != law[2]:
            facts["InOneEnding"][law] = round(share_of_one_ending(analysis, real.examples), 3)
        if idea.instead_of:
            facts["Outdoes"][(*idea.instead_of[1:], *law[3:])] = 1.0
    changes = defaultdict(list)
    for change in facts["Natural"]:
        changes[_kind_of(*change)].append(change)
    facts["Parallel"] = {
        (*one, *other): 1.0 for kind in changes if kind for one, other in permutations(changes[kind], 2)
    }
    return facts


def _kind_of(proto: str, reflex: str) -> tuple[object, ...]:
    """Equal for changes that do the same to like sounds, such as p > b and t > d. Empty for one of a kind."""
    old, new = sound(proto), sound(reflex)
    if old.kind == new.kind == "consonant" and old.place == new.place:
        return old.voicing, old.manner, old.marks, new.voicing, new.manner, new.marks
    if old.kind == new.kind == "vowel" and old.height != new.height and old.rounding == new.rounding:
        return old.height, old.marks, new.height, new.marks
    return (old.manner, old.voicing, old.height) if reflex == GAP != proto else ()
