"""Finds the laws of one proto-sound in one language: those that shorten the description of its reflexes.

A law costs what it takes to state, and so does each exception. Contexts are tried as classes from the start, so that
one example before each of five vowels counts as five before a vowel.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.soundlaws.comparative.alphabet import NONE, Alphabet
from soinen_model.soundlaws.comparative.direction import initial_cost
from soinen_model.soundlaws.notation import EDGE

MAX_LAWS = 6
_MAX_REFLEXES = 4
_FURTHER_CONTEXT = 3.0
_DIRECTION = 0.7
# Exceptions come in batches, such as the loans from one source, so in noisy data a context must save more.
_SUSPICION = 8.0
_ROUNDING = 0.005
_LENGTH = 1.5
# A word that escapes a change, as a late loan does, is never a great surprise.
_ESCAPE = 4.0
_WARY = 6.0
_EXEMPTION = 2.0
# After this many exceptions, their own proportions count as much as what is known of sound change in general.
_HABIT = 10.0


class Rule(NamedTuple):
    """The numbers of a reflex and two contexts."""

    reflex: int
    left: int = NONE
    right: int = NONE


class Fit(NamedTuple):
    """The first rule that matches applies. The last has no context."""

    rules: tuple[Rule, ...]
    law_cost: float
    exception_cost: float

    @property
    def cost(self) -> float:
        return self.law_cost + self.exception_cost


class Sample:
    """The occurrences of a proto-sound in one language. Equal ones share a row."""

    def __init__(self, alphabet: Alphabet, proto: int, sides: Indices, reflexes: Indices, noise: float) -> None:
        """`noise` is the share of the language's sounds that break its laws. The lower, the more an exception costs."""
        shape = len(alphabet.holds), len(alphabet.holds), len(alphabet.sounds)
        keys, self.counts = np.unique(np.ravel_multi_index((*sides.T, reflexes), shape), return_counts=True)
        left, right, self.reflexes = np.unravel_index(keys, shape)
        self.alphabet, self.proto, self.sides = alphabet, proto, np.stack([left, right], axis=1)
        self.surprise = math.log((1 - noise) / noise)
        self.weights: Floats = self.surprise + alphabet.change_costs[proto]
        self.context_costs = alphabet.context_costs * (1 + _SUSPICION * noise)
        # A long sound may be written twice, and length is a common condition.
        if twin := alphabet.context_numbers.get(alphabet.sounds[proto]):
            self.context_costs[twin] = _LENGTH
        self.stakes: Floats = self.counts * self.weights[self.reflexes]

    def fit(self) -> Fit:
        """What happens where no context holds is either nothing, or the change that saves most."""
        stakes = np.bincount(self.reflexes, self.stakes, len(self.weights))
        ranked = np.argsort(-stakes, kind="stable")[:_MAX_REFLEXES].tolist()
        reflexes = [one for one in ranked if stakes[one] > self._change_cost(one) + self.weights[one] / 2]
        if set(reflexes) <= {self.proto}:
            return self._priced((Rule(self.proto),))
        fits = [self._grown(Rule(one), reflexes, 1) for one in dict.fromkeys([self.proto, *reflexes[:1]])]
        best = min(fits, key=lambda fit: fit.cost)
        if len(best.rules) < 3:
            return best
        # A wide context that had to be corrected may be better stated as several exact ones.
        return min(self._grown(best.rules[-1], reflexes, _WARY), best, key=lambda fit: fit.cost)

    def rival(self, rules: Sequence[Rule], place: int) -> Rule | None:
        """The next best context for one of the rules, if it too would save more than it costs."""
        rule, others = rules[place], [*rules[:place], *rules[place + 1 :]]
        applied = first_match(self.alphabet, self.sides, others)
        worth = self._worth(rule.reflex, others, applied) * (applied >= place)
        found = self._best_context(worth[None], np.array([self._change_cost(rule.reflex)]), banned=rule)
        return Rule(rule.reflex, *found[1:]) if found else None

    def _grown(self, default: Rule, reflexes: Sequence[int], wariness: float) -> Fit:
        rules = [default]
        while len(rules) <= MAX_LAWS and (longer := self._with_one_more(rules, reflexes, wariness)):
            rules = longer
        best = self._priced(tuple(rules))
        # A later law may have made an earlier one needless.
        for rule in rules[:-1] if len(rules) > 2 else ():
            fewer = tuple(other for other in best.rules if other is not rule)
            best = min(self._priced(fewer), best, key=lambda fit: fit.cost)
        return best

    def _with_one_more(self, rules: list[Rule], reflexes: Sequence[int], wariness: float) -> list[Rule] | None:
        """A new law either takes precedence over all others, or applies only where none of them does."""
        applied, last = first_match(self.alphabet, self.sides, rules), len(rules) - 1
        options, worths, prices = [], [], []
        for reflex in reflexes:
            worth = self._worth(reflex, rules, applied)
            worth[worth < 0] *= wariness
            # A further context for a known change is cheaper, but it too needs more than one example.
            is_known = any(rule.reflex == reflex for rule in rules[:-1])
            price = self.weights[reflex] if is_known else self._change_cost(reflex)
            for place in dict.fromkeys((last, 0)):
                own = worth * (applied >= place)
                if own[own > 0].sum() > price + self.context_costs[NONE + 1]:
                    options.append((reflex, place))
                    worths.append(own)
                    prices.append(price)
        if not options or not (found := self._best_context(np.array(worths), np.array(prices))):
            return None
        reflex, place = options[found[0]]
        return [*rules[:place], Rule(reflex, *found[1:]), *rules[place:]]

    def _worth(self, reflex: int, rules: Sequence[Rule], applied: Indices) -> Floats:
        """For each row, what a law with this reflex would save there. At a counter-example it is negative."""
        expected = np.array([rule.reflex for rule in rules])[applied]
        worth: Floats = self.stakes * ((self.reflexes == reflex).astype(np.int64) - (self.reflexes == expected))
        return worth

    @cached_property
    def _holds(self) -> NDArray[np.float32]:
        """By side, context and row."""
        return self.alphabet.holds[self.sides.T].astype(np.float32).transpose(0, 2, 1)

    def _best_context(self, worths: Floats, prices: Floats, banned: Rule | None = None) -> tuple[int, int, int] | None:
        """The row of `worths` and the two contexts that save most, if that is more than they and the law cost."""
        both = np.concatenate([worths, worths.clip(0)]).T.astype(np.float32)
        margins = self._holds @ both - self.context_costs[:, None] - np.tile(prices, 2)
        alone, at_most = margins[:, :, : len(prices)], margins[:, :, len(prices) :]
        # Two contexts save no more than either would without any counter-example. That rules out most pairs.
        hopeful = at_most >= (0 if banned else max(0, alone[:, NONE + 1 :].max() - _ROUNDING))
        options = np.flatnonzero(hopeful[:, NONE + 1 :].any(axis=(0, 1)))
        if not len(options):
            return None
        lefts, rights = (np.flatnonzero(side) for side in hopeful[:, :, options].any(axis=2))
        savings = (self._holds[0, lefts] * both.T[options, None]) @ self._holds[1, rights].T
        gains = savings - self.context_costs[lefts, None] - self.context_costs[rights] - prices[options, None, None]
        gains[:, NONE, NONE] = -np.inf
        if banned:
            gains[0][np.ix_(lefts == banned.left, rights == banned.right)] = -np.inf
        # Of equal contexts the first is taken, whatever the order of the sums.
        option, left, right = np.unravel_index((gains >= gains.max() - _ROUNDING).argmax(), gains.shape)
        return (int(options[option]), int(lefts[left]), int(rights[right])) if gains.max() > 0 else None

    def _change_cost(self, reflex: int) -> float:
        return float(self.weights[reflex] + _DIRECTION * self.alphabet.change_costs[self.proto, reflex])

    def _priced(self, rules: tuple[Rule, ...]) -> Fit:
        conditioned = {rule.reflex for rule in rules[:-1]}
        changes = conditioned | ({rules[-1].reflex} - {self.proto})
        contexts = sum(self.context_costs[rule.left] + self.context_costs[rule.right] for rule in rules[:-1])
        laws = sum(map(self._change_cost, changes)) + contexts + _FURTHER_CONTEXT * (len(rules) - 1 - len(conditioned))
        laws += _EXEMPTION * sum(rule.reflex == self.proto for rule in rules[:-1])
        initial = (rule.reflex for rule in rules if self.alphabet.contexts[rule.left] == EDGE)
        laws += sum(initial_cost(self.alphabet.sounds[self.proto], self.alphabet.sounds[reflex]) for reflex in initial)
        broken = self.reflexes != regular_reflexes(self.alphabet, self.sides, rules)
        counts = np.bincount(self.reflexes[broken], self.counts[broken])
        exceptions = self.surprise * counts.sum() + math.lgamma(counts.sum() + _HABIT) - math.lgamma(_HABIT)
        if self.proto == NONE:
            exceptions += self.alphabet.intrusions[: len(counts)] @ counts
        # Measured from the usual reflex, exceptions cost the same whatever the proto-sound is called.
        usual = self.proto if rules[-1].reflex == NONE else rules[-1].reflex
        for reflex in np.flatnonzero(counts).tolist():
            cost = self.alphabet.change_costs[usual, reflex]
            prior = _HABIT * math.exp(-(min(cost, _ESCAPE) if reflex == self.proto else cost))
            exceptions -= math.lgamma(counts[reflex] + prior) - math.lgamma(prior)
        return Fit(rules, float(laws), float(exceptions))


def first_match(alphabet: Alphabet, sides: Indices, rules: Sequence[Rule]) -> Indices:
    """For each site, the place of the rule that applies."""
    applied = np.full(len(sides), len(rules) - 1)
    for place in reversed(range(len(rules) - 1)):
        applied[alphabet.within(sides, rules[place].left, rules[place].right)] = place
    return applied


def regular_reflexes(alphabet: Alphabet, sides: Indices, rules: Sequence[Rule]) -> Indices:
    return np.array([rule.reflex for rule in rules])[first_match(alphabet, sides, rules)]
