"""What it takes to state a proto-sound: its places in the proto-forms, its laws and their exceptions."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.soundlaws.comparative.alphabet import NONE, Flags
from soinen_model.soundlaws.comparative.analysis import Analysis
from soinen_model.soundlaws.comparative.columns import MISSING
from soinen_model.soundlaws.comparative.conditioning import Rule, regular_reflexes
from soinen_model.soundlaws.comparative.theory import samples

_PHONEME = 4.0
# A sound that few languages have is also a small share of the sounds in those that do, however long their lists are.
_RARITY, _RARITY_BY_SHARE = 2.0, 250.0
# Below 1, a contrast in the proto-language is cheaper than a split that no context explains.
# In noisy data it is dearer, since loans and false cognates also look like contrasts.
# It stays below 1, because contrasts that were missed look like noise in turn.
_LEXICON, _WARINESS, _DEAREST_LEXICON = 0.78, 1.5, 0.95
_SHARING = 0.25


class Account(NamedTuple):
    """A proto-sound with the columns that go back to it, and with its laws in each language."""

    proto: int
    chosen: Flags
    laws: Sequence[Sequence[Rule]]
    cost: float


class Description:
    """Proto-forms are described as a succession of consonants and vowels, and then by the sound that each one is."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, sites = analysis, analysis.sites
        # As in `Sites.neighbours`, the edge takes the place of the gap.
        self.kinds = np.append(0, 1 + np.unique(analysis.columns.alphabet.kinds[1:], return_inverse=True)[1])
        own, (before, after) = self.kinds[sites.protos], self.kinds[sites.neighbours.T]
        counts = np.ones((self.kinds.max() + 1,) * 2)
        np.add.at(counts, (before[own > 0], own[own > 0]), 1)
        np.add.at(counts, (own[(own > 0) & (after == 0)], 0), 1)
        steps = -np.log(counts / counts.sum(axis=1, keepdims=True))
        self.totals = counts.sum(axis=0)
        self.place_costs: Floats = steps[before] + steps.T[after] - steps[before, after, None]
        self.lexicon = min(_DEAREST_LEXICON, _LEXICON + _WARINESS * float(analysis.theory.noise.mean()))

    def of(self, proto: int, chosen: Flags) -> Account:
        analysis, count, kind = self.analysis, int(chosen.sum()), self.kinds[proto]
        if proto != NONE and not count:
            return Account(proto, chosen, (), 0.0)
        alphabet, cells = analysis.columns.alphabet, analysis.evidence
        fits = [one.fit() for one in samples(alphabet, cells, analysis.sites, proto, chosen, analysis.theory.noise)]
        # Languages with the same laws may well have undergone them together, so each further one costs less.
        sharers = Counter(fit.rules for fit in fits)
        cost = sum(fit.exception_cost + fit.law_cost / sharers[fit.rules] ** _SHARING for fit in fits)
        if proto != NONE:
            places = self.place_costs[chosen, kind].sum() - count * math.log(count / self.totals[kind])
            rarity = (_RARITY + _RARITY_BY_SHARE * count / self.totals[1:].sum()) * alphabet.rarities[proto]
            cost += _PHONEME + rarity + self.lexicon * places
        return Account(proto, chosen, [fit.rules for fit in fits], float(cost))

    def cost_of_both(self, one: Account, other: Account) -> float:
        """Where only languages that have merged two sounds have the word, it need not be said which one it had."""
        cost = one.cost + other.cost
        if NONE in (one.proto, other.proto) or not (one.laws and other.laws):
            return cost
        rows = one.chosen | other.chosen
        differ = self._reflexes(one, rows) != self._reflexes(other, rows)
        telling, choices = (differ & (self.analysis.evidence[rows] != MISSING)).any(axis=1), one.chosen[rows]
        return cost - self.lexicon * (_information(choices) - _information(choices[telling]))

    def _reflexes(self, account: Account, rows: Flags) -> Indices:
        alphabet, sides = self.analysis.columns.alphabet, self.analysis.sites.sides[rows]
        return np.stack([regular_reflexes(alphabet, sides, rules) for rules in account.laws], axis=1)


def _information(choices: Flags) -> float:
    return -sum(count * math.log(count / len(choices)) for count in Counter(choices.tolist()).values())
