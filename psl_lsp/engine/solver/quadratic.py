"""Separable quadratic programs, solved by Clarabel's interior-point method and polished on their active set."""

from dataclasses import dataclass
from types import SimpleNamespace

import clarabel
import numpy as np

from psl_lsp.arrays import Floats
from psl_lsp.engine.solver.matrix import Matrix, sums_by
from psl_lsp.engine.solver.polytope import Polytope
from psl_lsp.engine.solver.watch import Watch

TOLERANCE = 1e-12
POLISH_ROUNDS = 8
POLISH_VIOLATION = 1e-11
# Keeps a polishing step short along the directions that cost nothing.
POLISH_CURVATURE = 1e-7


@dataclass(frozen=True)
class Program:
    """Minimise `curvatures·x²/2 + costs·x` over a polytope."""

    curvatures: Floats
    costs: Floats
    region: Polytope


@dataclass(frozen=True)
class Answer:
    """The values, and the net force with which each row and each variable is held down by its bounds."""

    values: Floats
    row_forces: Floats
    bound_forces: Floats


def nearest_point(region: Polytope, target: Floats, watch: Watch) -> Floats:
    program = Program(np.ones(len(target)), -target, region)
    return polish(program, interior_point(program, watch), watch)


def interior_point(program: Program, watch: Watch, tolerance: float = TOLERANCE) -> Answer:
    """An optimum in the middle of all optima, with forces in the middle of all that prove it."""
    region = program.region
    lower, upper = np.concatenate([region.lower, region.floors]), np.concatenate([region.upper, region.ceilings])
    fixed = lower == upper
    sides = [np.flatnonzero(side) for side in (fixed, np.isfinite(upper) & ~fixed, np.isfinite(lower) & ~fixed)]
    rows, signs = np.concatenate(sides), np.repeat([1.0, 1.0, -1.0], [len(side) for side in sides])
    matrix = region.matrix.stacked_on(Matrix.identity(len(program.costs))).select(rows).scaled(signs)
    limits = np.where(signs > 0, upper[rows], -lower[rows])
    solver = _solver(program.curvatures, program.costs, matrix, limits, len(sides[0]), tolerance)
    raised: list[BaseException] = []

    def should_stop(_state: object) -> bool:
        # Clarabel would print a cancellation and go on.
        try:
            return watch.expired()
        except BaseException as error:
            raised.append(error)
            return True

    solver.set_termination_callback(should_stop)
    result = solver.solve()
    if raised:
        raise raised[0]
    forces = sums_by(rows, signs * _finite(result.z), len(lower))
    return Answer(_finite(result.x), *np.split(forces, [region.matrix.height]))


def polish(program: Program, answer: Answer, watch: Watch) -> Floats:
    """Make the constraints that bind hold exactly, or else return the values as they are.

    Where a constraint binds without force, as at the kink of a squared hinge, an interior point is off by the square
    root of its tolerance. With the binding constraints as equations, the optimum is one linear solve away.
    """
    region = program.region
    levels = _binding_bounds(region.matrix.times(answer.values), answer.row_forces, region.lower, region.upper)
    pins = _binding_bounds(answer.values, answer.bound_forces, region.floors, region.ceilings)
    for _ in range(POLISH_ROUNDS):
        values = _solve_equations(program, answer.values, levels, pins, watch)
        sums = region.matrix.times(values)
        if watch.expired() or np.any(np.abs(sums - levels) > POLISH_VIOLATION * (1 + np.abs(levels))):
            break
        allowed_sums = np.clip(sums, region.lower, region.upper)
        allowed_values = np.clip(values, region.floors, region.ceilings)
        broken = np.isnan(levels) & (np.abs(sums - allowed_sums) > POLISH_VIOLATION)
        outside = np.abs(values - allowed_values) > POLISH_VIOLATION
        if not (broken.any() or outside.any()):
            return allowed_values
        levels[broken], pins[outside] = allowed_sums[broken], allowed_values[outside]
    return np.clip(answer.values, region.floors, region.ceilings)


def _binding_bounds(values: Floats, forces: Floats, lower: Floats, upper: Floats) -> Floats:
    """The bound whose force outweighs its slack, or NaN if neither does."""
    return np.select([(lower == upper) | (forces > upper - values), -forces > values - lower], [upper, lower], np.nan)


def _solve_equations(program: Program, near: Floats, levels: Floats, pins: Floats, watch: Watch) -> Floats:
    """The optimum next to a point, where rows have these levels and variables these values. NaN leaves one free."""
    free = np.isnan(pins)
    values = np.where(free, near, pins)
    if not free.any():
        return values
    matrix = program.region.matrix.keep_columns(free)
    rows = np.flatnonzero(~np.isnan(levels) & (matrix.lengths > 0))
    shortfalls = (levels - program.region.matrix.times(values))[rows]
    unbounded = np.full(matrix.width, np.inf)
    step = Program(
        np.maximum(program.curvatures[free], POLISH_CURVATURE),
        (program.curvatures * values + program.costs)[free],
        Polytope(-unbounded, unbounded, matrix.select(rows), shortfalls, shortfalls),
    )
    values[free] += interior_point(step, watch).values
    return values


def _solver(
    curvatures: Floats, costs: Floats, matrix: Matrix, limits: Floats, equations: int, tolerance: float
) -> clarabel.DefaultSolver:
    """A solver for `matrix·x <= limits`, where the first rows are equations."""
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    # With more threads the order of sums, and so the last bits of the result, would depend on the machine.
    settings.max_threads = 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tolerance
    settings.iterative_refinement_reltol = settings.iterative_refinement_abstol = tolerance / 10
    diagonal = _by_columns(Matrix.identity(len(costs)).scaled(curvatures))
    cones = [clarabel.ZeroConeT(equations), clarabel.NonnegativeConeT(matrix.height - equations)]
    return clarabel.DefaultSolver(diagonal, costs.tolist(), _by_columns(matrix), limits.tolist(), cones, settings)


def _finite(values: list[float]) -> Floats:
    """A run that fails leaves any numbers. They must not overflow before the certificate refuses them."""
    return np.nan_to_num(np.array(values, np.float64)).clip(-1e50, 1e50)


def _by_columns(matrix: Matrix) -> SimpleNamespace:
    """The attributes that Clarabel reads from a `scipy.sparse.csc_matrix`."""
    columns = matrix.transposed()
    return SimpleNamespace(
        shape=(matrix.height, matrix.width),
        indptr=columns.starts.tolist(),
        indices=columns.columns.tolist(),
        data=columns.values.tolist(),
        has_canonical_format=True,
    )
