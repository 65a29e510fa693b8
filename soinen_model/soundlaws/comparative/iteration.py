"""The loop of the comparative method: laws improve cognates and alignments, which improve laws."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from psl_lsp import Progress
from soinen_model.lexicon.cognates import cognate_sets, judges_all, learn_scorer
from soinen_model.lexicon.scores import Scorer
from soinen_model.lexicon.words import CognateSet, Member, WordList
from soinen_model.soundlaws.comparative.alphabet import NONE, Alphabet
from soinen_model.soundlaws.comparative.analysis import Analysis, analysed, first_analysis
from soinen_model.soundlaws.comparative.columns import MISSING, Columns, tabulate
from soinen_model.soundlaws.comparative.likeness import LawScores, first_scores
from soinen_model.soundlaws.comparative.regrouping import Move, regrouped
from soinen_model.soundlaws.comparative.tones import tone_categories, with_numbered_tones
from soinen_model.soundlaws.evidence import Evidence, Judgements, etyma_of

# The first round only has to improve the cognates.
_FIRST_SWEEPS, _SWEEPS = 1, 2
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
    symbols = {symbol for form in words.forms for symbol in form.sounds}
    alphabet = Alphabet(symbols.union(extra_sounds, tone_categories(symbols)))
    source = None if ancestor is None else languages.index(ancestor)

    def columns_of(own: WordList, judgements: Judgements, prior: Scorer) -> Columns:
        # Each two languages learn from all their words, so that a law which no known cognate shows can still be found.
        scorer = prior if judges_all(own) else learn_scorer(own, prior, progress)
        sets = cognate_sets(own, progress, scorer=scorer)
        named = replace(own, cognate_sets=_renamed(sets, words.cognate_sets) if words.automatic_cognates else sets)
        etyma = [one for one in etyma_of(named, judgements, scorer, progress) if source is None or one.members[source]]
        progress(_STAGE, 0.5 * (prior is not first_scores))
        return tabulate(alphabet, etyma, len(languages), source)

    # The judgements of a linguist stand, but those of a program only lend their ids.
    unjudged = replace(words, cognate_sets=()) if words.automatic_cognates else words
    hopeless: set[Move] = set()
    first = improved(first_analysis(columns_of(unjudged, judgements, first_scores)), hopeless, _FIRST_SWEEPS)
    columns = columns_of(unjudged, judgements, LawScores(first, languages))
    second = improved(analysed(columns, first.theory).refitted(columns.stems), hopeless, _SWEEPS)
    evidence = Evidence(words, judgements, languages, tuple(columns.etyma))
    # Scores that were fitted to the real list would find fewer likenesses in another, so this one learns its own.
    chance = columns_of(shuffled(unjudged, seed=0), {}, first_scores)
    share = (_like_pairs(chance) + _FEW_PAIRS) / (_like_pairs(first.columns) + _FEW_PAIRS)
    return Study(evidence, ancestor, with_numbered_tones(second), chance, share)


def improved(analysis: Analysis, hopeless: set[Move], sweeps: int) -> Analysis:
    """Improves proto-sounds and laws in turn."""
    for _ in range(sweeps):
        moved = analysis.with_protos(regrouped(analysis, hopeless)) if analysis.columns.attested is None else analysis
        settled = moved is analysis
        analysis = moved.refitted(analysis.evidence).reconsidered()
        analysis = analysis.refitted(analysis.evidence)
        if settled:
            break
    return analysis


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
