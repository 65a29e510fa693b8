"""Independent parts of a problem, each made of whole components."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.engine.solver.components import Components
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.terms import Point, Terms


@dataclass(frozen=True)
class Part:
    """Terms over atoms that are numbered anew, and the places that both have in the whole."""

    terms: Terms
    components: Components
    atom_places: Ints
    term_places: Ints

    def restrict(self, whole: Point) -> Point:
        return Point(whole.beliefs[self.atom_places], whole.duals[self.term_places])


def split(terms: Terms, components: Components, size: int) -> list[Part]:
    groups = group_components(terms.matrix, components, size)
    numbers = np.zeros(terms.matrix.width, np.int32)
    return [_part(terms, components, atoms, places, numbers) for atoms, places in groups]


def part_of(terms: Terms, components: Components, chosen: Flags) -> Part:
    """The part that consists of the chosen components."""
    atoms, places = np.flatnonzero(chosen[components.of_atom]), np.flatnonzero(chosen[components.of_rows(terms.matrix)])
    return _part(terms, components, atoms, places, np.zeros(terms.matrix.width, np.int32))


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


def join_points(terms: Terms, parts: Sequence[Part], points: Sequence[Point]) -> Point:
    whole = Point(np.zeros(terms.matrix.width), np.zeros(len(terms)))
    for part, point in zip(parts, points, strict=True):
        whole.beliefs[part.atom_places], whole.duals[part.term_places] = point.beliefs, point.duals
    return whole


def _part(terms: Terms, components: Components, atoms: Ints, places: Ints, numbers: Ints) -> Part:
    """`numbers` is scratch space, with room for every atom."""
    if len(places) < len(terms):
        terms = terms.select(places)
    if len(atoms) < terms.matrix.width:
        numbers[atoms] = np.arange(len(atoms))
        terms = replace(
            terms, matrix=replace(terms.matrix, width=len(atoms), columns=numbers.take(terms.matrix.columns))
        )
    return Part(terms, components.select(atoms), atoms, places)


def _members(groups: Ints, count: int) -> list[Ints]:
    """The ascending members of each of the first `count` groups."""
    order = np.argsort(groups, kind="stable").astype(np.int32)
    return np.split(order, np.cumsum(np.bincount(groups, minlength=count)[:count]))[:count]
