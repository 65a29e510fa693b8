"""The set of all optima, as complementary slackness describes it from one optimum and its duals."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine.solver.components import Components, connected_components
from psl_lsp.engine.solver.matrix import maxima_by
from psl_lsp.engine.solver.parts import group_components
from psl_lsp.engine.solver.polytope import Polytope, narrow
from psl_lsp.engine.solver.terms import Point, Terms

PROGRAM_ROWS = 500
# The rows of a linear program times the number of objectives tried on it, for one survey of all atoms.
SURVEY_EFFORT = 3_000_000


class Face:
    def __init__(self, terms: Terms, optimum: Point, noise: float) -> None:
        """`noise` is the relative error of the forces, and the error of the beliefs."""
        self._beliefs, self._noise = optimum.beliefs, noise
        self._movable, self._moves = narrow(free_moves(terms, optimum, noise), noise)

    def range_of(self, atom: int) -> tuple[float, float]:
        belief, place = float(self._beliefs[atom]), int(np.searchsorted(self._movable, atom))
        if place == len(self._movable) or self._movable[place] != atom:
            return belief, belief
        component = self._components.of_atom[place]
        variables = self._components.of_atom == component
        moves = self._section(variables, np.flatnonzero(self._components.of_rows(self._moves.matrix) == component))
        direction = (np.flatnonzero(variables) == place).astype(np.float64)
        least, most = _extremes_in(moves)(direction)
        return max(belief + float(least @ direction), 0.0), min(belief + float(most @ direction), 1.0)

    def wider_than(self, width: float) -> Flags:
        """The atoms that are shown to range over more than `width`, within a fixed effort."""
        moves, threshold = self._moves, width + self._noise
        candidates = moves.ceilings - moves.floors > threshold
        wide = _widths_alone(moves) > threshold
        effort = SURVEY_EFFORT
        for variables, rows in reversed(group_components(moves.matrix, self._components, PROGRAM_ROWS)):
            doubtful = (candidates & ~wide)[variables]
            if doubtful.any() and effort > 0:
                chosen = np.zeros(len(wide), np.bool_)
                chosen[variables] = True
                widths, probes = _survey(self._section(chosen, rows), doubtful, threshold, effort // len(rows))
                wide[variables] |= widths > threshold
                effort -= probes * len(rows)
        atoms = np.zeros(len(self._beliefs), np.bool_)
        atoms[self._movable[wide]] = True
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


def _widths_alone(moves: Polytope) -> Floats:
    """How far each variable can move while the others stay."""
    matrix = moves.matrix
    ends = moves.lower.take(matrix.entry_rows) / matrix.values, moves.upper.take(matrix.entry_rows) / matrix.values
    floors, ceilings = moves.floors.copy(), moves.ceilings.copy()
    np.maximum.at(floors, matrix.columns, np.minimum(*ends))
    np.minimum.at(ceilings, matrix.columns, np.maximum(*ends))
    return ceilings - floors


def _survey(moves: Polytope, doubtful: Flags, threshold: float, max_probes: int) -> tuple[Floats, int]:
    """The widths seen while probing until each doubtful variable is settled, and the number of probes.

    Variables that have not moved yet are probed together, in a random direction. If none of them moves then, none can.
    """
    extremes, random = _extremes_in(moves), np.random.default_rng(0)
    lows, highs, probes = np.zeros(len(doubtful)), np.zeros(len(doubtful)), 0
    while doubtful.any() and probes < max_probes:
        unmoved = doubtful & (highs - lows < 1e-7)
        probed = unmoved if unmoved.any() else np.arange(len(doubtful)) == doubtful.argmax()
        for point in extremes(probed * random.uniform(1, 2, len(probed))):
            lows, highs = np.minimum(lows, point), np.maximum(highs, point)
        if not unmoved.any() or np.all((highs - lows)[probed] < 1e-7):
            doubtful = doubtful & ~probed
        doubtful = doubtful & (highs - lows <= threshold)
        probes += 1
    return highs - lows, probes


def _extremes_in(moves: Polytope) -> Callable[[Floats], list[Floats]]:
    """A function that gives the points of a polytope, which contains 0, that lie least and furthest in a direction."""
    if not moves.matrix.height:
        return lambda _direction: [moves.floors, moves.ceilings]
    from psl_lsp.engine.solver.linear import LinearProgram

    program = LinearProgram(moves)
    return lambda direction: [
        np.zeros(len(direction)) if (point := program.minimise(costs)) is None else point
        for costs in (direction, -direction)
    ]
