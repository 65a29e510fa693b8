"""The examples and counter-examples of a law, and whether they are more than chance and more than an ending."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soinen_model.lexicon.layout import Indices
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.comparative.alphabet import NONE
from soinen_model.soundlaws.comparative.analysis import Analysis
from soinen_model.soundlaws.comparative.columns import MISSING
from soinen_model.soundlaws.comparative.conditioning import Rule, first_match

# Logarithms of likelihood ratios against chance: about p = 0.05, and about p = 0.001.
_DOUBTFUL, _SURE = 1.5, 4.5
_LEAST_EXPECTED = 0.15
_SHORTEST_ENDING, _LONGEST_ENDING = 3, 5


class Tally(NamedTuple):
    """Columns. `counterexamples` are in regular words, and `exceptions` also in those that break many laws."""

    examples: Indices
    counterexamples: Indices
    exceptions: Indices


def tally(analysis: Analysis, language: int, proto: int, rule: Rule, stronger: Sequence[Rule]) -> Tally:
    """Counts where a rule applies, unless a `stronger` one does. An example needs a sister with its regular reflex."""
    sites, evidence = analysis.sites, analysis.evidence
    rows = np.flatnonzero(sites.protos == proto)
    sides, found, seen = sites.sides_as(proto)[rows], evidence[rows, language], analysis.columns.stems[rows, language]
    witnessed = analysis.witnesses[rows] > (found == analysis.expected[rows, language])
    if proto == NONE:
        rows, sides = np.concatenate([rows, sites.near]), np.concatenate([sides, sites.spaces])
        found = np.concatenate([found, np.minimum(evidence[sites.near, language], NONE)])
        seen = np.concatenate([seen, np.minimum(analysis.columns.stems[sites.near, language], NONE)])
        witnessed = np.pad(witnessed, (0, len(sites.near)))
    applies = first_match(analysis.columns.alphabet, sides, [*stronger, rule, Rule(proto)]) == len(stronger)
    return Tally(
        rows[applies & witnessed & (found == rule.reflex)],
        *(rows[applies & (reflexes != MISSING) & (reflexes != rule.reflex)] for reflexes in (found, seen)),
    )


def above_chance(examples: int, by_chance: int, chance_share: float) -> float:
    """From 0 to 1. `by_chance` is the count among unrelated words, and `chance_share` that of `Study`.

    The search has picked the laws that happen to be frequent, and chance would favour others in another shuffle.
    So at least that share of any law's examples is put down to chance.
    """
    expected = max(by_chance, chance_share * examples) + _LEAST_EXPECTED
    if examples <= expected:
        return 0.0
    ratio = examples * math.log(examples / expected) - (examples - expected)
    return min(1.0, max(0.0, (ratio - _DOUBTFUL) / (_SURE - _DOUBTFUL)))


def share_of_one_ending(analysis: Analysis, examples: Indices) -> float:
    """The greatest share of these columns that lie in one and the same ending of one language."""
    columns, endings = analysis.columns, Counter[tuple[int, tuple[str, ...]]]()
    for row, owner in zip(examples.tolist(), columns.owners[examples].tolist(), strict=True):
        etymon, place = columns.etyma[owner], row - columns.starts[owner]
        for language, member in enumerate(etymon.members):
            rest = sum(column[language] != GAP for column in etymon.columns[place:])
            if member and 0 < rest <= _LONGEST_ENDING and len(member.form.sounds) > max(rest, _SHORTEST_ENDING):
                endings[language, member.sounds[-max(rest, _SHORTEST_ENDING) :]] += 1
    return (max(endings.values(), default=1) - 1) / max(1, len(examples) - 1)
