from dataclasses import replace

import numpy as np
import pytest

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


@pytest.mark.parametrize("polished_terms", [0, 10_000])
@pytest.mark.parametrize("squared", [False, True])
def test_approximate_solution_gives_nearly_the_exact_ranges(monkeypatch, squared, polished_terms):
    problem = network(200, squared=squared)
    problem = replace(problem, weights=np.where(problem.weights == 0.1, 0, problem.weights))
    problem = problem.select(np.flatnonzero(np.random.default_rng(0).random(problem.row_count) < 0.6))
    exact = Ranges(problem, solve(problem))
    monkeypatch.setattr("psl_lsp.engine.solver.EXACT_ROWS", -1)
    monkeypatch.setattr("psl_lsp.engine.ranges.POLISHED_TERMS", polished_terms)
    rough = Ranges(problem, solve(problem))
    expected, found = set(exact.undecided()), set(rough.undecided())
    assert found <= expected
    assert len(found) > 0.9 * len(expected)
    for atom in range(20):
        assert rough.of(atom) == pytest.approx(exact.of(atom), abs=5e-3)
