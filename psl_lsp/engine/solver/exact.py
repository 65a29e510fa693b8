"""Small problems, solved to the last digits: an optimum, then the least of all optima, then the least duals."""

import numpy as np

from psl_lsp.arrays import Floats
from psl_lsp.engine.solver.matrix import sums_by
from psl_lsp.engine.solver.parts import Part, join_points, split
from psl_lsp.engine.solver.polytope import Polytope, narrow
from psl_lsp.engine.solver.quadratic import Program, interior_point, nearest_point, polish
from psl_lsp.engine.solver.terms import Point, Terms
from psl_lsp.engine.solver.watch import Watch

ACCURACY = 1e-8
# A polished excess or belief that is this close to a kink or a bound lies on it.
NOISE = 1e-9


def solve_exactly(part: Part, watch: Watch) -> Point:
    terms = part.terms
    if watch.expired():
        return Point(np.zeros(terms.matrix.width), np.zeros(len(terms)))
    unit = terms.typical_weight()
    rough, polished = _optimum(terms, unit, watch)
    if watch.expired():
        return rough
    beliefs = _tidy(_least_beliefs(terms, polished, watch))
    best = Point(beliefs, _tidy(unit * _least_duals(terms, beliefs, unit, watch)))
    if _error(part, best) <= ACCURACY:
        return best
    if part.components.count > 1 and not watch.expired():
        # One awkward component must not spoil the others.
        halves = split(terms, part.components, len(terms) // 2)
        return join_points(terms, halves, [solve_exactly(half, watch) for half in halves])
    candidates = [best, Point(beliefs, rough.duals), Point(polished, rough.duals), rough]
    return min(candidates, key=lambda point: max(_error(part, point), ACCURACY))


def _optimum(terms: Terms, unit: float, watch: Watch) -> tuple[Point, Floats]:
    """An interior-point optimum, and its beliefs after polishing.

    Each side of a term that needs it gets a row, and each soft row a variable for its distance. A linear term is a
    hinge towards its heavier side plus a plain slope. A term with equal squared or hard sides is one equation.
    """
    atom_count = terms.matrix.width
    heavier, lighter = np.maximum(terms.above, terms.below), np.minimum(terms.above, terms.below)
    signs = np.where(terms.above >= terms.below, 1.0, -1.0)
    even = (heavier == lighter) & (terms.squared | np.isinf(lighter))
    slopes = np.where(terms.squared | even, 0.0, lighter)
    second = np.flatnonzero(terms.squared & ~even & (lighter > 0))

    term_of = np.concatenate([np.arange(len(terms)), second])
    row_signs = np.concatenate([signs, -signs[second]])
    weights = np.concatenate([heavier + slopes, lighter[second]])
    soft = np.flatnonzero(np.isfinite(weights))
    weights, squared = weights[soft] / unit, terms.squared[term_of[soft]]
    rows, limits = terms.matrix.select(term_of).scaled(row_signs), -terms.constants[term_of] * row_signs
    region = Polytope(
        floors=np.concatenate([np.zeros(atom_count), np.where(squared, -np.inf, 0.0)]),
        ceilings=np.concatenate([np.ones(atom_count), np.full(len(soft), np.inf)]),
        matrix=rows.with_slacks(soft, np.arange(len(soft))),
        lower=np.where(even[term_of], limits, -np.inf),
        upper=limits,
    )
    program = Program(
        curvatures=np.concatenate([np.zeros(atom_count), np.where(squared, 2 * weights, 0.0)]),
        costs=np.concatenate([terms.matrix.transposed_times(-signs * slopes / unit), np.where(squared, 0.0, weights)]),
        region=region,
    )
    answer = interior_point(program, watch)
    duals = sums_by(term_of, answer.row_forces * row_signs * unit, len(terms)) - signs * slopes
    rough = Point(np.clip(answer.values[:atom_count], 0.0, 1.0), np.clip(duals, *terms.dual_limits()))
    return rough, polish(program, answer, watch)[:atom_count]


def _least_beliefs(terms: Terms, beliefs: Floats, watch: Watch) -> Floats:
    """The optimum with the least sum of squares, given one in the middle of all optima."""
    movable, moves = narrow(_moves_from_middle(terms, beliefs), NOISE)
    least = beliefs.copy()
    least[movable] += nearest_point(moves, -beliefs[movable], watch)
    return np.clip(least, 0.0, 1.0)


def _moves_from_middle(terms: Terms, beliefs: Floats) -> Polytope:
    """The changes that lead from an optimum in the middle of all optima to the others.

    What lies on a kink or a bound there does so in every optimum, and the rest stays on its side. The linear cost is
    the same all over that set, as it is least in its middle.
    """
    excesses = terms.excesses(beliefs)
    fixed = (np.abs(excesses) <= NOISE) | (terms.squared & (terms.weights_at(excesses) > 0))
    inside = (beliefs > NOISE) & (beliefs < 1 - NOISE)
    return Polytope(
        floors=np.where(inside, -beliefs, 0.0),
        ceilings=np.where(inside, 1 - beliefs, 0.0),
        matrix=terms.matrix,
        lower=np.select([fixed, excesses > 0], [0.0, -excesses], -np.inf),
        upper=np.select([fixed, excesses < 0], [0.0, -excesses], np.inf),
    )


def _least_duals(terms: Terms, beliefs: Floats, unit: float, watch: Watch) -> Floats:
    """The least forces that hold these beliefs in place, in units of weight. Only a term on a kink has a choice."""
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
    balance = balance.select(np.flatnonzero(balance.matrix.lengths))
    duals[on_kink] = nearest_point(balance, np.zeros(len(on_kink)), watch)
    return duals


def _tidy(values: Floats) -> Floats:
    """Round what differs from a short decimal only by the error of arithmetic."""
    short = values.round(8)
    return np.where(np.abs(values - short) < 1e-12, short, values) + 0.0


def _error(part: Part, point: Point) -> float:
    """The worst violation, or the worst gap of a component as a share of its objective and its weights."""
    terms, components = part.terms, part.components
    excesses = terms.excesses(point.beliefs)
    of_term = components.of_rows(terms.matrix)
    costs = terms.costs(excesses)
    pushes = terms.matrix.transposed_times(point.duals)
    gaps = sums_by(of_term, costs + terms.conjugates(point.duals) - point.duals * terms.constants, components.count)
    gaps -= sums_by(components.of_atom, np.minimum(pushes, 0.0), components.count)
    sizes = sums_by(of_term, costs, components.count) + terms.typical_weight() / 10
    return max(float(np.max(gaps / sizes)), float(np.abs(terms.violations(excesses)).max()))
