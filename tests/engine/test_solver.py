import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from psl_lsp.engine import solver
from psl_lsp.engine.solver import exact, parts, search, solve, threads
from tests.engine.problems import (
    HARD,
    can_hold,
    exact_optimum,
    least_over_optima,
    matrix_of,
    network,
    problem_of,
    random_problem,
    row,
    with_rows,
)

WIDE_WEIGHTS = (0.001, 0.1, 1, 30, 10_000)


@pytest.fixture(params=["factorised", "tangled", "large"])
def method(request, monkeypatch):
    """Sends problems of any size down each of the three paths."""
    if request.param == "tangled":
        monkeypatch.setattr(exact, "_is_tangled", lambda _part: True)
    if request.param == "large":
        monkeypatch.setattr(solver, "EXACT_ROWS", -1)
    return request.param


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(solver, "EXACT_ROWS", -1)


def bound_from(problem, duals):
    """The least value of the Lagrangian, or minus infinity if a dual is outside its range."""
    limits = np.where(problem.squared & (problem.weights > 0), np.inf, problem.weights)
    if np.any(np.abs(duals) > limits) or np.any(duals[~problem.equality] < 0):
        return -np.inf
    squared = problem.squared & (duals != 0)
    conjugates = np.sum(duals[squared] ** 2 / (4 * problem.weights[squared]))
    return np.minimum(duals @ matrix_of(problem), 0).sum() + duals @ problem.constants - conjugates


def test_opposed_squared_rules_meet_at_their_weighted_mean(method):
    solution = solve(problem_of(1, row({0: -1}, 1, 3, squared=True), row({0: 1}, 0, 1, squared=True)))
    assert solution.beliefs == pytest.approx([0.75])
    assert solution.duals == pytest.approx([1.5, 1.5])
    assert (solution.status, solution.objective) == ("optimal", pytest.approx(0.75))


@pytest.mark.parametrize(
    ("problem", "objective"),
    [
        (problem_of(0), 0),
        (problem_of(2), 0),
        (problem_of(0, row({}, 0.5, 4, squared=True), row({}, -0.5, 2, equality=True), row({}, -1, HARD)), 2),
        (problem_of(2, row({0: -1}, 1, 0), row({1: 1}, -1, HARD)), 0),
    ],
)
def test_atoms_that_nothing_touches_get_zero(method, problem, objective):
    solution = solve(problem)
    assert (solution.status, solution.objective, solution.lower_bound) == ("optimal", objective, objective)
    assert not solution.beliefs.any()


@pytest.mark.parametrize("method", ["factorised", "tangled"], indirect=True)
def test_ties_go_to_the_least_squares_and_come_out_clean(method):
    problem = problem_of(
        5,
        row({0: 1, 1: 1}, -1, HARD, equality=True),
        row({2: -1}, 1, squared=True),
        row({2: 1, 3: -1}, -0.7, squared=True),
        row({4: 1, 3: -1}, 0),
    )
    assert solve(problem).beliefs.tolist() == [0.5, 0.5, 1, 0.3, 0]


def test_rows_equal_up_to_scale_or_sign_share_one_net_force(method):
    tie = [row({0: 1, 1: -1}, 0, 5), row({0: 2, 1: -2}, 0, 2.5), row({0: -1, 1: 1}, 0, 5)]
    solution = solve(problem_of(2, *tie, row({0: -1}, 1, squared=True), row({1: 1}, 0, squared=True)))
    assert solution.duals == pytest.approx([0.5, 0.25, 0, 1, 1], abs=1e-2)
    assert solution.duals[2] == 0


def test_fixed_atom_feels_only_the_force_that_opposes_it(method):
    fixed = [row({atom: 1}, -1, HARD, equality=True) for atom in range(2)]
    assert solve(problem_of(2, *fixed, row({0: 1}, 0, 3), row({1: -1}, 2, 3))).duals == pytest.approx([-3, 0, 3, 3])


def test_no_force_runs_round_a_cycle_of_constraints():
    cycle = [row({atom: 1, (atom + 1) % 3: -1}, 0, HARD) for atom in range(3)]
    assert solve(problem_of(3, *cycle, row({0: 1}, -0.5, equality=True))).duals.tolist() == [0, 0, 0, 0]


def test_rounded_observations_do_not_make_a_conflict(method):
    thirds = [row({atom: 1}, -0.333333, HARD, equality=True) for atom in range(3)]
    problem = problem_of(3, *thirds, row({0: 1, 1: 1, 2: 1}, -1, HARD, equality=True), row({0: 1}, 0))
    assert solve(problem).status == "optimal"


@pytest.mark.parametrize("seed", [13, 17, 20, 28])
def test_constraints_that_clash_in_their_last_digits_are_solved(seed):
    problem = random_problem(seed, atoms=30, rows=120, squared=seed % 3 / 2, hard=0.25)
    noise = problem.hard * np.random.default_rng(seed).uniform(-3e-10, 3e-10, problem.row_count)
    solution = solve(replace(problem, constants=problem.constants + noise))
    assert (solution.status, solution.objective) == ("optimal", pytest.approx(exact_optimum(problem), rel=1e-4))


@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_scale_of_the_weights_does_not_matter(method, factor):
    problem = network(30, squared=True)
    scaled = solve(replace(problem, weights=problem.weights * factor))
    assert scaled.status == "optimal"
    assert scaled.beliefs == pytest.approx(solve(problem).beliefs, abs=1e-3)


@pytest.mark.parametrize("seed", range(24))
def test_result_agrees_with_an_exact_solver(method, seed):
    options = {"weights": WIDE_WEIGHTS} if seed % 4 == 3 else {}
    problem = random_problem(seed, atoms=20, rows=70, squared=seed % 3 / 2, **options)
    solution, optimum = solve(problem), exact_optimum(problem)
    assert solution.status == "optimal"
    assert solution.objective == pytest.approx(optimum, rel=1e-4 if method == "large" else 1e-7, abs=1e-7)
    assert solution.lower_bound == pytest.approx(bound_from(problem, solution.duals), abs=1e-8)
    assert solution.lower_bound <= optimum * (1 + 1e-8) + 1e-8

    inside = (solution.beliefs > 1e-3) & (solution.beliefs < 1 - 1e-3)
    matrix = matrix_of(problem)
    allowance = (1e-2 if method == "large" else 1e-7) * (1 + np.abs(solution.duals) @ abs(matrix))
    assert np.all((np.abs(solution.duals @ matrix) <= allowance)[inside])
    if method != "large" and not options:
        beliefs = solution.beliefs
        assert least_over_optima(problem, beliefs, beliefs) == pytest.approx(beliefs @ beliefs, abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_infeasible_result_carries_its_proof(large, seed):
    problem = random_problem(seed, hard=0.3, feasible=False)
    solution = solve(problem)
    if can_hold(problem, np.flatnonzero(problem.hard)):
        assert solution.status == "optimal"
    else:
        assert solution.status == "infeasible"
        assert bound_from(problem, solution.duals * problem.hard) > 0


@pytest.mark.parametrize("squared", [False, True])
def test_warm_run_agrees_with_a_cold_one(large, squared):
    problem = network(300, squared=squared)
    weights = np.select([problem.weights == 0.5, problem.weights == 2], [0, 7], problem.weights)
    changed = with_rows(replace(problem, weights=weights), row({0: 1}, -0.9, HARD, equality=True))
    warm, cold = solve(changed, start=solve(problem)), solve(changed, exact=True)
    assert warm.status == "optimal"
    assert warm.objective == pytest.approx(cold.objective, rel=1e-4)
    assert warm.beliefs[0] == pytest.approx(0.9)
    if squared:
        assert warm.beliefs == pytest.approx(cold.beliefs, abs=2e-3)


def test_long_chain_is_handed_to_the_interior_point_method(large):
    links = [row({atom: 1, atom + 1: -1}, 0, HARD) for atom in range(4000)]
    solution = solve(problem_of(4001, row({0: -1}, 1, squared=True), *links, row({4000: 1}, 0, squared=True)))
    assert solution.status == "optimal"
    assert solution.beliefs == pytest.approx(0.5, abs=1e-3)


def test_result_does_not_depend_on_the_threads(large, monkeypatch):
    monkeypatch.setattr(search, "SHARED_STEP_SIZE", 0)
    results = []
    for count in (1, 2):
        monkeypatch.setattr(threads, "COUNT", count)
        solution = solve(network(500))
        results.append(solution.beliefs.tobytes() + solution.duals.tobytes())
    assert results[0] == results[1]


def test_out_of_time_is_stopped_with_a_true_bound(method):
    problem = network(100)
    solution = solve(problem, time_limit=0)
    assert solution.status == "stopped"
    assert solution.lower_bound <= exact_optimum(problem) <= solution.objective


def test_progress_can_cancel(method, monkeypatch):
    def hold(watch, _part):
        """Keeps the solver at work, in whichever thread, until it is told to stop."""
        held.append(watch)
        while not watch.expired():
            pass

    def cancel(_stage, _done):
        if held:
            raise KeyboardInterrupt

    held = []
    monkeypatch.setattr("psl_lsp.engine.solver.watch.Watch.advance", hold)
    with pytest.raises(KeyboardInterrupt):
        solve(network(300), progress=cancel)


def test_a_cancellation_at_any_moment_of_a_small_solve_ends_it_quietly(monkeypatch, capfd):
    monkeypatch.setattr("psl_lsp.engine.solver.watch.REPORT_SECONDS", 0)
    for moment in range(6):
        reports, cancelled = [], False

        def cancel(stage, _done, reports=reports, moment=moment):
            reports.append(stage)
            if len(reports) > moment:
                raise KeyboardInterrupt

        try:
            solve(network(20), progress=cancel)
        except KeyboardInterrupt:
            cancelled = True
        # How many reports come after the first two depends on how the threads take turns.
        assert cancelled == (len(reports) > moment)
        assert cancelled or moment >= 2
    assert capfd.readouterr().err == ""


def test_numba_is_imported_only_to_fill_the_cache():
    solve(network(4000))
    script = (
        "import sys; from tests.engine.problems import network; from psl_lsp.engine.solver import solve\n"
        "print(solve(network(20)).status, 'llvmlite' in sys.modules)\n"
        "print(solve(network(4000)).status, 'llvmlite' in sys.modules, 'numba' in sys.modules)"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert output.stdout.splitlines() == ["optimal False", "optimal True False"]


def test_the_order_of_terms_that_suits_the_cache_gives_the_same_optimum(monkeypatch, large):
    problem = network(300)
    expected = solve(problem)
    monkeypatch.setattr(parts, "CACHED_ATOMS", 64)
    monkeypatch.setattr(parts, "TILE_ATOMS", 16)
    for solution in (solve(problem), solve(problem, start=expected)):
        assert (solution.status, solution.objective) == ("optimal", pytest.approx(expected.objective, rel=1e-4))


@pytest.mark.parametrize("method", ["factorised", "tangled"], indirect=True)
def test_a_long_chain_of_constraints_is_solved_to_the_last_digits(method):
    readings = (np.linspace(0, 1, 6000) + np.random.default_rng(0).normal(0, 0.2, 6000)).clip(0, 1)
    rows = [row({day: 1}, -reading, 1, squared=True, equality=True) for day, reading in enumerate(readings)]
    rows += [row({day: 1, day + 1: -1}, 0, HARD) for day in range(len(readings) - 1)]
    beliefs = solve(problem_of(len(readings), *rows)).beliefs
    assert beliefs == pytest.approx(isotonic_regression(readings).x, abs=1e-8)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(
    ("chooser", "squared", "force_error"),
    [pytest.param("_is_sparse", 0, 1e-6, id="simplex"), pytest.param("_is_tangled", 0.5, 1e-5, id="iteration")],
)
def test_each_other_method_finds_the_same_beliefs_and_forces_alone(seed, chooser, squared, force_error, monkeypatch):
    problem = random_problem(seed, squared=squared)
    expected = solve(problem)
    monkeypatch.setattr(exact, chooser, lambda _: True)
    monkeypatch.delattr(exact, "solve_by_interior_point")
    solution = solve(problem)
    assert solution.status == "optimal"
    assert solution.beliefs == pytest.approx(expected.beliefs, abs=1e-7)
    assert solution.duals == pytest.approx(expected.duals, abs=force_error)
