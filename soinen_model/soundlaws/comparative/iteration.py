"""The loop of the comparative method: laws improve cognates and alignments, which improve laws."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from psl_lsp import Progress
from soinen_model.lexicon.cognates import cognate_sets
from soinen_model.lexicon.layout import Floats
from soinen_model.lexicon.scores import Inventory, chance_counts, general_scores, revised
from soinen_model.lexicon.words import CognateSet, Member, WordList
from soinen_model.soundlaws.comparative.alphabet import NONE, Alphabet
from soinen_model.soundlaws.comparative.analysis import Analysis, analysed, first_analysis
from soinen_model.soundlaws.comparative.columns import MISSING, Columns, tabulate
from soinen_model.soundlaws.comparative.regrouping import Move, regrouped
from soinen_model.soundlaws.evidence import Evidence, Judgements, etyma_of

_SWEEPS = 2
_CAUTION = 4.0
# A reflex that the laws predict counts this much beside one that is attested.
_PREDICTED = 0.5
_FEW_PAIRS = 5
_STAGE = "Comparing sounds"


@dataclass(frozen=True, eq=False)
class Study:
    """`chance` is what the same comparison makes of the list once its words have lost their meanings.

    `chance_share` is how many pairs of like words it then finds, as a share of those in the real list.
    """

    evidence: Evidence
    ancestor: str | None
    analysis: Analysis
    chance: Columns
    chance_share: float


def study(
    words: WordList, judgements: Judgements, ancestor: str | None, extra_sounds: Collection[str], progress: Progress
) -> Study:
    """`ancestor` is one of the languages, if any. `extra_sounds` are those that only the user's decisions name."""
    languages = tuple(sorted(words.languages))
    alphabet = Alphabet({symbol for form in words.forms for symbol in form.sounds}.union(extra_sounds))
    source = None if ancestor is None else languages.index(ancestor)

    def columns_of(words: WordList, judgements: Judgements, scorer: LawScores | None) -> Columns:
        etyma = [one for one in etyma_of(words, judgements, scorer, progress) if source is None or one.members[source]]
        progress(_STAGE, 0.5 * bool(scorer))
        return tabulate(alphabet, etyma, len(languages), source)

    hopeless: set[Move] = set()
    first = improved(first_analysis(columns_of(words, judgements, None)), hopeless)
    scorer = LawScores(first, languages)
    # The judgements of a linguist stand, but those of a program are only a start.
    unjudged = replace(words, cognate_sets=()) if words.automatic_cognates else words
    revised_sets = cognate_sets(unjudged, progress, scorer=scorer)
    if words.automatic_cognates:
        revised_sets = _renamed(revised_sets, words.cognate_sets)
    columns = columns_of(replace(words, cognate_sets=revised_sets), judgements, scorer)
    second = improved(analysed(columns, first.theory).refitted(columns.cells), hopeless)
    evidence = Evidence(words, judgements, languages, tuple(columns.etyma))
    # Scores that were fitted to the real list would find fewer likenesses in another, so this one learns its own.
    chance = columns_of(shuffled(unjudged, seed=0), {}, None)
    share = (_like_pairs(chance) + _FEW_PAIRS) / (_like_pairs(first.columns) + _FEW_PAIRS)
    return Study(evidence, ancestor, second, chance, share)


def improved(analysis: Analysis, hopeless: set[Move]) -> Analysis:
    """Improves proto-sounds and laws in turn."""
    for _ in range(_SWEEPS):
        moved = analysis.with_protos(regrouped(analysis, hopeless)) if analysis.columns.attested is None else analysis
        settled = moved is analysis
        analysis = moved.refitted(analysis.evidence).reconsidered()
        analysis = analysis.refitted(analysis.evidence)
        if settled:
            break
    return analysis


@dataclass(frozen=True, eq=False)
class LawScores:
    """A `Scorer` by which sounds match if they meet in regular words, or if the laws say that they would."""

    analysis: Analysis
    languages: tuple[str, ...]

    def __call__(self, first: Inventory, second: Inventory) -> Floats:
        general = general_scores()(first, second)
        if first.language == second.language:
            return general
        analysis, alphabet = self.analysis, self.analysis.columns.alphabet
        one, other = (self.languages.index(inventory.language) for inventory in (first, second))
        rows = (analysis.evidence[:, [one, other]] != MISSING).any(axis=1)
        both = (analysis.evidence[:, [one, other]] != MISSING).all(axis=1)
        counts = np.zeros((len(alphabet.sounds),) * 2)
        np.add.at(counts, (analysis.evidence[both, one], analysis.evidence[both, other]), 1)
        np.add.at(counts, (analysis.expected[rows, one], analysis.expected[rows, other]), _PREDICTED)
        counts = counts[np.ix_(*([alphabet.numbers[symbol] for symbol in own.sounds] for own in (first, second)))]
        counts[0, 0] = 0
        frequencies = (np.append(0, own[1:] + 1) for own in (counts.sum(axis=1), counts.sum(axis=0)))
        return revised(general, counts, chance_counts(counts, *frequencies), _CAUTION)


def shuffled(words: WordList, seed: int) -> WordList:
    """Each word takes over the concept and the cognate sets of another one of its language."""
    chance, by_language = random.Random(seed), defaultdict(list)
    # Sorted by content, so that neither ids nor the order of rows have a say.
    for form in sorted(words.forms, key=lambda form: (form.language, form.concept, form.sounds, form.id)):
        by_language[form.language].append(form)
    heirs = {
        old.id: replace(new, id=old.id, concept=old.concept)
        for forms in by_language.values()
        for old, new in zip(forms, chance.sample(forms, len(forms)), strict=True)
    }

    def inherited(member: Member) -> Member:
        heir = heirs[member.form.id]
        whole = len(member.positions) == len(member.form.sounds)
        return Member(heir, tuple(range(len(heir.sounds)))[: None if whole else len(member.positions)])

    sets = tuple(CognateSet(one.id, tuple(map(inherited, one.members))) for one in words.cognate_sets)
    return replace(words, forms=tuple(heirs[form.id] for form in words.forms), cognate_sets=sets)


def _like_pairs(columns: Columns) -> int:
    """How many pairs of words in a set have most of their sounds in common. No theory has a say in this."""
    count, starts = 0, columns.starts[:-1]
    for one, other in combinations(columns.cells.T, 2):
        compared = (np.minimum(one, other) != MISSING) & (np.maximum(one, other) != NONE)
        same, all_ = (np.add.reduceat(flags, starts) for flags in (compared & (one == other), compared))
        count += int((2 * same > np.maximum(all_, 3)).sum())
    return count


def _renamed(sets: Sequence[CognateSet], given: Sequence[CognateSet]) -> tuple[CognateSet, ...]:
    """Each id of a given set passes to the new set that has most of its words."""
    old_ids = {member.form.id: one.id for one in given for member in one.members}
    overlaps = Counter(
        (one.id, old_ids[member.form.id]) for one in sets for member in one.members if member.form.id in old_ids
    )
    names, taken = dict[str, str](), set()
    for (new, old), _ in sorted(overlaps.items(), key=lambda entry: (-entry[1], entry[0])):
        if new not in names and old not in taken:
            names[new] = old
            taken.add(old)
    return tuple(replace(one, id=names.get(one.id, one.id)) for one in sets)
