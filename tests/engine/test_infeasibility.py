import numpy as np
import pytest

from psl_lsp.engine.infeasibility import minimal_conflicts
from psl_lsp.engine.solver import solve
from tests.engine.problems import HARD, can_hold, problem_of, random_problem, row


def conflicts_of(problem, **options):
    return [conflict.tolist() for conflict in minimal_conflicts(problem, **options)]


def test_conflict_leaves_out_the_rows_that_play_no_part():
    problem = problem_of(
        3,
        row({0: 1, 1: 1}, -1, HARD, equality=True),
        row({1: 1, 2: -1}, 0, HARD),
        row({0: -1}, 0.8, HARD),
        row({0: 1}, 0, 100),
        row({1: -1}, 0.5, HARD),
    )
    assert conflicts_of(problem) == [[0, 2, 4]]


def test_row_that_cannot_hold_is_a_conflict_alone():
    problem = problem_of(2, row({0: -1, 1: -1}, 2.5, HARD), row({}, -0.1, HARD, equality=True), row({}, -1, HARD))
    assert conflicts_of(problem) == [[0], [1]]


@pytest.mark.parametrize(("apart", "status"), [(1.9e-5, "optimal"), (2.1e-5, "infeasible")])
def test_tolerance_is_that_of_the_solver(apart, status):
    problem = problem_of(1, row({0: 1}, -0.5, HARD), row({0: -1}, 0.5 + apart, HARD), row({0: 1}, 0))
    assert solve(problem).status == status
    assert bool(conflicts_of(problem)) == (status == "infeasible")


def test_limit_cuts_many_conflicts_short():
    rows = [row({atom: sign}, 0.1 - sign / 2, HARD) for atom in range(3000) for sign in (1, -1)]
    conflicts = conflicts_of(problem_of(3000, *rows), limit=4)
    assert len(conflicts) == 4
    assert all(second == first + 1 and first % 2 == 0 for first, second in conflicts)


def test_implications_from_evidence_are_feasible():
    links = [row({atom: 1, atom + 1: 1, atom + 2: -1}, -1, HARD) for atom in range(200)]
    assert conflicts_of(problem_of(202, row({0: -1}, 1, HARD), row({1: -1}, 1, HARD), *links)) == []


def test_long_chain_is_one_conflict():
    links = [row({atom: 1, atom + 1: -1}, 0, HARD) for atom in range(1500)]
    problem = problem_of(1501, row({0: -1}, 1, HARD), *links, row({1500: 1}, 0, HARD))
    assert conflicts_of(problem) == [list(range(1502))]


def test_wide_sum_needs_just_enough_of_its_summands():
    floors = [row({atom: -1}, 0.01, HARD) for atom in range(400)]
    [conflict] = conflicts_of(problem_of(400, row(dict.fromkeys(range(400), 1), -1, HARD), *floors))
    assert len(conflict) == 102


@pytest.mark.parametrize("seed", range(30))
def test_conflicts_are_minimal_disjoint_and_complete(seed):
    problem = random_problem(seed, hard=0.4, feasible=False)
    conflicts = conflicts_of(problem, limit=100)
    for conflict in conflicts:
        assert not can_hold(problem, conflict)
        assert all(can_hold(problem, np.delete(conflict, place)) for place in range(len(conflict)))
    blamed = [member for conflict in conflicts for member in conflict]
    assert len(set(blamed)) == len(blamed)
    assert can_hold(problem, np.setdiff1d(np.flatnonzero(problem.hard), blamed))
    assert solve(problem).status == ("infeasible" if conflicts else "optimal")
