"""The set of all optima, as complementary slackness describes it from one optimum and its duals."""

from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.engine.solver.components import Components, connected_components
from psl_lsp.engine.solver.matrix import maxima_by
from psl_lsp.engine.solver.parts import group_components
from psl_lsp.engine.solver.polytope import Polytope, narrow
from psl_lsp.engine.solver.probing import Prober, Verdicts, survey, widths_alone
from psl_lsp.engine.solver.terms import Point, Terms
from psl_lsp.progress import Progress, silent

PROGRAM_ROWS = 500
# For each end of a range. It takes a tie among some hundred thousand atoms to use that up.
RANGE_EFFORT = 1_500_000_000


class Face:
    def __init__(self, terms: Terms, optimum: Point, noise: float) -> None:
        """`noise` is the relative error of the forces, and the error of the beliefs."""
        self._beliefs, self._noise = optimum.beliefs, noise
        self._movable, self._moves = narrow(free_moves(terms, optimum, noise), noise)

    def range_of(self, atom: int) -> tuple[float, float]:
        """An end that is out of reach is taken from the bounds, so the range may be too wide but never too narrow."""
        belief, place = float(self._beliefs[atom]), int(np.searchsorted(self._movable, atom))
        if place == len(self._movable) or self._movable[place] != atom:
            return belief, belief
        component = self._components.of_atom[place]
        variables = self._components.of_atom == component
        moves = self._section(variables, np.flatnonzero(self._components.of_rows(self._moves.matrix) == component))
        direction = (np.flatnonzero(variables) == place).astype(np.float64)
        least, most = moves.floors, moves.ceilings
        if moves.matrix.height:
            prober = Prober(moves)
            least, most = (
                bound if (end := prober.furthest(way, RANGE_EFFORT)) is None else end
                for way, bound in ((-direction, least), (direction, most))
            )
        return max(belief + float(least @ direction), 0.0), min(belief + float(most @ direction), 1.0)

    def wider_than(self, width: float, effort: int, progress: Progress = silent) -> Verdicts:
        """Which atoms range over more than `width`, as far as the `effort` shows it."""
        moves, threshold = self._moves, width + self._noise
        wide = widths_alone(moves) > threshold
        doubtful = ~wide & (moves.ceilings - moves.floors > threshold)
        groups = group_components(moves.matrix, self._components, PROGRAM_ROWS)
        groups = [(variables, rows) for variables, rows in groups if doubtful[variables].any()]
        # The smallest go first, and leave what they do not need to the others.
        while groups:
            share, (variables, rows) = effort // len(groups), groups.pop()
            chosen = np.zeros(len(wide), np.bool_)
            chosen[variables] = True
            found, spent = survey(self._section(chosen, rows), doubtful[variables], threshold, share, progress)
            wide[variables] |= found.wide
            doubtful[variables] = found.doubtful
            effort -= spent
        atoms = Verdicts(*np.zeros((2, len(self._beliefs)), np.bool_))
        atoms.wide[self._movable], atoms.doubtful[self._movable] = wide, doubtful
        return atoms

    @cached_property
    def _components(self) -> Components:
        return connected_components(self._moves.matrix)

    def _section(self, variables: Flags, rows: Ints) -> Polytope:
        return self._moves.select(rows).keep_columns(variables)


def free_moves(terms: Terms, optimum: Point, noise: float) -> Polytope:
    """The changes of the beliefs that cost nothing. A force that is lost in the noise around it counts as none."""
    matrix, beliefs, duals = terms.matrix, optimum.beliefs, optimum.duals
    forces = matrix.values * duals.take(matrix.entry_rows)
    weights = terms.above + terms.below
    least_weight = weights.min(initial=terms.typical_weight())
    atom_noise = noise * (matrix.column_sums(np.abs(forces)) / 10 + least_weight * 10)
    pushes = matrix.column_sums(forces)
    slight = np.minimum(maxima_by(matrix.entry_rows, atom_noise.take(matrix.columns), len(terms)), weights / 100)

    excesses = terms.excesses(beliefs)
    strained = terms.squared & (np.abs(duals) > np.minimum(slight, 10 * noise * weights))
    dear_above = np.where(terms.squared, terms.above > 0, terms.above - duals > slight)
    dear_below = np.where(terms.squared, terms.below > 0, terms.below + duals > slight)
    return Polytope(
        floors=np.where(pushes < -atom_noise, 0.0, -beliefs),
        ceilings=np.where(pushes > atom_noise, 0.0, 1 - beliefs),
        matrix=matrix,
        lower=np.select([strained, dear_below], [0.0, np.minimum(-excesses, 0.0)], -np.inf),
        upper=np.select([strained, dear_above], [0.0, np.maximum(-excesses, 0.0)], np.inf),
    )
