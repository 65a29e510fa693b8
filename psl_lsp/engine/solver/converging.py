"""The iterative method, taken to the last digits. It needs no factorisation, which is dense for a tangled problem."""

from functools import partial
from typing import NamedTuple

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


class Precision(NamedTuple):
    """The gap and the violation that must be reached, and the stillness that is then sought for as many steps again."""

    required: float
    settled: float


# Where weights lie far apart, rounding allows little more than what is required here.
BELIEFS = Precision(ACCURACY / 10, settled=1e-13)
# The last digits of forces come slowly, and no threshold depends on them.
FORCES = Precision(ACCURACY / 10, settled=1e-5)


def solve_by_iteration(part: Part, watch: Watch) -> Point:
    found = _converge(part, BELIEFS, 1.0, watch)
    if watch.expired():
        return found
    moves = free_moves(part.terms, found, ACCURACY)
    moved = Point(least_beliefs(found.beliefs, moves, partial(project, BELIEFS, watch)), found.duals)
    if watch.expired():
        # A projection that is cut short may have left the optimum.
        return found
    least = Point(moved.beliefs, least_duals(part.terms, moved, partial(project, FORCES, watch)))
    return least if part.error(least) <= ACCURACY else moved


def _converge(part: Part, precision: Precision, unit: float, watch: Watch) -> Point:
    """The caller's values are `unit` times the beliefs."""
    goal = Goal(
        relative_gap=precision.required,
        absolute_gap=precision.required / 10 * part.terms.typical_weight(),
        max_violation=precision.required / unit,
        settled=precision.settled / unit,
        settling_share=1.0,
        spare_steps=200,
        term_share=0.0,
    )
    return solve_iteratively(part, None, goal, in_turn, watch)


def project(precision: Precision, watch: Watch, region: Polytope, target: Floats, inside: Floats) -> Floats:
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
    return floors + span * _converge(whole, precision, max(span, 1.0), watch).beliefs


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
