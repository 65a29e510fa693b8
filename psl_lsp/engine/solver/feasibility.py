"""Whether the hard rows can all hold: beliefs that show it, or a weighted sum of rows that refutes it."""

from dataclasses import dataclass, replace

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.engine.problem import Problem
from psl_lsp.engine.solver.components import connected_components
from psl_lsp.engine.solver.matrix import Matrix, maxima_by, sums_by
from psl_lsp.engine.solver.polytope import Polytope
from psl_lsp.engine.solver.watch import Watch

# A row that is violated by no more than this holds, as far as arithmetic can tell.
ROUNDING = 1e-9
CHAINING_ROUNDS = 16
STEPS_PER_ROUND = 16
FIRST_SUSPECTS = 1000


@dataclass(frozen=True)
class Verdict:
    """If no conflict was found and time did not run out, the beliefs satisfy every row within `MAX_VIOLATION`.

    Each conflict is some rows and their multipliers: that weighted mean of excesses is too great all over the box.
    No two conflicts share an atom. More may be found among the suspects.
    """

    beliefs: Floats
    conflicts: list[tuple[Ints, Floats]]
    suspects: Ints | None = None


def check_feasibility(constraints: Problem, beliefs: Floats, watch: Watch) -> Verdict:
    """Judge a problem whose rows are all hard, searching from the given beliefs."""
    empty = np.diff(constraints.row_starts) == 0
    broken = np.flatnonzero(empty & (constraints.distances(constraints.constants) > MAX_VIOLATION))
    if len(broken):
        return Verdict(beliefs, [(row, np.sign(constraints.constants[row])) for row in broken[:, None]])

    beliefs, rows = _descend(constraints, np.flatnonzero(~empty), beliefs, watch)
    suspects = rows[_by_suspicion(constraints.select(rows), beliefs)]
    count = FIRST_SUSPECTS
    while len(rows) and not watch.expired():
        chosen = np.sort(suspects[:count])
        verdict = _decide(constraints.select(chosen), beliefs, watch)
        if verdict.conflicts or count >= len(rows):
            return Verdict(verdict.beliefs, [(chosen[found], forces) for found, forces in verdict.conflicts], chosen)
        count *= 4
    return Verdict(beliefs, [])


def region_within(constraints: Problem, tolerance: float) -> Polytope:
    """The beliefs that violate no row by more than the tolerance."""
    size, limits = constraints.atom_count, -constraints.constants
    lower = np.where(constraints.equality, limits - tolerance, -np.inf)
    return Polytope(np.zeros(size), np.ones(size), Matrix.of(constraints), lower, limits + tolerance)


def _decide(constraints: Problem, beliefs: Floats, watch: Watch) -> Verdict:
    """Judge rows, none of them empty, by linear programming. Atoms in none of them keep their beliefs."""
    from psl_lsp.engine.solver.linear import LinearProgram

    used = Matrix.of(constraints).used_columns()
    region = region_within(constraints, 0.0).keep_columns(used)
    matrix, limits, size, beliefs = region.matrix, region.upper, region.matrix.width, beliefs.copy()
    if (values := LinearProgram(region, watch).minimise(np.zeros(size))) is not None:
        beliefs[used] = np.clip(values, 0.0, 1.0)
        return Verdict(beliefs, [])

    # Make the worst violation of each component least. The duals of that program are the multipliers.
    components = connected_components(matrix)
    rows = np.concatenate([np.arange(matrix.height), np.flatnonzero(constraints.equality)])
    signs = np.where(np.arange(len(rows)) < matrix.height, 1.0, -1.0)
    of_row = components.of_rows(matrix)
    elastic = Polytope(
        np.zeros(size + components.count),
        np.concatenate([np.ones(size), np.full(components.count, np.inf)]),
        matrix.select(rows).scaled(signs).with_slacks(np.arange(len(rows)), of_row[rows]),
        np.full(len(rows), -np.inf),
        limits[rows] * signs,
    )
    program = LinearProgram(elastic, watch)
    if len(rows) > FIRST_SUSPECTS:
        program.use_interior_point()
    if (values := program.minimise(np.repeat([0.0, 1.0], [size, components.count]))) is None:
        return Verdict(beliefs, [])
    beliefs[used] = np.clip(values[:size], 0.0, 1.0)
    forces = program.row_forces()
    involved = np.flatnonzero((forces > 1e-12) & (values[size:] > MAX_VIOLATION)[of_row[rows]])
    involved = involved[np.argsort(of_row[rows[involved]], kind="stable")]
    groups = np.split(involved, np.flatnonzero(np.diff(of_row[rows[involved]])) + 1)
    return Verdict(beliefs, [(rows[group], forces[group] * signs[group]) for group in groups if len(group)])


def loosen(problem: Problem, rows: Ints, beliefs: Floats) -> Problem:
    """Shift those of some hard rows that the beliefs barely violate, so that an exact solution exists."""
    violations = _violations(problem.select(rows), beliefs)
    slight = (np.abs(violations) > ROUNDING) & (np.abs(violations) <= MAX_VIOLATION)
    if not slight.any():
        return problem
    constants = problem.constants.copy()
    constants[rows[slight]] -= violations[slight]
    return replace(problem, constants=constants)


def _descend(constraints: Problem, rows: Ints, beliefs: Floats, watch: Watch) -> tuple[Floats, Ints]:
    """Reduce the squared violations for as long as that goes fast. Also gives the rows of the unsettled components."""
    rest, worst = constraints.select(rows), np.inf
    violations = np.abs(_violations(rest, beliefs))
    if violations.max(initial=0.0) <= ROUNDING:
        return beliefs, rows[:0]
    beliefs = _chain_forward(rest, beliefs, watch)
    violations = np.abs(_violations(rest, beliefs))
    components = connected_components(Matrix.of(rest))
    while True:
        of_row = components.of_rows(Matrix.of(rest))
        unsettled = np.flatnonzero(sums_by(of_row, violations > ROUNDING, components.count)[of_row])
        rows, rest = rows[unsettled], rest.select(unsettled)
        if not len(rows) or violations.max() > worst * 0.7 or watch.expired():
            return beliefs, rows
        worst = violations.max()
        beliefs = _accelerated_steps(rest, beliefs)
        violations = np.abs(_violations(rest, beliefs))


def _by_suspicion(constraints: Problem, beliefs: Floats) -> Ints:
    """The rows of a conflict stay violated however long the descent goes on. So the worst clusters of them go first."""
    excesses = constraints.excesses(beliefs)
    excesses = np.where(constraints.equality, np.abs(excesses), excesses)
    order = np.argsort(-excesses, kind="stable")
    violated = order[: np.count_nonzero(excesses > ROUNDING)]
    matrix = Matrix.of(constraints).select(violated)
    _, worst, clusters = np.unique(connected_components(matrix).of_rows(matrix), return_index=True, return_inverse=True)
    violated[:] = violated[np.argsort(worst[clusters], kind="stable")]
    return order


def _chain_forward(constraints: Problem, beliefs: Floats, watch: Watch) -> Floats:
    """Raise each atom that alone can mend a row by rising. That settles implications far sooner than a descent."""
    matrix = Matrix.of(constraints)
    for _ in range(CHAINING_ROUNDS):
        excesses = matrix.times(beliefs) + constraints.constants
        violated = np.flatnonzero(np.where(constraints.equality, np.abs(excesses), excesses) > ROUNDING)
        pulling = matrix.select(violated)
        rises = -excesses[violated].take(pulling.entry_rows) / pulling.values
        sole = (rises > 0) & (pulling.row_sums(rises > 0) == 1).take(pulling.entry_rows)
        raised = np.minimum(beliefs + maxima_by(pulling.columns[sole], rises[sole], matrix.width), 1.0)
        if np.array_equal(raised, beliefs) or watch.expired():
            break
        beliefs = raised
    return beliefs


def _accelerated_steps(constraints: Problem, beliefs: Floats) -> Floats:
    """Move each atom by the mean of what its violated rows ask for, with Nesterov's momentum."""
    matrix = Matrix.of(constraints)
    norms = matrix.row_sums(matrix.values**2)
    ahead = beliefs
    for step in range(STEPS_PER_ROUND):
        excesses = matrix.times(ahead) + constraints.constants
        violated = np.flatnonzero(constraints.equality | (excesses > 0))
        if np.abs(excesses[violated]).max(initial=0.0) <= ROUNDING:
            return np.clip(ahead, 0.0, 1.0)
        pulling = matrix.select(violated)
        counts = np.maximum(np.bincount(pulling.columns, minlength=matrix.width), 1)
        moved = np.clip(ahead - pulling.transposed_times(excesses[violated] / norms[violated]) / counts, 0.0, 1.0)
        ahead, beliefs = moved + step / (step + 3) * (moved - beliefs), moved
    return beliefs


def _violations(constraints: Problem, beliefs: Floats) -> Floats:
    excesses = constraints.excesses(beliefs)
    return np.where(constraints.equality, excesses, np.maximum(excesses, 0.0))
