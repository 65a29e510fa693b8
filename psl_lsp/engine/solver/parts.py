"""Independent parts of a problem, each made of whole components."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine.solver.components import Components
from psl_lsp.engine.solver.matrix import Matrix, maxima_by, sums_by
from psl_lsp.engine.solver.terms import Point, Terms
from psl_lsp.engine.solver.watch import Watch

# The last atoms of a run of rows stay within the first number, while their first atoms advance by the second.
CACHED_ATOMS = 1 << 17
TILE_ATOMS = 1 << 13


@dataclass(frozen=True)
class Part:
    """Terms over atoms that are numbered anew, and the places that both have in the whole."""

    terms: Terms
    components: Components
    atom_places: Ints
    term_places: Ints

    def restrict(self, whole: Point) -> Point:
        return Point(whole.beliefs[self.atom_places], whole.duals[self.term_places])

    def store(self, point: Point, whole: Point) -> None:
        whole.beliefs[self.atom_places], whole.duals[self.term_places] = point.beliefs, point.duals

    def error(self, point: Point) -> float:
        """The worst violation, or the worst gap of a component as a share of its objective and its weights."""
        objectives, gaps, violations = self.measures(point)
        return float(np.maximum(gaps / (objectives + self.terms.typical_weight() / 10), violations).max())

    def measures(self, point: Point) -> tuple[Floats, Floats, Floats]:
        """The objective, the gap and the worst violation of each component."""
        terms, components = self.terms, self.components
        excesses = terms.excesses(point.beliefs)
        of_term = components.of_rows(terms.matrix)
        costs = terms.costs(excesses)
        pushes = terms.matrix.transposed_times(point.duals)
        gaps = sums_by(of_term, costs + terms.conjugates(point.duals) - point.duals * terms.constants, components.count)
        gaps -= sums_by(components.of_atom, np.minimum(pushes, 0.0), components.count)
        # Slight violations can add up along a chain. What they save must not hide a gap.
        violations = np.abs(terms.violations(excesses))
        gaps += sums_by(of_term, 2 * violations * np.abs(point.duals), components.count)
        return sums_by(of_term, costs, components.count), gaps, maxima_by(of_term, violations, components.count)


def part_at(terms: Terms, components: Components, atoms: Ints, places: Ints) -> Part:
    """The part with these ascending atoms, and these terms in this order."""
    if len(places) < len(terms) or np.any(places[1:] < places[:-1]):
        terms = terms.select(places)
    if len(atoms) < terms.matrix.width:
        numbers = np.empty(terms.matrix.width, np.int32)
        numbers[atoms] = np.arange(len(atoms))
        matrix = replace(terms.matrix, width=len(atoms), columns=numbers.take(terms.matrix.columns))
        terms = replace(terms, matrix=matrix)
    return Part(terms, components.select(atoms), atoms, places)


def part_of(terms: Terms, components: Components, chosen: Flags) -> Part:
    """The part that consists of the chosen components."""
    atoms, places = np.flatnonzero(chosen[components.of_atom]), np.flatnonzero(chosen[components.of_rows(terms.matrix)])
    return part_at(terms, components, atoms, places)


def solve_in_parts(
    terms: Terms,
    components: Components,
    groups: Sequence[tuple[Ints, Ints]],
    solve: Callable[[Part], Point],
    watch: Watch,
) -> Point:
    """Solve groups of components side by side. Atoms in none of them get 0."""
    whole = Point(np.zeros(terms.matrix.width), np.zeros(len(terms)))

    def solve_group(group: tuple[Ints, Ints]) -> None:
        if not watch.expired():
            part = part_at(terms, components, *group)
            part.store(solve(part), whole)

    watch.map(solve_group, groups)
    return whole


def group_components(matrix: Matrix, components: Components, size: int) -> list[tuple[Ints, Ints]]:
    """The columns and the rows of groups of components, with about `size` rows each, the largest first.

    A larger component is a group of its own. Columns in no row are in no group.
    """
    of_row = components.of_rows(matrix)
    sizes = np.bincount(of_row, minlength=components.count)
    order = np.argsort(-sizes, kind="stable")
    openings = (np.cumsum(sizes[order]) - sizes[order]) // max(size, 1)
    groups = np.empty(components.count, np.int64)
    groups[order] = np.cumsum(np.diff(openings, prepend=0) > 0)
    count = int(groups.max(initial=-1, where=sizes > 0)) + 1
    groups[sizes == 0] = count
    # numpy sorts small integers in linear time.
    groups = groups.astype(np.min_scalar_type(count))
    return list(zip(_members(groups[components.of_atom], count), _members(groups[of_row], count), strict=True))


def tiled_order(matrix: Matrix) -> Ints:
    """The rows in an order in which a pass over them finds most of their atoms in the processor's cache."""
    if matrix.width <= CACHED_ATOMS:
        return np.arange(matrix.height, dtype=np.int32)
    firsts, lasts = matrix.columns.take(matrix.starts[:-1]), matrix.columns.take(matrix.starts[1:] - 1)
    tiles = lasts // CACHED_ATOMS * (matrix.width // TILE_ATOMS + 1) + firsts // TILE_ATOMS
    return np.argsort(tiles.astype(np.min_scalar_type(tiles.max())), kind="stable").astype(np.int32)


def _members(groups: Ints, count: int) -> list[Ints]:
    """The ascending members of each of the first `count` groups."""
    order = np.argsort(groups, kind="stable").astype(np.int32)
    return np.split(order, np.cumsum(np.bincount(groups, minlength=count)[:count]))[:count]
