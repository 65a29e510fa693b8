"""The status of a result, judged from its beliefs and duals alone."""

import numpy as np

from psl_lsp.arrays import Floats
from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.engine.problem import Problem, Solution, Status
from psl_lsp.engine.solver.components import Components
from psl_lsp.engine.solver.matrix import Matrix, sums_by
from psl_lsp.engine.solver.threads import map_blocks

RELATIVE_GAP = 1e-4
GAP_PER_WEIGHT = 1e-9


def certify(problem: Problem, components: Components, beliefs: Floats, duals: Floats) -> Solution:
    """Measure a result. Beliefs and duals are first clipped to their ranges, so the bound holds for any input."""
    matrix = Matrix.of(problem)
    beliefs = np.clip(beliefs, 0.0, 1.0) + 0.0
    excesses = np.concatenate(map_blocks(lambda rows: matrix.slice(rows).times(beliefs), problem.row_count))
    excesses += problem.constants
    rows = np.flatnonzero((problem.weights > 0) & (problem.equality | (excesses > 0) | (duals != 0)))
    tense = problem.select(rows)
    limits = np.where(tense.squared, np.inf, tense.weights)
    forces = np.clip(duals[rows], np.where(tense.equality, -limits, 0.0), limits)
    duals = np.zeros(problem.row_count)
    duals[rows] += forces

    distances = tense.distances(excesses[rows])
    violation = float(distances[tense.hard].max(initial=0.0))
    objectives = _sum_rows(tense, components, tense.costs(distances))
    bounds = _lower_bounds(tense, components, forces)
    status: Status = "stopped"
    if violation > MAX_VIOLATION:
        if _proves_conflict(tense, components, np.where(tense.hard, forces, 0.0)):
            status = "infeasible"
    elif np.all(objectives - bounds <= allowed_gaps(objectives, largest_weight(problem))):
        status = "optimal"
    return Solution(status, beliefs, duals, float(objectives.sum()), float(bounds.sum()), violation)


def allowed_gaps(objectives: Floats, largest_weight: float) -> Floats:
    return RELATIVE_GAP * objectives + GAP_PER_WEIGHT * largest_weight


def largest_weight(problem: Problem) -> float:
    return float(problem.weights.max(initial=0.0, where=~problem.hard))


def _lower_bounds(problem: Problem, components: Components, duals: Floats) -> Floats:
    """The least value of the Lagrangian over the unit box, in each component."""
    conjugates = np.where(problem.squared, duals**2 / (4 * problem.weights), 0.0)
    pushes = Matrix.of(problem).transposed_times(duals)
    from_atoms = sums_by(components.of_atom, np.minimum(pushes, 0.0), components.count + 1)
    return from_atoms + _sum_rows(problem, components, duals * problem.constants - conjugates)


def _proves_conflict(problem: Problem, components: Components, hard_duals: Floats) -> bool:
    """Whether some weighted mean of the hard rows' excesses is too great everywhere in the box (Farkas' lemma)."""
    totals = _sum_rows(problem, components, np.abs(hard_duals))
    return bool(np.any(_lower_bounds(problem, components, hard_duals) > MAX_VIOLATION * totals))


def _sum_rows(problem: Problem, components: Components, values: Floats) -> Floats:
    """Sums by component. Empty rows form one more component, the last."""
    matrix = Matrix.of(problem)
    filled = matrix.lengths > 0
    groups = np.full(problem.row_count, components.count)
    groups[filled] = components.of_atom[matrix.columns[matrix.starts[:-1][filled]]]
    return sums_by(groups, values, components.count + 1)
