"""The values that atoms take over all exact optima."""

from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.solver import is_small
from psl_lsp.engine.solver.components import Components, connected_components
from psl_lsp.engine.solver.exact import solve_exactly
from psl_lsp.engine.solver.face import Face
from psl_lsp.engine.solver.interior import ACCURACY
from psl_lsp.engine.solver.merging import merge_rows
from psl_lsp.engine.solver.parts import part_of
from psl_lsp.engine.solver.terms import Point
from psl_lsp.engine.solver.watch import Watch
from psl_lsp.progress import Progress, silent

UNDECIDED_WIDTH = 0.01
# How many terms of an approximate solution are solved again, exactly, to answer one question.
POLISHED_TERMS = 10_000
# The relative error of the forces of an approximate solution.
ROUGH_NOISE = 1e-4
# Rows of linear programs times the directions tried on them, in the search for undecided atoms.
EXACT_EFFORT = 5_000_000
ROUGH_EFFORT = 100_000


class Ranges:
    """Answers questions about one optimal solution, and keeps the work that they share."""

    def __init__(self, problem: Problem, solution: Solution) -> None:
        merging = merge_rows(problem)
        self._terms = merging.terms
        self._point = Point(solution.beliefs, merging.term_duals(solution.duals))
        self._is_exact = is_small(problem)
        self._polished: dict[int, tuple[Ints, Face]] = {}
        self._undecided: Ints | None = None

    def of(self, atom: int) -> tuple[float, float]:
        """The least and the greatest value of an atom. Its belief lies between them."""
        component = int(self._components.of_atom[atom])
        if self._is_exact or not 0 < self._sizes[component] <= POLISHED_TERMS:
            low, high = self._face.range_of(atom)
        else:
            if component not in self._polished:
                self._polished[component] = self._polish(np.arange(self._components.count) == component)
            atoms, face = self._polished[component]
            low, high = face.range_of(int(np.searchsorted(atoms, atom)))
        belief = float(self._point.beliefs[atom])
        return (belief, belief) if high - low < 1e-7 else (min(round(low, 9), belief), max(round(high, 9), belief))

    def undecided(self, progress: Progress = silent) -> Ints:
        """The atoms whose range is wider than `UNDECIDED_WIDTH`, ascending. For a large problem some may be missing."""
        if self._undecided is None:
            self._undecided = np.flatnonzero(self._wide(progress))
        return self._undecided

    def _wide(self, progress: Progress) -> Flags:
        wide = self._face.wider_than(UNDECIDED_WIDTH, EXACT_EFFORT if self._is_exact else ROUGH_EFFORT, progress)
        if not self._is_exact:
            order = np.argsort(self._sizes, kind="stable")
            smallest = np.zeros(self._components.count, np.bool_)
            smallest[order] = (np.cumsum(self._sizes[order]) <= POLISHED_TERMS) & (self._sizes[order] > 0)
            if smallest.any():
                atoms, face = self._polish(smallest, progress)
                wide[atoms] = face.wider_than(UNDECIDED_WIDTH, EXACT_EFFORT, progress)
        return wide

    @cached_property
    def _components(self) -> Components:
        return connected_components(self._terms.matrix)

    @cached_property
    def _sizes(self) -> Ints:
        return np.bincount(self._components.of_rows(self._terms.matrix), minlength=self._components.count)

    @cached_property
    def _face(self) -> Face:
        return Face(self._terms, self._point, ACCURACY if self._is_exact else ROUGH_NOISE)

    def _polish(self, chosen: Flags, progress: Progress = silent) -> tuple[Ints, Face]:
        part = part_of(self._terms, self._components, chosen)
        return part.atom_places, Face(part.terms, solve_exactly(part, Watch(progress=progress)), ACCURACY)
