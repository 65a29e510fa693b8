"""Finds the most probable beliefs of a problem, the forces behind them, and a bound that proves them right."""

from contextlib import nullcontext

import numpy as np

from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.solver import threads
from psl_lsp.engine.solver.certificate import GAP_PER_WEIGHT, RELATIVE_GAP, certify, largest_weight
from psl_lsp.engine.solver.components import Components, connected_components
from psl_lsp.engine.solver.exact import solve_components_exactly
from psl_lsp.engine.solver.feasibility import check_feasibility, loosen
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.merging import Merging, merge_rows
from psl_lsp.engine.solver.parts import group_components, solve_in_parts, tiled_order
from psl_lsp.engine.solver.terms import Point
from psl_lsp.engine.solver.watch import Watch
from psl_lsp.executors import IN_PLACE, Where
from psl_lsp.progress import Progress, silent

EXACT_ROWS = 22_000
# Small components are solved together, in parts of about this many terms.
EXACT_PART_TERMS = 2000
ITERATIVE_PART_TERMS = 30_000
SETTLED = 1e-4
SETTLING_SHARE = 0.3
# Coefficients times steps, about a tenth of a second, that any problem may spend on letting its beliefs settle.
SPARE_WORK = 30_000_000
# The iterative method aims a little within what the certificate asks.
MARGIN = 0.9


def solve(
    problem: Problem,
    *,
    start: Solution | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
    exact: bool = False,
    rough: bool = False,
    executor: Where = IN_PLACE,
) -> Solution:
    """Minimise the problem's cost. The status says what the beliefs and duals prove, whatever the search did.

    A small problem, or any with `exact`, is solved to 1e-8, and its ties go to the least sum of squares.
    `start` speeds a large one up. It solves a problem with the same atoms, whose rows are these or the first of them
    but may have other weights. With `rough`, a small problem is treated like a large one, and no beliefs get extra time
    to settle. An exact solve without a time limit may send its independent parts to the `executor`.
    """
    watch = Watch(time_limit, progress)
    watch.expired()
    hard_rows = np.flatnonzero(problem.hard)
    constraints = problem.select(hard_rows)
    [verdict] = watch.map(lambda rows: check_feasibility(rows, np.zeros(problem.atom_count), watch), [constraints])
    if verdict.conflicts:
        duals = np.zeros(problem.row_count)
        for rows, multipliers in verdict.conflicts:
            np.add.at(duals, hard_rows[rows], multipliers)
        return certify(problem, connected_components(Matrix.of(constraints)), verdict.beliefs, duals)

    merging = merge_rows(loosen(problem, hard_rows, verdict.beliefs))
    watch.expired()
    components = connected_components(merging.terms.matrix)
    if exact or (is_small(problem) and not rough):
        groups = group_components(merging.terms.matrix, components, EXACT_PART_TERMS)
        where = executor if time_limit is None else IN_PLACE
        point = solve_components_exactly(merging.terms, components, groups, watch, where)
        solution = certify(problem, components, point.beliefs, merging.row_duals(point.duals))
        # An interior point fails where constraints clash in their last digits. Iterating does not mind.
        if solution.status == "optimal" or watch.expired():
            return solution
        start = None
    point = _solve_iteratively(problem, merging, components, start, 0 if rough else SPARE_WORK, watch)
    duals = merging.row_duals(point.duals)
    del merging
    return certify(problem, components, point.beliefs, duals)


def is_small(problem: Problem) -> bool:
    """Whether `solve` solves the problem exactly without being asked to."""
    return problem.row_count <= EXACT_ROWS


def _solve_iteratively(
    problem: Problem, merging: Merging, components: Components, start: Solution | None, spare_work: int, watch: Watch
) -> Point:
    from psl_lsp.engine.solver.iterative import Goal, load_kernels, solve_iteratively

    load_kernels(watch)
    terms, first = merging.terms, None
    if start:
        first = Point(start.beliefs, merging.term_duals(np.pad(start.duals, (0, problem.row_count - len(start.duals)))))
    goal = Goal(
        relative_gap=MARGIN * RELATIVE_GAP,
        absolute_gap=MARGIN * GAP_PER_WEIGHT * (largest_weight(problem) or 1.0),
        max_violation=MARGIN * _allowed_violation(problem, merging),
        settled=SETTLED,
        settling_share=SETTLING_SHARE,
        spare_steps=spare_work // (len(terms.matrix.values) + 10_000),
        term_share=1 / max(len(terms), 1),
    )
    groups = group_components(terms.matrix, components, ITERATIVE_PART_TERMS)
    # Where one component outweighs all others, the threads share each step instead of taking a part each.
    dominated = bool(groups) and len(groups[0][1]) > len(terms) * 0.7
    if dominated:
        groups = [(np.arange(problem.atom_count), tiled_order(terms.matrix))]
    with threads.partner() if dominated and threads.COUNT > 1 else nullcontext(threads.in_turn) as both:
        return solve_in_parts(
            terms,
            components,
            groups,
            lambda part: solve_iteratively(part, part.restrict(first) if first else None, goal, both, watch),
            watch,
        )


def _allowed_violation(problem: Problem, merging: Merging) -> float:
    """A row's violation is that of its term times its scale, plus the amount by which it was loosened."""
    hard = np.flatnonzero(problem.hard.take(merging.rows))
    rows = merging.rows[hard]
    room = MAX_VIOLATION - np.abs(merging.problem.constants[rows] - problem.constants[rows])
    return float((room / np.abs(merging.scales[hard])).min(initial=MAX_VIOLATION))
