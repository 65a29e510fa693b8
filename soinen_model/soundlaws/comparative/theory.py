"""A working hypothesis: laws for each language, and how likely they make each proto-sound in each column."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.soundlaws.comparative.alphabet import NONE, Alphabet, Flags
from soinen_model.soundlaws.comparative.columns import MISSING, Sites
from soinen_model.soundlaws.comparative.conditioning import Rule, Sample, first_match, regular_reflexes
from soinen_model.soundlaws.comparative.direction import RARITY_IN_USE

_LEAST_NOISE, _MOST_NOISE = 0.02, 0.3
# As if each law had this many more examples, which behave as the language does on the whole.
_STEADINESS = 6.0
_SMOOTHING = 30.0
_PHONOTACTICS = 0.6
_IMPOSSIBLE = -1e9


@dataclass(frozen=True, eq=False)
class Theory:
    """`rules` and `outcomes` go by language and proto-sound. An outcome is the log-probability of a reflex.

    `successions` has the log-probability of each proto-sound after each other, with the edge in the gap's place.
    """

    alphabet: Alphabet
    protos: tuple[int, ...]
    rules: Mapping[tuple[int, int], tuple[Rule, ...]]
    outcomes: Mapping[tuple[int, int], Floats]
    successions: Floats
    noise: Floats

    def expected(self, sites: Sites) -> Indices:
        """The regular reflex of each column in each language, also in those that lack the word."""
        expected = np.repeat(sites.protos[:, None], len(self.noise), axis=1)
        for (language, proto), rules in self.rules.items():
            rows = np.flatnonzero(sites.protos == proto)
            expected[rows, language] = regular_reflexes(self.alphabet, sites.sides_as(proto)[rows], rules)
        return expected

    def scores(self, cells: Indices, sites: Sites) -> Floats:
        """For each column and each sound, the log-probability of the sound in that place and of the reflexes."""
        scores = np.full((len(cells), len(self.alphabet.sounds)), _IMPOSSIBLE)
        before, after = sites.neighbours.T
        for proto in self.protos:
            place = self.successions[before, proto] + self.successions[proto, after] - self.successions[before, after]
            total = np.zeros(len(cells)) if proto == NONE else place - RARITY_IN_USE * self.alphabet.rarities[proto]
            for language, reflexes in enumerate(cells.T):
                applied = first_match(self.alphabet, sites.sides_as(proto), self.rules[language, proto])
                total += self.outcomes[language, proto][applied, reflexes]
            scores[:, proto] = total
        scores[(cells == MISSING).all(axis=1), NONE + 1 :] = _IMPOSSIBLE
        return scores


def theory_of(alphabet: Alphabet, cells: Indices, sites: Sites, noise: Floats) -> Theory:
    """The best laws for these proto-sounds."""
    protos = tuple(np.union1d(sites.protos, [NONE]).tolist())
    rules, outcomes, broken, seen = {}, {}, np.zeros(len(noise)), np.zeros(len(noise))
    for proto in protos:
        for language, sample in enumerate(samples(alphabet, cells, sites, proto, sites.protos == proto, noise)):
            own = rules[language, proto] = sample.fit().rules
            counts = np.zeros((len(own), len(alphabet.sounds)))
            np.add.at(counts, (first_match(alphabet, sample.sides, own), sample.reflexes), sample.counts)
            regular = np.arange(len(own)), [rule.reflex for rule in own]
            prior = np.tile(noise[language] * np.exp(-alphabet.change_costs[proto]), (len(own), 1))
            prior[regular] += 1 - noise[language]
            shares = (counts + _STEADINESS * prior) / (counts.sum(axis=1, keepdims=True) + _STEADINESS)
            penalties = np.tile(alphabet.intrusions * (proto == NONE), (len(own), 1))
            penalties[regular] = 0
            # The last column is the one that `MISSING` selects.
            outcomes[language, proto] = np.pad(np.log(shares) - penalties, ((0, 0), (0, 1)))
            broken[language] += counts.sum() - counts[regular].sum()
            seen[language] += counts.sum() * (proto != NONE)
    rates = (broken + 1) / (seen + 10)
    # One language that looks far less regular than its sisters is more likely to be misunderstood.
    noise = np.minimum(rates, np.median(rates)).clip(_LEAST_NOISE, _MOST_NOISE)
    return Theory(alphabet, protos, rules, outcomes, _successions(alphabet, sites), noise)


def samples(alphabet: Alphabet, cells: Indices, sites: Sites, proto: int, chosen: Flags, noise: Floats) -> list[Sample]:
    """For each language, its reflexes of the chosen columns, if these go back to `proto`."""
    sides, cells_there = sites.sides_as(proto)[chosen], cells[chosen]
    if proto == NONE:
        sides = np.concatenate([sides, sites.spaces])
        cells_there = np.concatenate([cells_there, np.minimum(cells[sites.near], NONE)])
    return [
        Sample(alphabet, proto, sides[reflexes != MISSING], reflexes[reflexes != MISSING], rate)
        for reflexes, rate in zip(cells_there.T, noise.tolist(), strict=True)
    ]


def _successions(alphabet: Alphabet, sites: Sites) -> Floats:
    counts = np.zeros((len(alphabet.sounds),) * 2)
    sounds, (before, after) = sites.protos != NONE, sites.neighbours.T
    np.add.at(counts, (before[sounds], sites.protos[sounds]), 1)
    np.add.at(counts, (sites.protos[sounds & (after == NONE)], NONE), 1)
    shares = (counts.sum(axis=0) + 0.1) / (counts.sum() + 1)
    following = (counts + _SMOOTHING * shares) / (counts.sum(axis=1, keepdims=True) + _SMOOTHING)
    successions: Floats = _PHONOTACTICS * np.log(following) + (1 - _PHONOTACTICS) * np.log(shares)
    return successions
