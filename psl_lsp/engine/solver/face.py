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
from psl_lsp.progress import Progress, silent

PROGRAM_ROWS = 500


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

    def wider_than(self, width: float, effort: int, progress: Progress = silent) -> Flags:
        """The atoms that are shown to range over more than `width`. A probe takes an `effort` of one for each row."""
        moves, threshold = self._moves, width + self._noise
        wide = _widths_alone(moves) > threshold
        doubtful = ~wide & (moves.ceilings - moves.floors > threshold)
        groups = group_components(moves.matrix, self._components, PROGRAM_ROWS)
        groups = [(variables, rows) for variables, rows in groups if doubtful[variables].any()]
        probes = effort // max(sum(len(rows) for _, rows in groups), 1)
        for variables, rows in groups if probes else []:
            chosen = np.zeros(len(wide), np.bool_)
            chosen[variables] = True
            widths = _survey(self._section(chosen, rows), doubtful[variables], threshold, probes, progress)
            wide[variables] |= widths > threshold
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


def _survey(moves: Polytope, doubtful: Flags, threshold: float, max_probes: int, progress: Progress) -> Floats:
    """The widths seen while probing until each doubtful variable is settled.

    All are probed together, in random directions, while that settles several at a time. Then those that have not
    moved are: if none of them moves in a random direction, none can. The rest are probed one by one.
    """
    extremes, random = _extremes_in(moves), np.random.default_rng(0)
    lows, highs, together = np.zeros(len(doubtful)), np.zeros(len(doubtful)), True
    for probe in range(max_probes):
        progress("Finding undecided atoms", probe / max_probes)
        unmoved = doubtful & (highs - lows < 1e-7)
        alone = not together and not unmoved.any()
        probed = doubtful if together else np.arange(len(doubtful)) == doubtful.argmax() if alone else unmoved
        signs = random.choice([-1, 1], len(probed)) if probe else 1
        for point in extremes(probed * signs * random.uniform(1, 2, len(probed))):
            lows, highs = np.minimum(lows, point), np.maximum(highs, point)
        settled = doubtful & (highs - lows > threshold)
        if alone or np.all((highs - lows)[probed] < 1e-7):
            settled |= probed
        together &= int(settled.sum()) > 2
        doubtful = doubtful & ~settled
        if not doubtful.any():
            break
    return highs - lows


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
