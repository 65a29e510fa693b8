"""Problems for the solver's tests, and exact answers that share no code with it."""

import clarabel
import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from psl_lsp.engine.problem import Problem

HARD = np.inf


def row(coefficients, constant, weight=1.0, *, squared=False, equality=False):
    """`coefficients` maps atoms to numbers."""
    return sorted(coefficients.items()), constant, weight, squared, equality


def problem_of(atom_count, *rows):
    entries, constants, weights, squared, equality = zip(*rows, strict=True) if rows else [()] * 5
    return Problem(
        atom_count,
        np.cumsum([0, *map(len, entries)]),
        np.array([atom for pairs in entries for atom, _ in pairs], np.int32),
        np.array([value for pairs in entries for _, value in pairs], float),
        np.array(constants, float),
        np.array(weights, float),
        np.array(squared, bool),
        np.array(equality, bool),
    )


def random_problem(seed, *, atoms=12, rows=30, squared=0.5, hard=0.15, weights=(0, 0.5, 1, 1, 2, 5), feasible=True):
    """Round numbers and repeated rows make ties and ambiguous duals common."""
    rng = np.random.default_rng(seed)
    witness = rng.integers(0, 5, atoms) / 4
    made = []
    for _ in range(rng.integers(rows // 3, rows + 1)):
        if made and rng.random() < 0.15:
            pairs, constant, *_ = made[rng.integers(len(made))]
            scale = rng.choice([1, -1, 2, -0.5])
            coefficients, constant = {atom: scale * value for atom, value in pairs}, scale * constant
        else:
            chosen = rng.choice(atoms, rng.choice([0, 1, 2, 3, 4], p=[0.03, 0.37, 0.3, 0.2, 0.1]), replace=False)
            coefficients = {atom: rng.choice([1, -1, 1, -1, 2, -0.5]) for atom in chosen}
            constant = rng.integers(-4, 5) / 4 if rng.random() < 0.7 else round(rng.uniform(-1, 1), 2)
        equality = rng.random() < 0.15
        if rng.random() < hard:
            excess = constant + sum(value * witness[atom] for atom, value in coefficients.items())
            if feasible and (equality or excess > 0):
                constant -= excess
            made.append(row(coefficients, constant, HARD, equality=equality))
        else:
            made.append(
                row(coefficients, constant, rng.choice(weights), squared=rng.random() < squared, equality=equality)
            )
    return problem_of(atoms, *made)


def network(people, *, squared=False, seed=0):
    """People with a leaning to one of two parties, who follow random others and have one vote each."""
    rng = np.random.default_rng(seed)
    rows = []
    for person in range(people):
        votes = 2 * person, 2 * person + 1
        rows += [row(dict.fromkeys(votes, 1), -1, HARD), row({rng.choice(votes): -1}, rng.random(), 2, squared=squared)]
        rows += [row({vote: 1}, 0, 0.1, squared=squared) for vote in votes]
        for weight in (0.5, 1):
            idol = 2 * ((person + rng.integers(1, people)) % people)
            rows += [row({idol + party: 1, votes[party]: -1}, 0, weight, squared=squared) for party in range(2)]
    return problem_of(2 * people, *rows)


def with_rows(problem, *rows):
    more = problem_of(problem.atom_count, *rows)
    names = "atoms", "coefficients", "constants", "weights", "squared", "equality"
    starts = np.append(problem.row_starts, problem.row_starts[-1] + more.row_starts[1:])
    return Problem(problem.atom_count, starts, *(np.append(getattr(problem, n), getattr(more, n)) for n in names))


def matrix_of(problem):
    shape = (problem.row_count, problem.atom_count)
    return sparse.csr_array((problem.coefficients, problem.atoms, problem.row_starts), shape)


def inequalities(problem):
    """`left · (beliefs, distances) <= right`, with each row's distance as a variable."""
    matrix, distances = matrix_of(problem), -sparse.eye_array(problem.row_count, format="csr")
    both = np.flatnonzero(problem.equality)
    left = sparse.vstack([sparse.hstack([matrix, distances]), sparse.hstack([-matrix[both], distances[both]])])
    return left.tocsr(), np.concatenate([-problem.constants, problem.constants[both]])


def exact_optimum(problem):
    """The least objective, from the quadratic program as the definition states it."""
    left, right = inequalities(problem)
    size, zeros = left.shape[1], np.zeros(problem.atom_count)
    weights = np.where(problem.hard, 0, problem.weights)
    identity = sparse.eye_array(size, format="csr")
    upper = np.concatenate([zeros + 1, np.where(problem.hard, 0, 100)])
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    result = clarabel.DefaultSolver(
        sparse.diags_array(np.concatenate([zeros, 2 * weights * problem.squared]), format="csc"),
        np.concatenate([zeros, weights * ~problem.squared]),
        sparse.vstack([left, -identity, identity], format="csc"),
        np.concatenate([right, np.zeros(size), upper]),
        [clarabel.NonnegativeConeT(len(right) + 2 * size)],
        settings,
    ).solve()
    assert "Solved" in str(result.status)
    return result.obj_val


def least_over_optima(problem, optimum, direction):
    """The least `direction · beliefs` where no squared row, nor all linear rows, cost more than at `optimum`."""
    left, right = inequalities(problem)
    distances = problem.distances(problem.excesses(optimum))
    linear = np.where(problem.hard | problem.squared, 0, problem.weights)
    capped = problem.hard | (problem.squared & (problem.weights > 0))
    result = linprog(
        np.concatenate([direction, np.zeros(problem.row_count)]),
        sparse.vstack([left, sparse.csr_array(np.concatenate([np.zeros(problem.atom_count), linear])[None])]),
        np.append(right, linear @ distances + 1e-9),
        bounds=[(0, 1)] * problem.atom_count
        + [(0, d + 1e-9 if c else None) for d, c in zip(distances, capped, strict=True)],
        options={"presolve": False},
    )
    assert result.success, result.message
    return result.fun


def can_hold(problem, rows):
    """Whether these rows can all be within 1e-5 of holding."""
    if not len(rows):
        return True
    left, right = inequalities(problem.select(np.asarray(rows)))
    bounds = [(0, 1)] * problem.atom_count + [(0, 1e-5)] * len(rows)
    return linprog(np.zeros(len(bounds)), left, right, bounds=bounds).success
