"""Gives whole groups of columns another proto-sound, wherever that shortens the description of the family.

This is what unites correspondences in complementary distribution, and what turns a change around.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.lexicon.sounds import sound
from soinen_model.soundlaws.comparative.alphabet import NONE, Flags
from soinen_model.soundlaws.comparative.analysis import Analysis
from soinen_model.soundlaws.comparative.columns import MISSING
from soinen_model.soundlaws.comparative.theory import RARITY_IN_USE, samples

_RIVALS = 3
_LEAST_GROUP = 3
_LEAST_SHARE = 0.05
_PHONEME = 4.0
_RARITY = 2.0
# Below 1, a contrast in the proto-language is cheaper than a split that no context explains.
# In noisy data it is dearer, since loans and false cognates also look like contrasts.
_LEXICON, _WARINESS = 0.78, 1.5
_SHARING = 0.5
_HOPELESS, _HOPELESS_PER_COLUMN = 10.0, 0.3
_KINDS = ("consonant", "vowel", "tone", "unknown")


class Move(NamedTuple):
    """From one proto-sound to another. `group` tells the moves between the same two sounds apart."""

    source: int
    target: int
    group: object


def regrouped(analysis: Analysis, hopeless: set[Move]) -> Indices:
    """The rarest proto-sounds go first, and each gives up one group at most. Clear failures are added to `hopeless`."""
    protos, description = analysis.sites.protos.copy(), _Description(analysis)
    costs: dict[int, float] = {}
    for source in sorted(np.unique(protos).tolist(), key=np.bincount(protos).__getitem__):
        own, best, saving = protos == source, None, 0.0
        proposed = *_moves_to_reflexes(analysis, own, source), *_moves_of_correspondences(analysis, own, source)
        moves = {(move.target, moved.tobytes()): (move, moved) for move, moved in proposed}
        for move, moved in moves.values():
            if move in hopeless:
                continue
            groups = {source: own & ~moved, move.target: (protos == move.target) | moved}
            costs |= {proto: description.cost(proto, protos == proto) for proto in groups.keys() - costs.keys()}
            after = {proto: description.cost(proto, chosen) for proto, chosen in groups.items()}
            saved = round(costs[source] + costs[move.target] - sum(after.values()), 6)
            if saved > saving:
                best, saving = (move.target, moved, after), saved
            elif saved < -_HOPELESS - _HOPELESS_PER_COLUMN * moved.sum():
                hopeless.add(move)
        if best:
            protos[best[1]] = best[0]
            costs.update(best[2])
    return protos


def _moves_to_reflexes(analysis: Analysis, own: Flags, source: int) -> Iterator[tuple[Move, Flags]]:
    """Groups of the columns of one proto-sound, each with a reflex in it that could be the older sound."""
    cells, expected = analysis.evidence, analysis.expected
    there, least = cells[own], max(_LEAST_GROUP, _LEAST_SHARE * own.sum())
    spread = Counter({reflex: (there == reflex).any(axis=1).sum() for reflex in np.unique(there).tolist()})
    del spread[MISSING], spread[source]
    for target, count in spread.most_common(_RIVALS):
        if source != NONE and 3 * count > len(there):
            yield Move(source, target, "all"), own
        if count < least:
            continue
        yield Move(source, target, "any language"), own & (analysis.columns.cells == target).any(axis=1)
        # One language alone may keep a contrast that the others have merged.
        irregular = ((there != MISSING) & (there != expected[own])).sum(axis=0)
        surprises = np.minimum(irregular, (there == target).sum(axis=0))
        if surprises.max() >= 2 * least:
            yield Move(source, target, language := surprises.argmax()), own & (cells[:, language] == target)


def _moves_of_correspondences(analysis: Analysis, own: Flags, source: int) -> Iterator[tuple[Move, Flags]]:
    cells, expected = analysis.evidence, analysis.expected
    vectors = [vector for vector, _ in Counter(map(tuple, expected[own].tolist())).most_common(2 * _RIVALS)]
    # The older sound may have changed in every language. Then only its other correspondences point to it.
    if source != NONE and own.sum() >= _LEAST_GROUP:
        alike = 2 * (expected == vectors[0]).sum(axis=1) >= len(vectors[0])
        for target, count in Counter(analysis.sites.protos[alike & ~own].tolist()).most_common(1):
            if target not in (NONE, source) and count > own.sum():
                yield Move(source, target, "all"), own
    # The columns of one conditioned law may have been read the wrong way round.
    for vector in vectors:
        for target, _ in Counter(reflex for reflex in vector if reflex != source).most_common(1):
            moved = own & (expected == vector).all(axis=1) & (cells == target).any(axis=1)
            if moved.sum() >= _LEAST_GROUP:
                yield Move(source, target, vector), moved


class _Description:
    """Proto-forms are described as a succession of consonants and vowels, and then by the sound that each one is."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, sites = analysis, analysis.sites
        # As in `Sites.neighbours`, the edge takes the place of the gap.
        self.kinds = np.array([0, *(1 + _KINDS.index(sound(one).kind) for one in analysis.columns.alphabet.sounds[1:])])
        own, (before, after) = self.kinds[sites.protos], self.kinds[sites.neighbours.T]
        counts = np.ones((len(_KINDS) + 1,) * 2)
        np.add.at(counts, (before[own > 0], own[own > 0]), 1)
        np.add.at(counts, (own[(own > 0) & (after == 0)], 0), 1)
        steps = -np.log(counts / counts.sum(axis=1, keepdims=True))
        self.totals = counts.sum(axis=0)
        self.place_costs: Floats = steps[before] + steps.T[after] - steps[before, after, None]

    def cost(self, proto: int, chosen: Flags) -> float:
        """What it takes to state a proto-sound, its places in the proto-forms, its laws and their exceptions."""
        analysis, count, kind = self.analysis, int(chosen.sum()), self.kinds[proto]
        if proto != NONE and not count:
            return 0.0
        alphabet, cells = analysis.columns.alphabet, analysis.evidence
        own = samples(alphabet, cells, analysis.sites, proto, chosen, analysis.theory.noise)
        fits = [sample.fit() for sample in own]
        # Languages with the same laws may well have undergone them together, so each further one costs less.
        sharers = Counter(fit.rules for fit in fits)
        laws = sum(fit.exception_cost + fit.law_cost / sharers[fit.rules] ** _SHARING for fit in fits)
        if proto == NONE:
            return laws
        places = self.place_costs[chosen, kind].sum() - count * math.log(count / self.totals[kind])
        return float(
            laws
            + _PHONEME
            + (_RARITY + RARITY_IN_USE * count) * alphabet.rarities[proto]
            + (_LEXICON + _WARINESS * analysis.theory.noise.mean()) * places
        )
