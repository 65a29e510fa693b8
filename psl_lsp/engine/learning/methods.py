"""The ways through the space of weights. Each yields the trials that it stands on, and the caller keeps the best."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial

import numpy as np

from psl_lsp.engine.learning.examples import Example, Trial, origin_of, weights_at
from psl_lsp.engine.learning.losses import Loss
from psl_lsp.executors import results_of
from psl_lsp.progress import Progress

# It does not depend on the number of workers, so neither does the result.
BATCH = 8

# Steps are in the logarithms of the weights.
_FIRST_STEP = 0.7
_LONGEST_STEP = 1.0
_SHORTEST_STEP = 0.05
_GROWTH = 1.3
_WIDEST_SPREAD = 1.5
_NARROWEST_SPREAD = 0.1


def descend(example: Example, loss: Loss, trial: Trial, progress: Progress) -> Iterator[Trial]:
    """Exponentiated gradient steps. Each weight has its own rate, which grows until its direction turns."""
    origin = origin_of(trial.weights)
    if not trial.weights.all():
        yield (trial := example.attempt(trial.solution, origin, progress))
    shifts, rates, last = np.zeros((3, len(origin)))
    while True:
        direction = loss(trial, progress)
        direction -= direction.mean()
        if not direction.any():
            return
        if last.any():
            rates = rates * np.where(direction * last > 0, _GROWTH, 0.5)
        else:
            rates = np.full(len(origin), _FIRST_STEP / np.abs(direction).max())
        rates = np.minimum(rates, _LONGEST_STEP / np.maximum(np.abs(direction), 1e-12))
        step, last = rates * direction, direction
        if np.abs(step).max() < _SHORTEST_STEP:
            return
        shifts = shifts + step
        yield (trial := example.attempt(trial.solution, weights_at(origin, shifts), progress))


def search(example: Example, best: Trial, seed: int, executor: Executor, progress: Progress) -> Iterator[Trial]:
    """An evolution strategy: each round tries random changes to the best weights, and the opposite of each."""
    chance, origin, spread = np.random.default_rng(abs(seed)), origin_of(best.weights), _WIDEST_SPREAD
    while True:
        changes = spread * chance.standard_normal((BATCH // 2, len(origin)))
        # With many rules, a change to all of them is hardly ever for the better.
        changes *= chance.permuted(np.tile(np.arange(len(origin)) < 4, (len(changes), 1)), axis=1)
        centre = np.log(origin_of(best.weights) / origin)
        candidates = [weights_at(origin, centre + change) for change in (*changes, *-changes)]
        trials = results_of(executor, partial(example.attempt, best.solution), candidates, progress, "Searching")
        winner = max(trials, key=lambda trial: trial.merit)
        if winner.merit > best.merit:
            best = winner
        else:
            spread = spread / 2 if spread > 2 * _NARROWEST_SPREAD else _WIDEST_SPREAD
        yield best
