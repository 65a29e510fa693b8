"""Finds the most probable beliefs of a problem, the forces behind them, and a bound that proves them right."""

from contextlib import nullcontext

import numpy as np

from psl_lsp.arrays import Floats
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.solver import threads
from psl_lsp.engine.solver.certificate import MAX_VIOLATION, certify, largest_weight
from psl_lsp.engine.solver.components import connected_components
from psl_lsp.engine.solver.exact import solve_exactly
from psl_lsp.engine.solver.feasibility import check_feasibility, loosen
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.merging import Merging, merge_rows
from psl_lsp.engine.solver.parts import Part, join_points, split
from psl_lsp.engine.solver.terms import Point
from psl_lsp.engine.solver.watch import Watch
from psl_lsp.progress import Progress, silent

EXACT_ROWS = 22_000
# Small components are solved together, in parts of about this many terms.
EXACT_PART_TERMS = 2000
ITERATIVE_PART_TERMS = 30_000


def solve(
    problem: Problem,
    *,
    start: Solution | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
    exact: bool = False,
) -> Solution:
    """Minimise the problem's cost. The status says what the beliefs and duals prove, whatever the search did.

    A small problem, or any with `exact`, is solved to 1e-8, and its ties go to the least sum of squares.
    `start` speeds a large one up. It solves a problem with the same atoms, whose rows are these or the first of them
    but may have other weights.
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
    terms = merging.terms
    watch.expired()
    components = connected_components(terms.matrix)
    if exact or problem.row_count <= EXACT_ROWS:
        parts = split(terms, components, EXACT_PART_TERMS)
        points = _solve_exactly(parts, watch)
    else:
        parts = split(terms, components, ITERATIVE_PART_TERMS)
        points = _solve_iteratively(problem, merging, parts, start, watch)
    point = join_points(terms, parts, points)
    del parts, points
    return certify(problem, components, point.beliefs, merging.row_duals(point.duals))


def _solve_exactly(parts: list[Part], watch: Watch) -> list[Point]:
    term_count = sum(len(part.terms) for part in parts)

    def solve_part(part: Part) -> Point:
        point = solve_exactly(part, watch)
        watch.advance(len(part.terms) / term_count)
        return point

    return watch.map(solve_part, parts)


def _solve_iteratively(
    problem: Problem, merging: Merging, parts: list[Part], start: Solution | None, watch: Watch
) -> list[Point]:
    from psl_lsp.engine.solver.iterative import Goal, load_kernels, solve_iteratively

    load_kernels(watch)
    term_count = len(merging.terms)
    # A row's violation is that of its term times its scale, plus the amount by which it was loosened.
    hard = problem.hard[merging.rows]
    rows = merging.rows[hard]
    room = MAX_VIOLATION - np.abs(merging.problem.constants[rows] - problem.constants[rows])
    max_violation = 0.9 * float((room / np.abs(merging.scales[hard])).min(initial=MAX_VIOLATION))
    goal = Goal(largest_weight(problem), max_violation, 1 / max(term_count, 1))
    first = Point(start.beliefs, merging.term_duals(_padded(start.duals, problem.row_count))) if start else None

    def solve_part(part: Part) -> Point:
        dominant = threads.COUNT > 1 and len(part.terms) > max(term_count / 2, ITERATIVE_PART_TERMS)
        with threads.partner() if dominant else nullcontext(threads.in_turn) as both:
            return solve_iteratively(part, part.restrict(first) if first else None, goal, both, watch)

    return watch.map(solve_part, parts)


def _padded(values: Floats, length: int) -> Floats:
    return np.pad(values, (0, length - len(values)))
