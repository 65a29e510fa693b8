"""Large problems, solved in rounds of a primal-dual method until each component is certified."""

import math
from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Flags
from psl_lsp.engine.solver import kernels
from psl_lsp.engine.solver.certificate import allowed_gaps
from psl_lsp.engine.solver.exact import solve_exactly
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
# The gap says little about an atom under weak forces. So a certified component goes on, for at most this share of
# its steps so far, until no belief moves further than `SETTLED` in a round.
SETTLING_SHARE = 0.5
SETTLED = 1e-3
# When to first ask whether the components that are still open could be factorised instead.
PATIENCE = 1000

_libraries: list[Library] = []


@dataclass(frozen=True)
class Goal:
    """What the certificate of the whole problem will ask of a part."""

    largest_weight: float
    max_violation: float
    # The part of the whole problem's progress that one term stands for.
    term_share: float


def load_kernels(watch: Watch) -> Library:
    if not _libraries:
        _libraries.append(Library(kernels, watch.expired))
    return _libraries[0]


def solve_iteratively(part: Part, start: Point | None, goal: Goal, both: Pairing, watch: Watch) -> Point:
    search = Search(part, start, load_kernels(watch), both)
    is_open = np.ones(part.components.count, np.bool_)
    last_steps = np.full(part.components.count, np.inf)
    steps, patience, reported = 0, PATIENCE, 0.0
    while True:
        tally = search.survey()
        errors = tally.gaps / (0.9 * allowed_gaps(np.abs(tally.objectives), goal.largest_weight) + 1e-300)
        certified = (errors <= 1) & (tally.violations <= goal.max_violation)
        last_steps[certified & np.isinf(last_steps)] = steps * (1 + SETTLING_SHARE)
        finished = is_open & certified & ((tally.movements <= SETTLED) | (steps >= last_steps))
        if finished.any():
            is_open &= ~finished
            search.keep_open(is_open)
        # The gap starts out about as large as the objective, which is 10**4 times too large.
        done = max(1 - math.log10(errors.max(initial=1.0, where=is_open)) / 4, reported)
        watch.advance((done - reported) * len(part.terms) * goal.term_share)
        reported = done
        if not is_open.any() or steps >= MAX_STEPS or watch.expired():
            return search.point()
        if steps >= patience:
            patience *= 2
            if point := _finish_exactly(part, search, is_open, steps, watch):
                return point
        length = max(SHORTEST_ROUND, int(steps * ROUND_GROWTH))
        search.run_round(length, watch)
        steps += length


def _finish_exactly(part: Part, search: Search, is_open: Flags, steps: int, watch: Watch) -> Point | None:
    """Hand the open components to the exact method, if that costs about as much as the steps so far.

    A step carries a force across one term, so long chains need many. Those are the problems that factorise cheaply.
    """
    rest = part_of(part.terms, part.components, is_open)
    if _factorisation_work(rest.terms.matrix) > steps * len(rest.terms.matrix.values):
        return None
    exact = solve_exactly(rest, watch)
    if watch.expired():
        return None
    point = search.point()
    point.beliefs[rest.atom_places], point.duals[rest.term_places] = exact.beliefs, exact.duals
    return point


def _factorisation_work(matrix: Matrix) -> float:
    """A bound on what the exact method's fill-in costs, in steps over one coefficient, from a narrow band ordering."""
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
