"""The pairs of words that are similar enough to be related, and how their sounds match."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from psl_lsp import Progress
from soinen_model.lexicon.cognates import concept_groups, learn_scorer
from soinen_model.lexicon.comparison import Comparison
from soinen_model.lexicon.layout import Floats
from soinen_model.lexicon.scores import Inventory, Scorer, general_scores
from soinen_model.lexicon.sounds import feature_distance
from soinen_model.lexicon.words import Form, Member, WordList
from soinen_model.theory import PLAUSIBLE, Match

# Words at this distance are as likely related as not.
_SIMILAR = 0.65
_DOUBT = 0.1
# The alignment score of a correspondence that is known to be regular.
_KNOWN_SCORE = 2.0
# Sounds at this distance of features have nothing that a borrower would keep.
_UNLIKE = 0.2
# So many other words make a correspondence fairly sure.
_TELLING_COUNT = 2.0
# A list of so many concepts shows most of the correspondences between two languages.
_TELLING_CONCEPTS = 100
# Fewer like sounds often meet by chance.
_TELLING_SOUNDS = 3


@dataclass(frozen=True)
class Pair:
    """Two words for one concept. `matches` has the sounds that meet, by their place in the first word, from 1.

    `kinship` is the share of the concepts for which the two languages have similar words, and `coverage` how sure it
    is that a regular correspondence between them would show in so many concepts.
    """

    first: Form
    second: Form
    similarity: float
    matches: Mapping[int, Match]
    kinship: float = 0.0
    coverage: float = 0.0

    @property
    def ids(self) -> tuple[str, str]:
        return self.first.id, self.second.id

    @property
    def substance(self) -> float:
        """Whether enough sounds are alike to make the resemblance count by itself."""
        return min(1.0, sum(map(likeness, self.matches.values())) / _TELLING_SOUNDS)


def similar_pairs(
    words: WordList,
    known: Mapping[Match, float],
    stems: Mapping[str, int],
    wanted: Collection[tuple[str, ...]],
    progress: Progress,
) -> list[Pair]:
    """Also the pairs of ids that are `wanted`, in either order. Of a form in `stems`, only the stem is compared."""
    groups = [
        [Member(form, places[: stems.get(form.id)] or places) for form, places in group]
        for group in concept_groups(words)
    ]
    members = [member for group in groups for member in group]
    comparison = Comparison(words, groups, progress)
    # A loan need not follow the correspondences, and an inherited word need not sound alike.
    by_sound = comparison.distances(general_scores())
    by_rule = comparison.distances(_favouring(known, learn_scorer(words, progress=progress)))
    similarities = ((1 + np.tanh((_SIMILAR - np.minimum(by_sound, by_rule)) / _DOUBT)) / 2).tolist()
    found = []
    for one, other, numbers in comparison.language_pairs:
        if one.language == other.language:
            continue
        own, concepts = [], set()
        for number in numbers.tolist():
            first, second = (
                members[comparison.pairs.firsts[number]].form,
                members[comparison.pairs.seconds[number]].form,
            )
            concepts.add(first.concept)
            if similarities[number] > PLAUSIBLE or (first.id, second.id) in wanted or (second.id, first.id) in wanted:
                partners = comparison.pairs.matches[slice(*comparison.pairs.starts[number : number + 2])].tolist()
                own.append(Pair(first, second, similarities[number], _matches(first, second, partners)))
        kinship = len({pair.first.concept for pair in own if pair.similarity > PLAUSIBLE}) / len(concepts)
        coverage = math.tanh(len(concepts) / _TELLING_CONCEPTS)
        found += [replace(pair, kinship=kinship, coverage=coverage) for pair in own]
    return found


def regularity(pairs: Sequence[Pair]) -> dict[Match, float]:
    """A match is regular if it recurs more than by chance, and is among the usual partners of one of its sounds."""
    # A word with several meanings is one witness.
    witnesses = {
        (match, pair.first.sounds, pair.second.sounds, place): pair.similarity
        for pair in pairs
        for place, match in pair.matches.items()
    }
    counts: dict[Match, float] = defaultdict(float)
    for (match, *_), similarity in sorted(witnesses.items()):
        counts[match] += similarity
    totals: dict[tuple[str, ...], float] = defaultdict(float)
    highest: dict[tuple[str, ...], float] = defaultdict(float)
    for match, count in counts.items():
        for margin in _margins(match):
            totals[margin] += count
            highest[margin] = max(highest[margin], count)
    beliefs = {}
    for match, count in counts.items():
        first, second, both = _margins(match)
        # No word is evidence for its own regularity.
        surplus = count - 1 - (totals[first] - 1) * (totals[second] - 1) / max(totals[both], 1)
        usual = count / max(min(highest[first], highest[second]), 1)
        beliefs[match] = math.tanh(max(0.0, surplus) / _TELLING_COUNT) * math.sqrt(usual) if count > 1 else 0.0
    return beliefs


@lru_cache(maxsize=2**16)
def likeness(match: Match) -> float:
    return max(0.0, 1 - feature_distance(match.first_sound, match.second_sound) / _UNLIKE)


def _matches(first: Form, second: Form, partners: Sequence[int]) -> dict[int, Match]:
    """A sound without a partner is left out: an affix may come or go in loans and inherited words alike."""
    return {
        place: Match(first.language, sound, second.language, second.sounds[partner])
        for place, (sound, partner) in enumerate(zip(first.sounds, partners, strict=False), 1)
        if partner >= 0
    }


def _margins(match: Match) -> tuple[tuple[str, ...], ...]:
    languages = match.first_language, match.second_language
    return (*languages, match.first_sound, ""), (*languages, "", match.second_sound), languages


def _favouring(known: Mapping[Match, float], scorer: Scorer) -> Scorer:
    by_languages = defaultdict(list)
    for match, belief in known.items():
        if belief > PLAUSIBLE:
            by_languages[match.first_language, match.second_language].append(match)

    def scores(first: Inventory, second: Inventory) -> Floats:
        table = scorer(first, second).copy()
        for match in by_languages[first.language, second.language]:
            cell = first.sounds.index(match.first_sound), second.sounds.index(match.second_sound)
            table[cell] = max(table[cell], _KNOWN_SCORE)
        return table

    return scores
