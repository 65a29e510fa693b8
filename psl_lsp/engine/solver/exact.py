"""Solving to the last digits, with ties going to the optimum with the least sum of squares."""

from collections.abc import Sequence

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.solver.components import Components
from psl_lsp.engine.solver.interior import ACCURACY, solve_by_interior_point, solve_by_simplex
from psl_lsp.engine.solver.parts import Part, part_at, solve_in_parts
from psl_lsp.engine.solver.terms import Point, Terms
from psl_lsp.engine.solver.watch import Watch
from psl_lsp.executors import IN_PLACE, Where, executor_for, results_of

# Beyond this size, factorising a component takes far longer than iterating.
FEW_TERMS = 2000
FEW_ATOMS = 200
ATOMS_PER_DEMAND = 2
# A rough figure for the threads of one process, which decides only whether more processes are worth starting.
TERMS_PER_SECOND = 80_000


def solve_components_exactly(
    terms: Terms, components: Components, groups: Sequence[tuple[Ints, Ints]], watch: Watch, where: Where
) -> Point:
    """The groups, of which the first is the largest, are the same wherever they are solved, and so is the result."""

    def solve_here(part: Part) -> Point:
        point = solve_exactly(part, watch)
        watch.advance(len(part.terms) / len(terms))
        return point

    shared_terms = sum(len(places) for _, places in groups[1:])
    with executor_for(where if shared_terms else IN_PLACE, shared_terms / TERMS_PER_SECOND) as executor:
        if executor is IN_PLACE:
            return solve_in_parts(terms, components, groups, solve_here, watch)
        parts = [part_at(terms, components, *group) for group in groups]
        points = results_of(executor, _solve_elsewhere, parts, watch.progress, "Solving")
    whole = Point(np.zeros(terms.matrix.width), np.zeros(len(terms)))
    for part, point in zip(parts, points, strict=True):
        part.store(point, whole)
    return whole


def solve_exactly(part: Part, watch: Watch) -> Point:
    point = None
    if _is_tangled(part):
        from psl_lsp.engine.solver.converging import solve_by_iteration

        point = solve_by_iteration(part, watch)
    elif _is_sparse(part.terms):
        point = solve_by_simplex(part.terms, watch)
    if point and (watch.expired() or part.error(point) <= ACCURACY):
        return point
    return solve_by_interior_point(part, watch)


def _solve_elsewhere(part: Part) -> Point:
    return solve_exactly(part, Watch())


def _is_sparse(terms: Terms) -> bool:
    """Whether few terms ask for any belief. Most atoms then stay at 0, and the simplex method needs few steps."""
    if terms.matrix.width <= FEW_ATOMS or terms.squared.any():
        return False
    demands = (terms.constants != 0) & (terms.weights_at(terms.constants) > 0)
    return ATOMS_PER_DEMAND * int(demands.sum()) < terms.matrix.width


def _is_tangled(part: Part) -> bool:
    """Whether there is a large component and a cycle. Chains and trees factorise cheaply, however large they are."""
    matrix = part.terms.matrix
    has_cycle = len(matrix.values) > matrix.height + matrix.width - part.components.count
    return has_cycle and bool(np.bincount(part.components.of_rows(matrix)).max() > FEW_TERMS)
