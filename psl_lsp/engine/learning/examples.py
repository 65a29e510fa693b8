"""A grounded split as a function of the weights."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.engine.inference import Inference
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.scoring import Criterion
from psl_lsp.engine.solver import solve
from psl_lsp.progress import Progress, silent
from psl_lsp.source import Location

# Up to here an exact solve is as quick as a rough one, and needs no compiled code.
_FEW_ROWS = 300
_SIGNIFICANT_DIGITS = 4
# No weight moves further than this factor from where it started.
_REACH = 1e3


class Trial(NamedTuple):
    """Of two trials, that with the greater `merit` is the better."""

    weights: Floats
    solution: Solution
    score: float
    merit: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Example:
    """For each rule, `slots` has its place among the learned weights or -1, and `counts` the number of its rows.

    `written` is infinite for a constraint, which weighs `hardness` times the largest weight. `truth` is by target, and
    NaN for a latent one.
    """

    problem: Problem
    slots: Ints
    counts: Ints
    written: Floats
    hardness: float
    truth: Floats
    criterion: Criterion

    @classmethod
    def of(cls, inference: Inference, slots: Mapping[Location, int], criterion: Criterion) -> "Example":
        rules, facts, options = inference.grounding.rules, inference.facts, inference.model.options
        truth = np.concatenate([table.truth for table in facts.tables.values()])
        return cls(
            inference.problem,
            np.array([slots.get(rule.statement.location, -1) for rule in rules], np.intp),
            np.array([rule.row_count for rule in rules], np.intp),
            np.array([rule.form.weight for rule in rules]),
            options.relax_multiplier if options.relax else np.inf,
            truth[facts.target_atoms],
            criterion,
        )

    def under(self, weights: Floats) -> Problem:
        by_rule = np.where(self.slots < 0, self.written, weights[self.slots])
        is_hard = np.isinf(by_rule)
        by_rule[is_hard] = self.hardness * (by_rule[~is_hard].max(initial=0) or 1)
        return replace(self.problem, weights=by_rule.repeat(self.counts))

    def attempt(self, start: Solution, weights: Floats, progress: Progress = silent) -> Trial:
        return self.judge(weights, solve_quickly(self.under(weights), start, progress))

    def judge(self, weights: Floats, solution: Solution) -> Trial:
        """Many metrics move in steps, so the squared error settles ties."""
        score = self.criterion(solution.beliefs)
        return Trial(weights, solution, score, (self.criterion.merit(score), -self.error(solution.beliefs)))

    def error(self, beliefs: Floats) -> float:
        return float(np.nansum((beliefs - self.truth) ** 2))

    def potentials(self, beliefs: Floats) -> Floats:
        """What each learned rule would cost with the weight 1."""
        distances = self.problem.distances(self.problem.excesses(beliefs))
        return self.by_slot(np.where(self.problem.squared, distances**2, distances))

    def by_slot(self, amounts: Floats) -> Floats:
        return np.bincount(self.slots.repeat(self.counts) + 1, amounts).astype(np.float64)[1:]


def solve_quickly(problem: Problem, start: Solution | None, progress: Progress = silent) -> Solution:
    return solve(problem, start=start, progress=progress, rough=problem.row_count > _FEW_ROWS)


def origin_of(written: Floats) -> Floats:
    """Weights change by factors, so a zero starts out small instead."""
    return np.where(written > 0, written, written[written > 0].min() / 10 if written.any() else 1.0)


def weights_at(origin: Floats, shifts: Floats) -> Floats:
    """`shifts` are logarithms. The weights are rounded as they will be written, so that their score is the file's."""
    factors = np.exp(shifts - shifts.mean()).clip(1 / _REACH, _REACH)
    return np.array([float(f"{weight:.{_SIGNIFICANT_DIGITS}g}") for weight in origin * factors])
