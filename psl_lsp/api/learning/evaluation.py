"""Many runs for their scores: one for each split of the data, or one for each rule that is switched off."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from psl_lsp.api.learning.learn import Plan
from psl_lsp.api.learning.phases import Phases
from psl_lsp.api.run import Run, Summary
from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.scoring import Criterion, criterion_of
from psl_lsp.engine.solver import solve
from psl_lsp.executors import IN_PLACE, Where, executor_for, results_of
from psl_lsp.files import absolute, stamp_of
from psl_lsp.model.decisions import is_decided
from psl_lsp.model.loading import load_model
from psl_lsp.progress import Progress, silent
from psl_lsp.syntax.document import Statement

# Rough figures, which decide only whether more processes are worth starting.
_BYTES_PER_SECOND = 500_000
_RUNS_IN_LEARNING = 15


class Contribution(NamedTuple):
    """`without` is the score with the rule switched off. A positive `gain` means that the rule helps."""

    statement: Statement
    metric: str
    without: float
    gain: float


def evaluate(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]], *, executor: Where = None, progress: Progress = silent
) -> list[Summary]:
    """For each model, learns if its config asks for that, infers, and returns the summary. No file is written."""
    models = [absolute(Path(path)) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    seconds = sum(map(_guessed_seconds, models)) if len(models) > 1 else 0
    with executor_for(executor, seconds) as pool:
        outcomes = results_of(pool, _summary_of, models, progress, "Evaluating")
    if errors := [error for outcome in outcomes if isinstance(outcome, list) for error in outcome]:
        raise ModelError(dict.fromkeys(errors))
    return [outcome for outcome in outcomes if not isinstance(outcome, list)]


def contributions(run: Run, metric: str | None, executor: Where, progress: Progress) -> list[Contribution]:
    inference = run.inference
    criterion = criterion_of(run.model, inference.facts, metric)
    rules = [rule for rule in inference.grounding.rules if not is_decided(rule.statement.location)]
    ablation = _Ablation(inference.problem, inference.solution, criterion, run.model.options.exact)
    with executor_for(executor, run.summary["seconds"] / 2 * len(rules)) as pool:
        scores = results_of(pool, ablation, [rule.rows for rule in rules], progress, "Switching rules off")
    merit = criterion.merit(criterion(inference.solution.beliefs))
    return [
        Contribution(rule.statement, criterion.metric, score, merit - criterion.merit(score))
        for rule, score in zip(rules, scores, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class _Ablation:
    problem: Problem
    solution: Solution
    criterion: Criterion
    exact: bool

    def __call__(self, rows: slice) -> float:
        weights = self.problem.weights.copy()
        if not np.any(weights[rows]):
            return self.criterion(self.solution.beliefs)
        weights[rows] = 0.0
        problem = replace(self.problem, weights=weights)
        return self.criterion(solve(problem, start=self.solution, exact=self.exact).beliefs)


def _phases_of(path: Path) -> Phases:
    return Phases.of(partial(load_model, path))


def _summary_of(path: Path) -> Summary | list[Diagnostic]:
    """Errors come back as plain data, which any executor can carry."""
    try:
        phases = _phases_of(path)
        learned = phases.learn(Plan(executor=IN_PLACE), silent) if phases.learns else None
        if learned and learned.interrupted:
            raise KeyboardInterrupt
        return phases.infer(learned, silent).summary
    except ModelError as error:
        return list(error.diagnostics)


def _guessed_seconds(path: Path) -> float:
    phases = _phases_of(path)
    size = sum(stamp[0] for file, _ in phases.config.data_files if (stamp := stamp_of(file)))
    return (0.05 + size / _BYTES_PER_SECOND) * (_RUNS_IN_LEARNING if phases.learns else 1)
