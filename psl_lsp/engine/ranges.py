"""The values that atoms take over all exact optima."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.solver import is_small, solve
from psl_lsp.engine.solver.components import connected_components
from psl_lsp.engine.solver.face import Face
from psl_lsp.engine.solver.interior import ACCURACY
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.merging import merge_rows
from psl_lsp.engine.solver.parts import group_components
from psl_lsp.engine.solver.probing import STILL, Verdicts
from psl_lsp.engine.solver.terms import Point
from psl_lsp.progress import Progress, silent

UNDECIDED_WIDTH = 0.01
# Small components are looked at together, in regions of this many rows, or of more if there would be too many.
REGION_ROWS = 5000
MAX_REGIONS = 200
# How many rows of an approximate solution are solved again, exactly: for one atom's range, and for a survey of all.
POLISHED_FOR_A_RANGE = 50_000
POLISHED_FOR_A_SURVEY = 10_000
# The relative error of the forces of an approximate solution.
ROUGH_NOISE = 1e-4
# What a survey of all atoms may spend, in the units of `probing`. Regions share it by their size.
EXACT_EFFORT = 10_000_000_000
ROUGH_EFFORT = 1_000_000_000


class Ranges:
    """Answers questions about one optimal solution. Each looks only at the regions of its atoms, and keeps that work.

    `exact` says that a large problem was solved exactly.
    """

    def __init__(self, problem: Problem, solution: Solution, *, exact: bool = False) -> None:
        self._problem, self._solution = problem, solution
        self._is_exact = exact or is_small(problem)
        self._faces: dict[tuple[int, bool], Face] = {}
        self._surveyed: set[int] = set()

    def of(self, atom: int) -> tuple[float, float]:
        """The least and the greatest value of an atom. Its belief lies between them."""
        if (region := int(self._region_of[atom])) < 0:
            return 0.0, 1.0
        atoms, rows = self._regions[region]
        face = self._face(region, self._is_exact or len(rows) <= POLISHED_FOR_A_RANGE)
        low, high = face.range_of(int(np.searchsorted(atoms, atom)))
        belief = float(self._solution.beliefs[atom])
        return (belief, belief) if high - low < STILL else (min(round(low, 9), belief), max(round(high, 9), belief))

    def undecided(self, progress: Progress = silent) -> Ints:
        """The atoms whose range is shown to be wider than `UNDECIDED_WIDTH`, ascending."""
        self._survey(np.arange(len(self._regions)), progress)
        return np.flatnonzero(self._verdicts.wide)

    def doubtful(self) -> Ints:
        """The atoms, of very large ties, that are shown neither to be undecided nor to be decided."""
        self._survey(np.arange(len(self._regions)), silent)
        return np.flatnonzero(self._verdicts.doubtful)

    def are_decided(self, atoms: Ints) -> Flags:
        """Whether each is neither undecided nor doubtful."""
        regions = self._region_of[atoms]
        self._survey(np.unique(regions[regions >= 0]), silent)
        return ~(self._verdicts.wide[atoms] | self._verdicts.doubtful[atoms])

    def _survey(self, regions: Ints, progress: Progress) -> None:
        sizes = np.array([len(rows) for _, rows in self._regions], np.intp)
        is_polished = np.cumsum(sizes[::-1])[::-1] <= POLISHED_FOR_A_SURVEY
        for region in sorted(set(regions.tolist()) - self._surveyed):
            progress("Finding undecided atoms", len(self._surveyed) / len(sizes))
            atoms, exact = self._regions[region][0], self._is_exact or bool(is_polished[region])
            effort = int((EXACT_EFFORT if exact else ROUGH_EFFORT) * (sizes[region] / sizes.sum()))
            found = self._face(region, exact, progress).wider_than(UNDECIDED_WIDTH, effort, progress)
            self._verdicts.wide[atoms], self._verdicts.doubtful[atoms] = found
            self._surveyed.add(region)

    def _face(self, region: int, exact: bool, progress: Progress = silent) -> Face:
        if (region, exact) not in self._faces:
            atoms, rows = self._regions[region]
            problem = _restricted(self._problem, atoms, rows)
            beliefs, duals = self._solution.beliefs[atoms], self._solution.duals[rows]
            noise = ACCURACY if self._is_exact else ROUGH_NOISE
            if exact and not self._is_exact:
                polished = solve(problem, exact=True, progress=progress)
                if polished.status == "optimal":
                    beliefs, duals, noise = polished.beliefs, polished.duals, ACCURACY
            merging = merge_rows(problem)
            self._faces[region, exact] = Face(merging.terms, Point(beliefs, merging.term_duals(duals)), noise)
        return self._faces[region, exact]

    @cached_property
    def _regions(self) -> list[tuple[Ints, Ints]]:
        """The atoms and the rows of each, those of the largest components first."""
        whole = Matrix.of(self._problem)
        filled = np.flatnonzero(whole.lengths).astype(np.int32)
        matrix = replace(whole, starts=np.append(whole.starts[filled], whole.starts[-1]))
        groups = group_components(matrix, connected_components(matrix), max(REGION_ROWS, len(filled) // MAX_REGIONS))
        return [(atoms, filled[rows]) for atoms, rows in groups]

    @cached_property
    def _region_of(self) -> Ints:
        """-1 for an atom in no row."""
        regions = np.full(self._problem.atom_count, -1, np.int32)
        for region, (atoms, _) in enumerate(self._regions):
            regions[atoms] = region
        return regions

    @cached_property
    def _verdicts(self) -> Verdicts:
        return Verdicts(self._region_of < 0, np.zeros(self._problem.atom_count, np.bool_))


def _restricted(problem: Problem, atoms: Ints, rows: Ints) -> Problem:
    """The rows as a problem over these atoms alone, which are numbered anew."""
    if len(rows) < problem.row_count:
        problem = problem.select(rows)
    numbers = np.empty(problem.atom_count, problem.atoms.dtype)
    numbers[atoms] = np.arange(len(atoms))
    return replace(problem, atom_count=len(atoms), atoms=numbers.take(problem.atoms))
