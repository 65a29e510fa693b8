"""What is known so far of which atoms are undecided. Finding out takes a solver, so it happens only on request."""

from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.engine.inference import Inference
from psl_lsp.engine.ranges import UNDECIDED_WIDTH
from psl_lsp.explain.numbers import told_apart
from psl_lsp.explain.views import Range


class Certainty:
    """Atoms are numbered as in the facts."""

    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._known: dict[int, Range] = {}
        self._undecided: Flags | None = None

    def known_range(self, atom: int) -> Range | None:
        value = float(self._inference.facts.values[atom])
        if not np.isnan(value):
            return Range(value, value, False, "It is observed, so inference does not change it.")
        return self._known.get(atom)

    def is_undecided(self, atom: int) -> bool | None:
        if known := self.known_range(atom):
            return known.undecided
        if self._undecided is None:
            return None
        return True if self._undecided[atom] else None if self._doubtful[atom] else False

    def find_range(self, atom: int) -> Range:
        if known := self.known_range(atom):
            return known
        low, high = self._inference.ranges.of(int(self._inference.facts.target_numbers[atom]))
        self._known[atom] = _range(float(low), float(high))
        return self._known[atom]

    def find_undecided(self) -> Flags:
        if self._undecided is None:
            self._undecided = self._flags_of(self._inference.ranges.undecided())
        return self._undecided

    @cached_property
    def _doubtful(self) -> Flags:
        return self._flags_of(self._inference.ranges.doubtful())

    def _flags_of(self, targets: Ints) -> Flags:
        flags = np.zeros(len(self._inference.facts.values), np.bool_)
        flags[self._inference.facts.target_atoms[targets]] = True
        return flags


def _range(low: float, high: float) -> Range:
    if high - low > UNDECIDED_WIDTH:
        sentence = "Every value from {} to {} is part of an optimal solution.".format(*told_apart(low, high))
        return Range(low, high, True, sentence)
    nearly = f", to within {UNDECIDED_WIDTH}" if high - low > 1e-4 else ""
    return Range(low, high, False, f"All optimal solutions agree on this value{nearly}.")
