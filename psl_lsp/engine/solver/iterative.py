"""Large problems, solved in rounds of a primal-dual method until each component is certified."""

import math
import threading
from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Flags, Floats
from psl_lsp.engine.solver import kernels
from psl_lsp.engine.solver.interior import ACCURACY, estimate_by_interior_point, solve_by_interior_point
from psl_lsp.engine.solver.layout import Tally
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.native import Library
from psl_lsp.engine.solver.parts import Part, part_of
from psl_lsp.engine.solver.search import Search
from psl_lsp.engine.solver.terms import Point
from psl_lsp.engine.solver.threads import Pairing
from psl_lsp.engine.solver.watch import Watch

SHORTEST_ROUND = 16
# A round takes this share of all steps before it.
ROUND_GROWTH = 0.12
MAX_STEPS = 200_000
# A step carries a force across one term, so long chains need many, but they factorise cheaply. After this many steps,
# and each time that number doubles, the open components are factorised if that costs no more than the steps so far.
PATIENCE = 1000
# Coefficients times steps that take as long as loading the library that estimates that cost.
LEAST_PATIENT_WORK = 30_000_000

_loading = threading.Lock()
_libraries: list[Library] = []


@dataclass(frozen=True)
class Goal:
    """When a component is done."""

    # The gap may be this share of the objective, plus the absolute gap.
    relative_gap: float
    absolute_gap: float
    max_violation: float
    # The gap says little about an atom under weak forces. So a certified component goes on until no belief moves
    # further than `settled` in a round, for at most a share of its steps so far plus some spare ones.
    settled: float
    settling_share: float
    spare_steps: int
    # The part of the whole problem's progress that one term stands for.
    term_share: float

    def errors(self, objectives: Floats, gaps: Floats) -> Floats:
        return gaps / (self.relative_gap * np.abs(objectives) + self.absolute_gap)

    def is_met(self, objectives: Floats, gaps: Floats, violations: Floats) -> Flags:
        return (self.errors(objectives, gaps) <= 1) & (violations <= self.max_violation)


def load_kernels(watch: Watch) -> Library:
    with _loading:
        if not _libraries:
            _libraries.append(Library(kernels, watch.expired))
    return _libraries[0]


def solve_iteratively(part: Part, start: Point | None, goal: Goal, both: Pairing, watch: Watch) -> Point:
    search = Search(part, start, load_kernels(watch), both)
    is_open = np.ones(part.components.count, np.bool_)
    last_steps = np.full(part.components.count, np.inf)
    steps, reported = 0, 0.0
    patience = max(PATIENCE, LEAST_PATIENT_WORK // max(len(part.terms.matrix.values), 1))
    while True:
        tally = search.survey()
        certified = goal.is_met(tally.objectives, tally.gaps, tally.violations)
        settling = certified | _is_stuck(tally, goal)
        last_steps[settling & np.isinf(last_steps)] = steps * (1 + goal.settling_share) + goal.spare_steps
        finished = is_open & ((certified & (tally.movements <= goal.settled)) | (settling & (steps >= last_steps)))
        if finished.any():
            is_open &= ~finished
            search.keep_open(is_open)
        # The gap starts out about as large as the objective.
        error = goal.errors(tally.objectives, tally.gaps).max(initial=1.0, where=is_open)
        done = max(1 + math.log(error) / math.log(goal.relative_gap), reported)
        watch.advance((done - reported) * len(part.terms) * goal.term_share)
        reported = done
        if not is_open.any() or steps >= MAX_STEPS or watch.expired():
            return search.point()
        if steps >= patience and np.isinf(last_steps).any():
            patience *= 2
            rest = part_of(part.terms, part.components, is_open)
            if _factorisation_work(rest.terms.matrix) <= steps * len(rest.terms.matrix.values):
                patience = MAX_STEPS
                if factorised := _factorise(rest, goal, watch):
                    point = search.point()
                    rest.store(factorised, point)
                    return point
        length = max(SHORTEST_ROUND, int(steps * ROUND_GROWTH))
        search.run_round(length, watch)
        steps += length


def _is_stuck(tally: Tally, goal: Goal) -> Flags:
    """Close to the optimum and moved by rounding alone. Many more steps would only add noise."""
    is_close = (tally.gaps <= 1e-6 * tally.objectives) & (tally.violations <= goal.max_violation)
    return is_close & (tally.movements <= 1e-12)


def _factorise(part: Part, goal: Goal, watch: Watch) -> Point | None:
    """The interior-point method's result, if it is good enough."""
    if goal.relative_gap > ACCURACY:
        point = estimate_by_interior_point(part.terms, 1e-9, watch)
        if goal.is_met(*part.measures(point)).all():
            return point
    point = solve_by_interior_point(part, watch)
    return point if part.error(point) <= ACCURACY or goal.is_met(*part.measures(point)).all() else None


def _factorisation_work(matrix: Matrix) -> float:
    """A bound on the cost of factorising, in steps over one coefficient, from a narrow band ordering."""
    from scipy import sparse
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    rows = sparse.csr_array((matrix.values, matrix.columns, matrix.starts), (matrix.height, matrix.width))
    order = reverse_cuthill_mckee(sparse.block_array([[None, rows.T], [rows, None]], format="csr"), symmetric_mode=True)
    # Terms go first. Then an atom is in the front from the turn of its first neighbour until its own.
    turns = np.empty(matrix.width, np.int64)
    turns[order[order < matrix.width]] = np.arange(matrix.width)
    entered = np.full(matrix.width, matrix.width)
    first_turns = np.minimum.reduceat(turns[matrix.columns], matrix.starts[:-1])
    np.minimum.at(entered, matrix.columns, first_turns[matrix.entry_rows])
    fronts = np.cumsum(np.bincount(entered, minlength=matrix.width) - 1)
    return float(np.sum(fronts.astype(np.float64) ** 2))
