"""Learning the weights of a model's rules from its truth data."""

import re
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Protocol

import numpy as np

from psl_lsp.api.given_data import Tables, given_data, with_given
from psl_lsp.api.learning.learned import Learned, LearnedRule
from psl_lsp.api.run import run
from psl_lsp.diagnostics import UsageError, listed
from psl_lsp.engine.learning import losses, methods
from psl_lsp.engine.learning.examples import Example, Trial
from psl_lsp.engine.scoring import criterion_of, labelled_tables
from psl_lsp.engine.solver import solve
from psl_lsp.executors import Where, executor_for
from psl_lsp.lint.reporting import reported
from psl_lsp.model.config import Split
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model
from psl_lsp.model.options import is_on
from psl_lsp.model.splits import after_learning
from psl_lsp.progress import Progress, silent
from psl_lsp.settings import load_settings
from psl_lsp.source import Location

_LOSSES = {"squared-error": losses.squared_error, "perceptron": losses.perceptron, "energy": losses.energy}
_METHODS = (*_LOSSES, "search")
# The names of the learners of LINQS, by the method that is nearest to each.
_CLASSES = {
    "squared-error": "SquaredError|BinaryCrossEntropy",
    "perceptron": "StructuredPerceptron|Max(Piecewise)?PseudoLikelihood|(Lazy)?MaxLikelihoodMPE",
    "energy": "Energy",
    "search": "(InitialWeight|Guided|Continuous)?((Random)?GridSearch|RankSearch|Hyperband)|GaussianProcessPrior",
}
_STEPS = 25
# By default, descent ends after this many steps in a row without a gain of this share of the first squared error.
_PATIENCE = 3
_GAIN = 0.003


def learn(
    path: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    observations: Tables | None = None,
    targets: Tables | None = None,
    truth: Tables | None = None,
    method: str | None = None,
    metric: str | None = None,
    steps: int | None = None,
    seed: int | None = None,
    executor: Where = None,
    progress: Progress = silent,
) -> Learned:
    """Learns from the `learn` split of a rule file or config. What is not given comes from the config.

    `method` is `squared-error`, `perceptron`, `energy` or `search`, and the weights with the best `metric` are kept.
    Data can be given as to `infer`. After Ctrl-C it returns the best so far. No file is changed.
    """
    if steps is not None and steps < 0:
        raise UsageError("`steps` cannot be below 0.")
    given = given_data(observations, targets, truth)

    def load(*, split: Split) -> Model:
        return with_given(load_model(Path(path), data=None if data is None else Path(data), split=split), given)

    return learn_model(load, Plan(method, metric, steps, seed, executor), progress)


@dataclass(frozen=True)
class Plan:
    method: str | None = None
    metric: str | None = None
    steps: int | None = None
    seed: int | None = None
    executor: Where = None


class Loader(Protocol):
    def __call__(self, *, split: Split) -> Model: ...


def learn_model(load: Loader, plan: Plan, progress: Progress) -> Learned:
    with closing(improvements(load, plan, progress)) as found:
        best = next(found)
        try:
            for best in found:  # noqa: B007
                pass
        except KeyboardInterrupt:
            pass
    return best


def improvements(load: Loader, plan: Plan, progress: Progress) -> Generator[Learned, None, None]:
    """The weights as written, then each better set, and last the result. All but that are marked as interrupted."""
    started, model = time.perf_counter(), load(split="learn")
    method = _method(model, plan)
    first = run(model, progress=progress)
    rules = [rule for rule in first.inference.grounding.rules if rule.row_count and not rule.form.hard]
    criterion = criterion_of(model, first.facts, plan.metric)
    if not rules:
        raise UsageError("There is nothing to learn: no weighted rule has a grounding in the `learn` split.")
    slots: dict[Location, int] = {rule.statement.location: slot for slot, rule in enumerate(rules)}
    written = np.array([rule.form.weight for rule in rules])
    example = judge = Example.of(first.inference, slots, criterion)
    start = baseline = example.judge(written, first.inference.solution)
    if (
        (config := model.config)
        and "validation" in config.first_use_of
        and is_on(config, "runtime.validation", "learn")
    ):
        validation = after_learning(model, load(split="validation"))
        held_out = run(validation, progress=progress)
        if labelled_tables(held_out.facts):
            judge = Example.of(held_out.inference, slots, criterion_of(validation, held_out.facts, plan.metric))
            baseline = judge.judge(written, held_out.inference.solution)
    diagnostics = reported(first.diagnostics, model, load_settings(model.path))
    split = "learn" if judge is example else "validation"
    nothing = Learned(model, (), method, judge.criterion.metric, split, baseline.score, baseline.score, diagnostics)

    def result(trial: Trial, steps: int) -> Learned:
        weights = zip(rules, written.tolist(), trial.weights.tolist(), strict=True)
        learned = tuple(LearnedRule(rule.statement, old, new) for rule, old, new in weights)
        return replace(nothing, rules=learned, after=trial.score, steps=steps, seconds=time.perf_counter() - started)

    best = judged = record = baseline
    yield result(best, 0)
    asked = _number(model, "gradientdescent.numsteps") if plan.steps is None and method != "search" else plan.steps
    limit, steps, last_gain = _STEPS if asked is None else asked, 0, 0

    def report(stage: str, done: float, /) -> None:
        progress(f"Learning: {nothing.metric} {best.score:.4f}", steps / max(limit, 1))

    with ExitStack() as resources:
        trials: Iterator[Trial]
        if method == "search":
            seconds = first.summary["seconds"] / 4 * methods.BATCH * limit
            executor = resources.enter_context(executor_for(plan.executor, seconds))
            seed = _number(model, "random.seed") if plan.seed is None else plan.seed
            trials = methods.search(example, start, seed or 0, executor, report)
        else:
            trials = methods.descend(example, _LOSSES[method](example), start, report)
        for steps, trial in enumerate(islice(trials, limit), 1):
            judged = trial if judge is example else judge.attempt(judged.solution, trial.weights, report)
            if judged.merit > best.merit:
                best = judged
                yield result(best, steps)
            if judged.merit[1] - record.merit[1] > _GAIN * -baseline.merit[1]:
                record, last_gain = judged, steps
            if asked is None and method != "search" and steps - last_gain >= _PATIENCE:
                break
    if best is not baseline:
        # The steps are solved roughly, and the score must be the one that `infer` gives.
        solution = solve(judge.under(best.weights), start=best.solution, progress=report, exact=model.options.exact)
        best = max(baseline, judge.judge(best.weights, solution), key=lambda trial: trial.merit)
    yield replace(result(best, steps), interrupted=False)


def _method(model: Model, plan: Plan) -> str:
    option = model.config and model.config.option("runtime.learn.method", "learn")
    name = plan.method or (option.value if option else _METHODS[0])
    method = next((ours for ours, theirs in _CLASSES.items() if re.fullmatch(theirs, name.rpartition(".")[2])), name)
    if method not in _METHODS:
        raise UsageError(f"`{name}` is no way to learn. Expected {listed([f'`{one}`' for one in _METHODS], 'or')}.")
    return method


def _number(model: Model, name: str) -> int | None:
    option = model.config and model.config.option(name, "learn")
    return int(option.value) if option else None
