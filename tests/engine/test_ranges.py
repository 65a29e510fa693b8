from dataclasses import replace

import numpy as np
import pytest

from psl_lsp.engine import ranges as ranges_module
from psl_lsp.engine.ranges import Ranges
from psl_lsp.engine.solver import solve
from tests.engine.problems import HARD, least_over_optima, network, problem_of, random_problem, row


def exact_ranges(problem, beliefs):
    units = np.eye(problem.atom_count)
    return np.array([(least_over_optima(problem, beliefs, u), -least_over_optima(problem, beliefs, -u)) for u in units])


def test_atom_between_two_slack_rules_is_undecided():
    problem = problem_of(3, row({0: -1}, 0.2), row({0: 1}, -0.7, squared=True), row({1: 1}, -0.4, equality=True))
    solution = solve(problem)
    assert [Ranges(problem, solution).of(atom) for atom in range(3)] == [(0.2, 0.7), (0.4, 0.4), (0, 1)]
    assert Ranges(problem, solution).undecided().tolist() == [0, 2]


def test_atoms_that_can_only_move_together_are_undecided():
    problem = problem_of(2, row({0: 1, 1: 1}, -1, HARD, equality=True), row({0: 1}, 0), row({1: 1}, 0))
    solution = solve(problem)
    assert Ranges(problem, solution).of(0) == (0, 1)
    assert Ranges(problem, solution).undecided().tolist() == [0, 1]


def test_faint_prior_decides_an_atom():
    problem = problem_of(2, row({0: 1}, 0, 0.001, squared=True), row({0: 1, 1: -1}, 0, 1e4), row({1: -1}, 1, 1e4))
    assert not len(Ranges(problem, solve(problem)).undecided())


@pytest.mark.parametrize("seed", range(15))
def test_ranges_agree_with_an_exact_solver(seed):
    problem = random_problem(seed, squared=seed % 3 / 2)
    solution = solve(problem)
    ranges, expected = Ranges(problem, solution), exact_ranges(problem, solution.beliefs)
    assert np.array([ranges.of(atom) for atom in range(problem.atom_count)]) == pytest.approx(expected, abs=1e-5)
    assert ranges.undecided().tolist() == np.flatnonzero(expected[:, 1] - expected[:, 0] > 0.01001).tolist()


@pytest.mark.parametrize("polished_rows", [0, 10_000])
@pytest.mark.parametrize("squared", [False, True])
def test_approximate_solution_gives_nearly_the_exact_ranges(monkeypatch, squared, polished_rows):
    problem = network(200, squared=squared)
    problem = replace(problem, weights=np.where(problem.weights == 0.1, 0, problem.weights))
    problem = problem.select(np.flatnonzero(np.random.default_rng(0).random(problem.row_count) < 0.6))
    exact = Ranges(problem, solve(problem))
    monkeypatch.setattr("psl_lsp.engine.solver.EXACT_ROWS", -1)
    monkeypatch.setattr("psl_lsp.engine.ranges.POLISHED_FOR_A_RANGE", polished_rows)
    monkeypatch.setattr("psl_lsp.engine.ranges.POLISHED_FOR_A_SURVEY", polished_rows)
    rough = Ranges(problem, solve(problem))
    expected, found = set(exact.undecided()), set(rough.undecided())
    assert found <= expected
    assert len(found) > 0.9 * len(expected)
    for atom in range(20):
        assert rough.of(atom) == pytest.approx(exact.of(atom), abs=5e-3)


def assignments(size, first=0):
    """Every way to share out a square of atoms, with 1 in each row and column, is as good as any other."""
    square = first + np.arange(size * size).reshape(size, size)
    return [row(dict.fromkeys(line.tolist(), 1), -1, HARD, equality=True) for line in (*square, *square.T)]


def test_regions_give_the_answers_of_the_whole(monkeypatch):
    rows = [row({}, 1), *assignments(3), row({9: 1}, -0.4, equality=True), *assignments(2, 11), row({15: -1}, -1)]
    problem = problem_of(16, *rows, row({}, 0))
    monkeypatch.setattr("psl_lsp.engine.ranges.REGION_ROWS", 1)
    ranges = Ranges(problem, solve(problem))
    assert [ranges.of(atom) for atom in range(16)] == [(0, 1)] * 9 + [(0.4, 0.4)] + [(0, 1)] * 6
    assert ranges.are_decided(np.array([10, 9, 0])).tolist() == [False, True, False]
    assert ranges.undecided().tolist() == [*range(9), *range(10, 16)]


def test_question_looks_only_at_the_regions_of_its_atoms(monkeypatch):
    problem = problem_of(13, *assignments(3), *assignments(2, 9))
    merge_rows, sizes = ranges_module.merge_rows, []
    monkeypatch.setattr(ranges_module, "REGION_ROWS", 1)
    monkeypatch.setattr(ranges_module, "merge_rows", lambda part: sizes.append(part.atom_count) or merge_rows(part))
    ranges = Ranges(problem, solve(problem))
    ranges.of(10), ranges.are_decided(np.array([9, 12]))
    assert sizes == [4]


def test_atom_that_the_effort_did_not_reach_is_not_called_decided(monkeypatch):
    problem = problem_of(37, *assignments(6), row({36: 1}, -0.4, equality=True))
    monkeypatch.setattr(ranges_module, "EXACT_EFFORT", 1)
    ranges = Ranges(problem, solve(problem))
    assert len(ranges.doubtful())
    assert sorted([*ranges.undecided(), *ranges.doubtful()]) == list(range(36))
    assert np.flatnonzero(ranges.are_decided(np.arange(37))).tolist() == [36]


def test_range_that_is_cut_short_contains_the_true_one(monkeypatch):
    problem = problem_of(36, *assignments(6), row({0: 1, 7: -1}, 0, HARD), row({0: 1, 1: 1, 7: 1}, -1, HARD))
    solution = solve(problem)
    assert Ranges(problem, solution).of(0) == (0, 0.5)
    monkeypatch.setattr("psl_lsp.engine.solver.face.RANGE_EFFORT", 1)
    assert Ranges(problem, solution).of(0) == (0, 1)


def test_tie_that_is_too_large_to_pivot_is_still_found(monkeypatch):
    # The last three atoms can move within their bounds, but the rows around them allow nothing.
    cycle = [row({100 + one: 1, 100 + (one + 1) % 3: 1}, -1, HARD, equality=True) for one in range(3)]
    problem = problem_of(103, *assignments(10), *cycle)
    monkeypatch.setattr(ranges_module, "EXACT_EFFORT", 1)
    monkeypatch.setattr("psl_lsp.engine.solver.probing._TOO_LARGE_TO_PIVOT", 0)
    undecided = Ranges(problem, solve(problem)).undecided()
    assert len(undecided) > 80
    assert undecided.max() < 100
