"""How far the variables of a polytope can move from 0, which it contains, within a limit of effort."""

from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Flags, Floats
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.polytope import Polytope
from psl_lsp.engine.solver.watch import Watch
from psl_lsp.progress import Progress

# A variable that moves less than this stands still.
STILL = 1e-7
# Effort is counted in pivots times coefficients, some 400 million to the second. These are the overheads.
_PIVOTS_PER_PROBE = 20
_COEFFICIENTS_PER_PIVOT = 5_000
# A probe of many variables takes about one pivot for each row.
_TOO_LARGE_TO_PIVOT = 1_000_000_000
_PROJECTION_ERROR = 1e-3


class Verdicts(NamedTuple):
    """The variables that are shown to be `wide`, and those that are `doubtful`: shown neither to be nor not to be."""

    wide: Flags
    doubtful: Flags


class Prober:
    """Finds furthest points, each from the last, and counts the effort that it has `spent`."""

    def __init__(self, moves: Polytope) -> None:
        from psl_lsp.engine.solver.linear import LinearProgram

        self._program = LinearProgram(_with_origin_as_vertex(moves))
        self._effort_per_pivot = len(moves.matrix.values) + _COEFFICIENTS_PER_PIVOT
        self.spent = 0

    def furthest(self, direction: Floats, effort: int) -> Floats | None:
        """None if the effort is not enough."""
        self._program.limit_pivots(max(effort // self._effort_per_pivot, 1))
        rises_and_falls = self._program.minimise(np.append(-direction, direction))
        self.spent += (self._program.last_pivots() + _PIVOTS_PER_PROBE) * self._effort_per_pivot
        return None if rises_and_falls is None else np.subtract(*np.split(rises_and_falls, 2))


def survey(moves: Polytope, doubtful: Flags, width: float, effort: int, progress: Progress) -> tuple[Verdicts, int]:
    """Probes until each doubtful variable is known to move by more than `width` or not. Also gives the effort spent.

    All are probed together, in random directions, while that settles several at a time. Then those that have not
    moved are: if none of them moves in a random direction, none can. The rest are probed one by one.
    """
    if moves.matrix.height * len(moves.matrix.values) > max(effort, _TOO_LARGE_TO_PIVOT):
        wide = _widths_by_projection(moves, doubtful, width, progress) > width
        return Verdicts(wide, doubtful & ~wide), effort
    prober, random, together = Prober(moves), np.random.default_rng(0), True
    lows, highs = np.zeros((2, len(doubtful)))
    while doubtful.any() and prober.spent < effort:
        progress("Finding undecided atoms", prober.spent / effort)
        unmoved = doubtful & (highs - lows < STILL)
        alone = not together and not unmoved.any()
        probed = doubtful if together else np.arange(len(doubtful)) == doubtful.argmax() if alone else unmoved
        signs = random.choice([-1, 1], len(probed)) if prober.spent else 1
        direction = probed * signs * random.uniform(1, 2, len(probed))
        ends = [prober.furthest(way, effort - prober.spent) for way in (direction, -direction)]
        found = [end for end in ends if end is not None]
        lows, highs = np.min([lows, *found], axis=0), np.max([highs, *found], axis=0)
        settled = doubtful & (highs - lows > width)
        if len(found) == 2 and (alone or np.all((highs - lows)[probed] < STILL)):
            settled |= probed
        together &= int(settled.sum()) > 2
        doubtful = doubtful & ~settled
    return Verdicts(highs - lows > width, doubtful), prober.spent


def widths_alone(moves: Polytope) -> Floats:
    """How far each variable can move while the others stay."""
    matrix = moves.matrix
    ends = moves.lower.take(matrix.entry_rows) / matrix.values, moves.upper.take(matrix.entry_rows) / matrix.values
    floors, ceilings = moves.floors.copy(), moves.ceilings.copy()
    np.maximum.at(floors, matrix.columns, np.minimum(*ends))
    np.minimum.at(ceilings, matrix.columns, np.maximum(*ends))
    return ceilings - floors


def _widths_by_projection(moves: Polytope, doubtful: Flags, width: float, progress: Progress) -> Floats:
    """Between the points that are nearest to a random one and to its opposite. Most that can move do, but not all."""
    from psl_lsp.engine.solver.converging import Precision, project

    target = 3 * width * doubtful * np.random.default_rng(0).choice([-1, 1], len(doubtful))
    origin, watch = np.zeros(len(doubtful)), Watch(progress=progress)
    precision = Precision(_PROJECTION_ERROR, settled=_PROJECTION_ERROR / 10)
    points = [project(precision, watch, moves, way, origin) for way in (target, -target)]
    inside = [point for point in points if _overstep(moves, point) <= _PROJECTION_ERROR]
    return np.asarray(np.ptp([origin, *inside], axis=0) - _PROJECTION_ERROR)


def _with_origin_as_vertex(moves: Polytope) -> Polytope:
    """Each variable as a rise less a fall. The simplex method can then start at 0, and touches only what must move."""
    matrix, width = moves.matrix, moves.matrix.width
    columns, values = np.append(matrix.columns, matrix.columns + width), np.append(matrix.values, -matrix.values)
    doubled = Matrix.from_entries(matrix.height, 2 * width, np.tile(matrix.entry_rows, 2), columns, values)
    return Polytope(np.zeros(2 * width), np.append(moves.ceilings, -moves.floors), doubled, moves.lower, moves.upper)


def _overstep(region: Polytope, point: Floats) -> float:
    levels = region.matrix.times(point)
    beyond = (region.floors - point, point - region.ceilings, region.lower - levels, levels - region.upper)
    return float(np.concatenate(beyond).max())
