"""Sets of points that linear constraints describe."""

from dataclasses import dataclass, replace

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine.solver.matrix import Matrix

NARROWING_ROUNDS = 100


@dataclass(frozen=True)
class Polytope:
    """The points `x` with `floors <= x <= ceilings` and `lower <= matrix·x <= upper`. Bounds may be infinite."""

    floors: Floats
    ceilings: Floats
    matrix: Matrix
    lower: Floats
    upper: Floats

    def select(self, rows: Ints) -> "Polytope":
        return replace(self, matrix=self.matrix.select(rows), lower=self.lower[rows], upper=self.upper[rows])

    def can_bind(self) -> Flags:
        """The rows that say more than the bounds of their variables do."""
        ends = [self.matrix.values * bounds.take(self.matrix.columns) for bounds in (self.floors, self.ceilings)]
        least, most = self.matrix.row_sums(np.minimum(*ends)), self.matrix.row_sums(np.maximum(*ends))
        return (least < self.lower) | (most > self.upper)

    def keep_columns(self, kept: Flags) -> "Polytope":
        """The section where the other variables are 0."""
        return replace(
            self, floors=self.floors[kept], ceilings=self.ceilings[kept], matrix=self.matrix.keep_columns(kept)
        )


def narrow(polytope: Polytope, least_width: float) -> tuple[Ints, Polytope]:
    """The variables that may still move, and what binds them, in a bounded polytope that contains 0.

    Rows tighten the bounds of their variables. A variable left with `least_width` or less is fixed at 0.
    """
    variables = np.arange(polytope.matrix.width)
    for round_number in range(NARROWING_ROUNDS):
        polytope = _tighten(polytope)
        movable = polytope.ceilings - polytope.floors > least_width
        if round_number and movable.all():
            break
        variables, polytope = variables[movable], polytope.keep_columns(movable)
    return variables, _tighten(polytope)


def _tighten(polytope: Polytope) -> Polytope:
    """Give each variable the bounds that each row implies, and drop the rows that then say nothing more."""
    matrix = polytope.matrix
    at_floors = matrix.values * polytope.floors.take(matrix.columns)
    at_ceilings = matrix.values * polytope.ceilings.take(matrix.columns)
    least, most = np.minimum(at_floors, at_ceilings), np.maximum(at_floors, at_ceilings)
    room_up, room_down = polytope.upper - matrix.row_sums(least), polytope.lower - matrix.row_sums(most)
    one_end = (least + room_up.take(matrix.entry_rows)) / matrix.values
    other_end = (most + room_down.take(matrix.entry_rows)) / matrix.values
    floors, ceilings = polytope.floors.copy(), polytope.ceilings.copy()
    np.maximum.at(floors, matrix.columns, np.minimum(one_end, other_end))
    np.minimum.at(ceilings, matrix.columns, np.maximum(one_end, other_end))

    spans = matrix.row_sums(most - least)
    binding = (matrix.lengths > 1) & ((room_up < spans) | (-room_down < spans))
    tightened = replace(polytope, floors=np.minimum(floors, 0.0), ceilings=np.maximum(ceilings, 0.0))
    return tightened.select(np.flatnonzero(binding))
