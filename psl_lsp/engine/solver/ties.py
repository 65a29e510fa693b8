"""Choosing among equally good results: the beliefs, and then the forces, with the least sum of squares."""

from collections.abc import Callable

import numpy as np

from psl_lsp.arrays import Floats
from psl_lsp.engine.solver.polytope import Polytope, narrow
from psl_lsp.engine.solver.terms import Point, Terms

# An excess or belief of an exact optimum that is this close to a kink or a bound lies on it.
NOISE = 1e-9

Projection = Callable[[Polytope, Floats, Floats], Floats]
"""Gives the point of a polytope that is nearest to a target. The third argument is some point of the polytope."""


def least_beliefs(optimum: Floats, free_moves: Polytope, project: Projection) -> Floats:
    """The optimum with the least sum of squares, given one and the moves that lead to the others."""
    movable, moves = narrow(free_moves, NOISE)
    least = optimum.copy()
    least[movable] += _nearest(moves, -optimum[movable], np.zeros(len(movable)), project)
    return _tidy(np.clip(least, 0.0, 1.0))


def least_duals(terms: Terms, optimum: Point, project: Projection) -> Floats:
    """The least forces that hold the beliefs in place. Only a term on a kink has a choice."""
    beliefs, unit = optimum.beliefs, terms.typical_weight()
    excesses = terms.excesses(beliefs)
    on_kink = np.flatnonzero(~terms.squared & (np.abs(excesses) <= NOISE))
    duals = terms.slopes(excesses) / unit
    duals[on_kink] = 0.0
    pushes = terms.matrix.transposed_times(duals)
    balance = Polytope(
        floors=-terms.below[on_kink] / unit,
        ceilings=terms.above[on_kink] / unit,
        matrix=terms.matrix.select(on_kink).transposed(),
        lower=np.where(beliefs < 1 - NOISE, -pushes, -np.inf),
        upper=np.where(beliefs > NOISE, -pushes, np.inf),
    )
    balance = balance.select(np.flatnonzero((balance.matrix.lengths > 0) & balance.can_bind()))
    duals[on_kink] = _nearest(balance, np.zeros(len(on_kink)), optimum.duals[on_kink] / unit, project)
    return unit * _tidy(duals)


def _nearest(region: Polytope, target: Floats, inside: Floats, project: Projection) -> Floats:
    return project(region, target, inside) if region.matrix.height else np.clip(target, region.floors, region.ceilings)


def _tidy(values: Floats) -> Floats:
    """Round what differs from a short decimal only by the error of arithmetic."""
    short = values.round(5)
    return np.where(np.abs(values - short) < 1e-10, short, values) + 0.0
