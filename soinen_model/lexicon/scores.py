"""How much it speaks for two words being related that two of their sounds stand in one column."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.lexicon.sounds import feature_distance, sound
from soinen_model.lexicon.tables import DATA, SoundTable
from soinen_model.lexicon.words import GAP

SCORES_FILE = "sound-scores.tsv"
_OTHER_MARKS = -0.3


class Inventory(NamedTuple):
    """`GAP`, and then the sounds of a language in sorted order."""

    language: str
    sounds: tuple[str, ...]


Scorer = Callable[[Inventory, Inventory], Floats]
"""Gives a row for each sound of one inventory and a column for each of the other, whose language never sorts earlier.

A score is the natural logarithm of how much likelier the two sounds are to meet in related words than by chance.
That of a sound and the gap is the logarithm of its chance to have no partner.
"""


class SoundScores(SoundTable):
    """A `Scorer` that treats all languages alike. Sounds that its table lacks are scored by their features."""

    def __call__(self, first: Inventory, second: Inventory) -> Floats:
        (rows, row_marks), (columns, column_marks) = _look_up(self, first.sounds), _look_up(self, second.sounds)
        scores: Floats = self.values[np.ix_(rows, columns)]
        scores[1:, 1:] += _OTHER_MARKS * (row_marks[1:, None] != column_marks[1:])
        for row, column in np.argwhere((rows[:, None] < 0) | (columns < 0)).tolist():
            scores[row, column] = feature_score(first.sounds[row], second.sounds[column])
        return scores


FEATURE_SCORES = SoundScores((GAP,), np.zeros((1, 1)))


@cache
def general_scores() -> SoundScores:
    return SoundScores.read(DATA / SCORES_FILE)


@lru_cache(maxsize=2**16)
def feature_score(first: str, second: str) -> float:
    kinds = {sound(symbol).kind for symbol in (first, second) if symbol != GAP}
    if GAP in (first, second):
        return -2.0 if kinds == {"consonant"} else -1.5
    if "tone" in kinds:
        return -10.0 if len(kinds) > 1 else 0.5 * (first == second)
    if "unknown" in kinds:
        return 2.0 if first == second else -1.0
    distance = feature_distance(first, second)
    return 1.5 - 5 * distance if kinds == {"vowel"} else max(-5.0, 2.5 - 7.5 * distance)


def chance_counts(counts: Floats, first: Floats, second: Floats) -> Floats:
    """What the counts of aligned sounds would be at a score of 0, given the frequencies of the two inventories."""
    expected: Floats = np.outer(first / first.sum(), second / second.sum()) * counts[1:, 1:].sum()
    expected[:, 0], expected[0] = counts.sum(axis=1), counts.sum(axis=0)
    return expected


def revised(prior: Floats, counts: Floats, expected: Floats, caution: float) -> Floats:
    """Pointwise mutual information, drawn towards the prior scores as if by `caution` more sightings."""
    odds = np.exp(prior)
    extra = caution / np.maximum(odds, 1)
    scores: Floats = np.log((counts + extra * odds) / (expected + extra))
    return scores


@lru_cache(maxsize=2**10)
def _look_up(table: SoundTable, sounds: tuple[str, ...]) -> tuple[Indices, Indices]:
    """The place of each sound in the table, and a number that stands for its marks."""
    marks = [hash(sound(symbol).marks) for symbol in sounds]
    return np.array([table.place(symbol) for symbol in sounds]), np.array(marks)
