"""Finds the most probable beliefs of a problem, the forces behind them, and a bound that proves them right."""

import numpy as np

from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.solver.certificate import certify
from psl_lsp.engine.solver.components import connected_components
from psl_lsp.engine.solver.exact import solve_exactly
from psl_lsp.engine.solver.feasibility import check_feasibility, loosen
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.merging import merge_rows
from psl_lsp.engine.solver.parts import Part, join_points, split
from psl_lsp.engine.solver.terms import Point
from psl_lsp.engine.solver.watch import Watch
from psl_lsp.progress import Progress, silent

EXACT_PART_TERMS = 2000


def solve(
    problem: Problem,
    *,
    start: Solution | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
    exact: bool = False,
) -> Solution:
    """Minimise the problem's cost. The status says what the beliefs and duals prove, whatever the search did."""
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
    components = connected_components(terms.matrix)
    parts = split(terms, components, EXACT_PART_TERMS)

    def solve_part(part: Part) -> Point:
        point = solve_exactly(part, watch)
        watch.advance(len(part.terms) / len(terms))
        return point

    point = join_points(terms, parts, watch.map(solve_part, parts))
    return certify(problem, components, point.beliefs, merging.row_duals(point.duals))
