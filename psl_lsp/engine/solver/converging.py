"""The iterative method, taken to the last digits. It needs no factorisation, which is dense for a tangled problem."""

from functools import partial

import numpy as np

from psl_lsp.arrays import Floats
from psl_lsp.engine.problem import Problem
from psl_lsp.engine.solver.components import connected_components
from psl_lsp.engine.solver.face import free_moves
from psl_lsp.engine.solver.interior import ACCURACY
from psl_lsp.engine.solver.iterative import Goal, solve_iteratively
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.merging import merge_rows
from psl_lsp.engine.solver.parts import Part
from psl_lsp.engine.solver.polytope import Polytope
from psl_lsp.engine.solver.terms import Point
from psl_lsp.engine.solver.threads import in_turn
from psl_lsp.engine.solver.ties import least_beliefs, least_duals
from psl_lsp.engine.solver.watch import Watch

BELIEF_PRECISION = 1e-11
# In units of a typical weight. The last digits come slowly, and no threshold depends on them.
FORCE_PRECISION = 1e-9
ROUNDING_PER_TERM = 1e-14


def solve_by_iteration(part: Part, watch: Watch) -> Point:
    found = _converge(part, BELIEF_PRECISION, BELIEF_PRECISION, watch)
    if watch.expired():
        return found
    moves = free_moves(part.terms, found, ACCURACY)
    found = Point(least_beliefs(found.beliefs, moves, partial(project, BELIEF_PRECISION, watch)), found.duals)
    least = Point(found.beliefs, least_duals(part.terms, found, partial(project, FORCE_PRECISION, watch)))
    return least if part.error(least) <= ACCURACY else found


def _converge(part: Part, gap: float, violation: float, watch: Watch) -> Point:
    # Where the optimum costs nothing, the gap that is left is the rounding of a sum over all terms.
    rounding = min(ROUNDING_PER_TERM * len(part.terms), ACCURACY / 20)
    goal = Goal(
        relative_gap=gap,
        absolute_gap=max(violation / 10, rounding) * part.terms.typical_weight(),
        max_violation=violation,
        settled=violation / 100,
        spare_steps=100,
        term_share=0.0,
    )
    return solve_iteratively(part, None, goal, in_turn, watch)


def project(precision: float, watch: Watch, region: Polytope, target: Floats, inside: Floats) -> Floats:
    """The nearest point, found as the optimum of a problem over the unit box."""
    reach = np.linalg.norm(inside - target)
    floors, ceilings = np.maximum(region.floors, target - reach), np.minimum(region.ceilings, target + reach)
    span = float((ceilings - floors).max()) or 1.0
    # The rows give way to the point inside, so that rounding cannot leave the region empty.
    levels, offsets = region.matrix.times(inside), region.matrix.times(floors)
    fixed = region.lower == region.upper
    scaled = Polytope(
        np.zeros(len(target)),
        (ceilings - floors) / span,
        region.matrix,
        (np.where(fixed, levels, np.minimum(region.lower, levels)) - offsets) / span,
        (np.where(fixed, levels, np.maximum(region.upper, levels)) - offsets) / span,
    )
    terms = merge_rows(_distance_problem(scaled, (target - floors) / span)).terms
    whole = Part(terms, connected_components(terms.matrix), np.arange(len(target)), np.arange(len(terms)))
    return floors + span * _converge(whole, precision, precision / max(span, 1.0), watch).beliefs


def _distance_problem(region: Polytope, target: Floats) -> Problem:
    """A squared row pulls each variable to the target, and hard rows keep it in the region, whose floors are 0."""
    size, alone = len(target), Matrix.identity(len(target))
    capped, propped = np.flatnonzero(np.isfinite(region.upper)), np.flatnonzero(np.isfinite(region.lower))
    matrix = alone.stacked_on(alone).stacked_on(region.matrix.select(capped))
    matrix = matrix.stacked_on(region.matrix.select(propped).scaled(np.full(len(propped), -1.0)))
    constants = np.concatenate([-target, -region.ceilings, -region.upper[capped], region.lower[propped]])
    pulls = np.arange(matrix.height) < size
    weights = np.where(pulls, 1.0, np.inf)
    return Problem(size, matrix.starts, matrix.columns, matrix.values, constants, weights, pulls, pulls)
