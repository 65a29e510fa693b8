"""Numbers for the sounds of a word list and for the contexts that they can form, with what each costs to state."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from soinen_model.lexicon.classes import LEVELS
from soinen_model.lexicon.layout import Indices
from soinen_model.lexicon.sounds import sound
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.comparative.direction import change_cost, is_secondary, rarity
from soinen_model.soundlaws.notation import ANYTHING, EDGE
from soinen_model.soundlaws.surroundings import (
    FAR,
    LONG,
    SHORT,
    STRUCTURES,
    VOICED_ONSET,
    VOICELESS_ONSET,
    Side,
    Sides,
    contexts_of,
)

Flags = NDArray[np.bool_]

NONE = 0
"""The number of the gap among the sounds, and of `anything` among the contexts."""

_PLAIN_CONTEXTS = {ANYTHING: 0.0, EDGE: 1.5, "vowel": 1.5, "consonant": 2.0, "front": 3.5, "back": 3.5, "nasal": 4.0}
# Length for a sound, and the voicing of the onset for a tone, are the first conditions that a linguist tries.
_COMMON_STRUCTURES = dict.fromkeys((LONG, SHORT, VOICED_ONSET, VOICELESS_ONSET), 2.5)
_CLASS = 5.0
_SOUND = 4.8
_BEYOND_THE_NEIGHBOUR = 2.0
_STRUCTURE = 5.5
_INTRUSION = 2.0


class Alphabet:
    """Sides get their numbers as they turn up. `holds` has a row for each, and a column for each context.

    `intrusions` is what an insertion without a law costs above other exceptions: what cannot be predicted is old.
    """

    def __init__(self, symbols: Iterable[str]) -> None:
        self.sounds = (GAP, *sorted(set(symbols) - {GAP}))
        self.numbers = {symbol: number for number, symbol in enumerate(self.sounds)}
        self.change_costs = np.array([[change_cost(old, new) for new in self.sounds] for old in self.sounds])
        self.rarities = np.array([rarity(symbol) for symbol in self.sounds])
        self.kinds = np.array([sound(symbol).kind for symbol in self.sounds])
        self.secondary = np.array([is_secondary(symbol) for symbol in self.sounds])
        self.intrusions = _INTRUSION * ~self.secondary * (np.arange(len(self.sounds)) != NONE)
        sides = (Side(one, one if sound(one).kind == "vowel" else "") for one in (EDGE, *self.sounds[1:]))
        names = set(STRUCTURES).union(*map(contexts_of, sides))
        self.contexts = tuple(sorted(names, key=lambda name: (context_cost(name), name)))
        self.context_numbers = {name: number for number, name in enumerate(self.contexts)}
        self.context_costs = np.array([context_cost(name) for name in self.contexts])
        self.holds: Flags = np.zeros((0, len(self.contexts)), np.bool_)
        self._sides: dict[Side, int] = {}

    def number_sides(self, sites: Sequence[Sides]) -> Indices:
        """A row for each site, with the numbers of its left and right side."""
        known = self._sides
        numbers = np.array([known.setdefault(side, len(known)) for site in sites for side in site], np.int64)
        rows = np.zeros((len(known) - len(self.holds), len(self.contexts)), np.bool_)
        for row, side in zip(rows, list(known)[len(self.holds) :], strict=True):
            row[[self.context_numbers[name] for name in contexts_of(side)]] = True
        self.holds = np.concatenate([self.holds, rows])
        return numbers.reshape(-1, 2)

    def within(self, sides: Indices, left: int, right: int) -> Flags:
        """Which of these sites are in a context."""
        inside: Flags = self.holds[sides[:, 0], left] & self.holds[sides[:, 1], right]
        return inside


def context_cost(name: str) -> float:
    """The more contexts there are of a kind, the more evidence one of them needs."""
    if name in STRUCTURES:
        return _COMMON_STRUCTURES.get(name, _STRUCTURE)
    if name.startswith(FAR):
        return _BEYOND_THE_NEIGHBOUR + max(context_cost(name[1:]), _PLAIN_CONTEXTS["front"])
    # Of two classes that fit equally well, the wider one is the likelier.
    return _PLAIN_CONTEXTS.get(name, _CLASS + 0.01 * LEVELS[name] if name in LEVELS else _SOUND)
