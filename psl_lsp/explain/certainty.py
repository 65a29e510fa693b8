"""What is known so far of which atoms are undecided. Finding out takes a solver, so it happens only on request."""

from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags
from psl_lsp.engine.inference import Inference
from psl_lsp.engine.ranges import UNDECIDED_WIDTH, Ranges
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
        return None if self._undecided is None else bool(self._undecided[atom])

    def find_range(self, atom: int) -> Range:
        if known := self.known_range(atom):
            return known
        low, high = self.ranges.of(int(self._inference.facts.target_numbers[atom]))
        self._known[atom] = _range(float(low), float(high))
        return self._known[atom]

    def find_undecided(self) -> Flags:
        if self._undecided is None:
            facts = self._inference.facts
            flags = np.zeros(len(facts.values), np.bool_)
            flags[facts.target_atoms[self.ranges.undecided()]] = True
            self._undecided = flags
        return self._undecided

    @cached_property
    def ranges(self) -> Ranges:
        return self._inference.ranges


def _range(low: float, high: float) -> Range:
    if high - low > UNDECIDED_WIDTH:
        sentence = "Every value from {} to {} is part of an optimal solution.".format(*told_apart(low, high))
        return Range(low, high, True, sentence)
    nearly = f", to within {UNDECIDED_WIDTH}" if high - low > 1e-4 else ""
    return Range(low, high, False, f"All optimal solutions agree on this value{nearly}.")
