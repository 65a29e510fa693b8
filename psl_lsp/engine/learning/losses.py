"""Which way each loss wants the weights to go. Each contrasts what the rules cost in two states of the targets."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from psl_lsp.arrays import Floats, starts_of
from psl_lsp.engine.learning.examples import Example, Trial, solve_quickly
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.progress import Progress

Loss = Callable[[Trial, Progress], Floats]
"""Gives a direction for the logarithms of the weights. It keeps its last solution, to start the next from."""

# Added to each rule's cost, so that a rule that the truth never breaks does not grow without end.
_DOUBT = 0.1
# The share of the squared error that a nudge should remove.
_NUDGE = 0.15
_SOFTENED = 100.0


def perceptron(example: Example) -> Loss:
    """A rule gains weight if the inferred beliefs break it more than the truth does."""
    truth = _Truth(example)

    def direction(trial: Trial, progress: Progress) -> Floats:
        inferred = example.potentials(trial.solution.beliefs)
        return np.log((inferred + _DOUBT) / (truth.potentials(trial.weights, progress) + _DOUBT))

    return direction


def energy(example: Example) -> Loss:
    """The truth should cost little. A logarithmic barrier for each ground rule keeps the weights from vanishing."""
    truth, counts = _Truth(example), example.by_slot(np.ones(example.problem.row_count))

    def direction(trial: Trial, progress: Progress) -> Floats:
        return np.log(counts / (truth.potentials(trial.weights, progress) + _DOUBT) / trial.weights)

    return direction


def squared_error(example: Example) -> Loss:
    """A rule gains weight if it costs less once the beliefs are nudged toward the truth.

    For a slight nudge that is the gradient of the squared error (equilibrium propagation; Scellier and Bengio, 2017).
    """
    strength = 0.0

    def direction(trial: Trial, progress: Progress) -> Floats:
        nonlocal strength
        free = trial.solution
        error = example.error(free.beliefs)
        if error == 0:
            return np.zeros_like(trial.weights)
        strength = strength or _NUDGE * max(free.objective, trial.weights.min()) / error / 4
        for _ in range(6):
            nudged = solve_quickly(_nudged(example.under(trial.weights), example.truth, strength), free, progress)
            effect = 1 - example.error(nudged.beliefs) / error
            strength *= _NUDGE / max(effect, _NUDGE / 10)
            if _NUDGE / 5 < effect < _NUDGE * 4:
                break
        gains = trial.weights * (example.potentials(free.beliefs) - example.potentials(nudged.beliefs))
        # Scaling all weights changes nothing, so the gains should add up to 0. The rest is an effect of the nudge.
        gains -= gains.sum() * np.abs(gains) / (np.abs(gains).sum() or 1)
        return np.asarray(gains / (np.abs(gains).max() or 1))

    return direction


class _Truth:
    """The labelled targets at their truth values, and the latent ones at their best given those."""

    def __init__(self, example: Example) -> None:
        self._example, self._is_latent = example, np.isnan(example.truth)
        problem, is_kept = example.problem, self._is_latent[example.problem.atoms]
        lengths = np.bincount(problem.entry_rows()[is_kept], minlength=problem.row_count)
        self._rows = np.flatnonzero(lengths)
        self._problem = replace(
            problem,
            row_starts=starts_of(lengths),
            atoms=problem.atoms[is_kept],
            coefficients=problem.coefficients[is_kept],
            constants=problem.excesses(np.nan_to_num(example.truth)),
        ).select(self._rows)
        self._last: Solution | None = None
        self._breaks_constraints = False

    def potentials(self, weights: Floats, progress: Progress) -> Floats:
        latent = self._latent_beliefs(weights, progress) if len(self._rows) else 0.0
        return self._example.potentials(np.where(self._is_latent, latent, self._example.truth))

    def _latent_beliefs(self, weights: Floats, progress: Progress) -> Floats:
        by_row = self._example.under(weights).weights[self._rows]
        if self._breaks_constraints:
            by_row[np.isinf(by_row)] = _SOFTENED * weights.max()
        solution = solve_quickly(replace(self._problem, weights=by_row), self._last, progress)
        if solution.status == "infeasible":
            self._breaks_constraints = True
            return self._latent_beliefs(weights, progress)
        self._last = solution
        return solution.beliefs


def _nudged(problem: Problem, truth: Floats, strength: float) -> Problem:
    """The problem with one more row for each labelled target, which draws it to its truth value."""
    labelled = np.flatnonzero(~np.isnan(truth)).astype(problem.atoms.dtype)
    ones = np.ones(len(labelled))
    return Problem(
        problem.atom_count,
        np.append(problem.row_starts, problem.row_starts[-1] + np.arange(1, len(labelled) + 1)),
        np.append(problem.atoms, labelled),
        np.append(problem.coefficients, ones),
        np.append(problem.constants, -truth[labelled]),
        np.append(problem.weights, strength * ones),
        np.append(problem.squared, ones > 0),
        np.append(problem.equality, ones > 0),
    )
