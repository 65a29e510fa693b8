"""The interior-point method on terms: an optimum, then the least of all optima, then the least duals."""

from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.engine.solver.face import free_moves
from psl_lsp.engine.solver.matrix import sums_by
from psl_lsp.engine.solver.parts import Part, group_components, solve_in_parts
from psl_lsp.engine.solver.polytope import Polytope
from psl_lsp.engine.solver.quadratic import Answer, Program, interior_point, nearest_point, polish
from psl_lsp.engine.solver.terms import Point, Terms
from psl_lsp.engine.solver.ties import NOISE, least_beliefs, least_duals
from psl_lsp.engine.solver.watch import Watch

ACCURACY = 1e-8


def solve_by_interior_point(part: Part, watch: Watch) -> Point:
    terms, form = part.terms, _pose(part.terms)
    answer = interior_point(form.program, watch)
    rough = form.point(answer)
    if watch.expired():
        return rough
    polished = polish(form.program, answer, watch)[: terms.matrix.width]
    best = _least(terms, Point(polished, rough.duals), _moves_from_middle(terms, polished), watch)
    if part.error(best) <= ACCURACY:
        return best
    if part.components.count > 1 and not watch.expired():
        # One awkward component must not spoil the others.
        halves = group_components(terms.matrix, part.components, len(terms) // 2)
        return solve_in_parts(terms, part.components, halves, lambda half: solve_by_interior_point(half, watch), watch)
    candidates = [Point(best.beliefs, rough.duals), Point(polished, rough.duals), rough, best]
    return min(candidates, key=lambda point: max(part.error(point), ACCURACY))


def solve_by_simplex(terms: Terms, watch: Watch) -> Point | None:
    """The same point for linear terms, by way of a vertex. None if time ran out."""
    from psl_lsp.engine.solver.linear import LinearProgram

    form = _pose(terms)
    program = LinearProgram(form.program.region, watch)
    if (values := program.minimise(form.program.costs)) is None:
        return None
    vertex = form.point(Answer(values, program.row_forces(), np.empty(0)))
    return _least(terms, vertex, free_moves(terms, vertex, ACCURACY), watch)


def estimate_by_interior_point(terms: Terms, tolerance: float, watch: Watch) -> Point:
    """Any near optimum, in a fraction of the time."""
    form = _pose(terms)
    return form.point(interior_point(form.program, watch, tolerance))


def _least(terms: Terms, optimum: Point, moves: Polytope, watch: Watch) -> Point:
    def project(region: Polytope, target: Floats, _inside: Floats) -> Floats:
        return nearest_point(region, target, watch)

    beliefs = least_beliefs(optimum.beliefs, moves, project)
    return Point(beliefs, least_duals(terms, Point(beliefs, optimum.duals), project))


@dataclass(frozen=True)
class _Form:
    """Terms as a program, with weights in units of `unit`. Row `i` is `signs[i]` times the term `term_of[i]`."""

    terms: Terms
    program: Program
    unit: float
    term_of: Ints
    signs: Floats
    base_duals: Floats

    def point(self, answer: Answer) -> Point:
        duals = self.base_duals + sums_by(self.term_of, answer.row_forces * self.signs * self.unit, len(self.terms))
        beliefs = answer.values[: self.terms.matrix.width]
        return Point(np.clip(beliefs, 0.0, 1.0), np.clip(duals, *self.terms.dual_limits()))


def _pose(terms: Terms) -> _Form:
    """Each side of a term that needs it gets a row, and each soft row a variable for its distance.

    A linear term is a hinge towards its heavier side plus a plain slope. A term with equal squared or hard sides is
    one equation.
    """
    unit = terms.typical_weight()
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
    return _Form(terms, program, unit, term_of, row_signs, -signs * slopes)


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
