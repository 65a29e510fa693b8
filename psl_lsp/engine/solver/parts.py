"""Independent parts of a problem, each made of whole components."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.solver.components import Components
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
    """Parts of about `size` terms, the largest first. A larger component is a part of its own.

    Atoms in no term are in no part.
    """
    of_term = components.of_rows(terms.matrix)
    sizes = np.bincount(of_term, minlength=components.count)
    order = np.argsort(-sizes, kind="stable")
    openings = (np.cumsum(sizes[order]) - sizes[order]) // max(size, 1)
    numbers = np.empty(components.count, np.int64)
    numbers[order] = np.cumsum(np.diff(openings, prepend=0) > 0)
    count = int(numbers.max(initial=-1, where=sizes > 0)) + 1
    numbers[sizes == 0] = count
    numbers = numbers.astype(np.min_scalar_type(count))
    atom_groups, term_groups = _members(numbers[components.of_atom], count), _members(numbers[of_term], count)

    local_atoms = np.zeros(terms.matrix.width, np.int32)
    parts = []
    for atoms, places in zip(atom_groups, term_groups, strict=True):
        local_atoms[atoms] = np.arange(len(atoms))
        chosen = terms if len(places) == len(terms) else terms.select(places)
        if len(atoms) < terms.matrix.width:
            matrix = replace(chosen.matrix, width=len(atoms), columns=local_atoms.take(chosen.matrix.columns))
            chosen = replace(chosen, matrix=matrix)
        parts.append(Part(chosen, components.select(atoms), atoms, places))
    return parts


def join_points(terms: Terms, parts: Sequence[Part], points: Sequence[Point]) -> Point:
    whole = Point(np.zeros(terms.matrix.width), np.zeros(len(terms)))
    for part, point in zip(parts, points, strict=True):
        whole.beliefs[part.atom_places], whole.duals[part.term_places] = point.beliefs, point.duals
    return whole


def _members(groups: Ints, count: int) -> list[Ints]:
    """The ascending members of each of the first `count` groups."""
    order = np.argsort(groups, kind="stable").astype(np.int32)
    return np.split(order, np.cumsum(np.bincount(groups, minlength=count)[:count]))[:count]
