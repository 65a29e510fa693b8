"""Scores for finding and aligning cognates, before any law is known and after."""

from dataclasses import dataclass

import numpy as np

from soinen_model.lexicon.layout import Floats
from soinen_model.lexicon.scores import Inventory, chance_counts, general_scores, revised
from soinen_model.soundlaws.comparative.analysis import Analysis
from soinen_model.soundlaws.comparative.columns import MISSING
from soinen_model.soundlaws.comparative.direction import is_secondary

_CAUTION = 4.0
# A reflex that the laws predict counts this much beside one that is attested.
_PREDICTED = 0.5
_MARK_FOR_A_SOUND = -2.0


def first_scores(first: Inventory, second: Inventory) -> Floats:
    """A `Scorer` for which a mark is part of its consonant, so that `d ʲ` meets `j` with its `d`."""
    scores = general_scores()(first, second)
    rows, columns = (np.array([is_secondary(symbol) for symbol in own.sounds[1:]]) for own in (first, second))
    scores[1:, 1:] += _MARK_FOR_A_SOUND * (rows[:, None] != columns)
    return scores


@dataclass(frozen=True, eq=False)
class LawScores:
    """A `Scorer` by which sounds match if they meet in regular words, or if the laws say that they would."""

    analysis: Analysis
    languages: tuple[str, ...]

    def __call__(self, first: Inventory, second: Inventory) -> Floats:
        general = first_scores(first, second)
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
