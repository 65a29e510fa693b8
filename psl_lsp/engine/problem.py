"""The convex problem that grounding produces and the solver consumes. It knows nothing of rules or names."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints, concatenated_ranges, starts_of

Status = Literal["optimal", "stopped", "infeasible"]


@dataclass(frozen=True)
class Problem:
    """Minimise the total cost of the rows over beliefs `y` in the unit box.

    A row is one ground rule. Its excess is `a·y + constant`, with `a` stored in compressed sparse row form: atoms
    ascend within a row, no coefficient is zero, and a row may be empty. Its distance is the positive part of the
    excess, or for an equality its size. It costs `weight * distance`, or `weight * distance**2` if squared.
    An infinite weight makes it a hard constraint, which is never squared. A weight may be zero.
    """

    atom_count: int
    row_starts: Ints
    atoms: Ints
    coefficients: Floats
    constants: Floats
    weights: Floats
    squared: Flags
    equality: Flags

    @property
    def row_count(self) -> int:
        return len(self.constants)

    @property
    def hard(self) -> Flags:
        return np.isinf(self.weights)

    def entry_rows(self) -> Ints:
        """The row of each stored coefficient."""
        return np.repeat(np.arange(self.row_count, dtype=np.int32), np.diff(self.row_starts))

    def excesses(self, beliefs: Floats) -> Floats:
        terms = self.coefficients * beliefs[self.atoms]
        return np.bincount(self.entry_rows(), terms, self.row_count) + self.constants

    def distances(self, excesses: Floats) -> Floats:
        return np.where(self.equality, np.abs(excesses), np.maximum(excesses, 0.0))

    def costs(self, distances: Floats) -> Floats:
        """What each row adds to the objective. Hard rows add nothing."""
        return np.where(self.hard, 0.0, self.weights) * np.where(self.squared, distances**2, distances)

    def select(self, rows: Ints) -> "Problem":
        """The problem with only these rows, over the same atoms."""
        starts = self.row_starts[rows]
        lengths = self.row_starts[rows + 1] - starts
        entries = concatenated_ranges(starts, lengths)
        return Problem(
            self.atom_count,
            starts_of(lengths),
            self.atoms[entries],
            self.coefficients[entries],
            self.constants[rows],
            self.weights[rows],
            self.squared[rows],
            self.equality[rows],
        )


@dataclass(frozen=True)
class Solution:
    """Beliefs, and the proof of how good they are.

    `duals` has one value per row: the row pushes an atom with coefficient `c` down by `dual * c`. Only the dual of an
    equality can be negative. `lower_bound` follows from the duals alone, so it holds whatever the solver did.
    """

    status: Status
    beliefs: Floats
    duals: Floats
    objective: float
    lower_bound: float
    max_violation: float
