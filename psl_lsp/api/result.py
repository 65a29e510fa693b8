"""Inference for Python programs."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from psl_lsp.api.given_data import Tables, given_data, with_given
from psl_lsp.api.output.beliefs import values_by_arguments, write_beliefs
from psl_lsp.api.run import Run, Summary, run
from psl_lsp.diagnostics import Diagnostic, counted
from psl_lsp.engine.amending import atoms_of
from psl_lsp.engine.problem import Status
from psl_lsp.lint.reporting import reported
from psl_lsp.model.loading import load_model
from psl_lsp.model.lookup import find_atom, find_table
from psl_lsp.progress import Progress, silent
from psl_lsp.settings import load_settings
from psl_lsp.store.location import stored_decisions

if TYPE_CHECKING:
    from psl_lsp.api.learning.evaluation import Contribution
    from psl_lsp.api.steering.comparison import Comparison
    from psl_lsp.executors import Where
    from psl_lsp.explain.explainer import Explainer
    from psl_lsp.explain.views import Chain, Explanation, RuleSummary

_QUICK_TO_SURVEY = 100_000


def infer(
    path: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    observations: Tables | None = None,
    targets: Tables | None = None,
    truth: Tables | None = None,
    decisions: bool = True,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> "Result":
    """Runs a rule file or config. `data` is the config for a rule file, and `time_limit` the solver's, in seconds.

    `observations`, `targets` and `truth` take the place of the config's, for the predicates that they name.
    The `decisions` that are stored for the model apply, unless they are switched off.
    Raises `ModelError` if the model has errors, and its subclass `InfeasibleError` if its constraints conflict.
    """
    model = load_model(Path(path), data=None if data is None else Path(data))
    model = with_given(model, given_data(observations, targets, truth))
    standing = stored_decisions(model) if decisions else ()
    return Result(run(model, decisions=standing, time_limit=time_limit, progress=progress))


class Result:
    """The beliefs of one run. Atoms are named as in a rule: `'Knows("ann", "bob")'`."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @property
    def status(self) -> Status:
        return self.run.summary["status"]

    @property
    def objective(self) -> float:
        return self.run.inference.solution.objective

    @property
    def summary(self) -> Summary:
        return self.run.summary

    @property
    def metrics(self) -> dict[str, dict[str, float]]:
        """The scores of each predicate that has truth data, by the name of the metric."""
        return self.run.summary.get("metrics", {})

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """The warnings and hints that came up, apart from those that the settings or comments hide."""
        return reported(self.run.diagnostics, self.run.model, load_settings(self.run.model.path))

    def value(self, atom: str) -> float:
        """The belief in a target, or the value of an observation."""
        return float(self.run.inference.values[find_atom(self.run.inference.facts, atom)])

    def beliefs(self, predicate: str) -> dict[tuple[str, ...], float]:
        """The belief in each target of a predicate, by its arguments."""
        inference = self.run.inference
        table = find_table(inference.facts, predicate)
        return values_by_arguments(inference.facts, table, table.is_target, inference.values[atoms_of(table)])

    def columns(self, predicate: str) -> dict[str, np.ndarray]:
        """The same as arrays, `argument_1` and so on and `belief`, from which any library makes a data frame."""
        inference = self.run.inference
        table = find_table(inference.facts, predicate)
        arguments = np.array(inference.facts.constants, object)[table.arguments[table.is_target].T]
        named = {f"argument_{number}": column for number, column in enumerate(arguments, 1)}
        return named | {"belief": inference.values[atoms_of(table)][table.is_target]}

    def explain(self, atom: str, per_group: int = 3) -> "Explanation":
        """Why an atom has its value, with its range, and with the strongest `per_group` groundings of each rule."""
        self.explainer.range_of(atom)
        if self.run.inference.problem.row_count <= _QUICK_TO_SURVEY:
            # So that the other atoms in the explanation say whether they are undecided, too.
            self.explainer.undecided_flags()
        return self.explainer.explain(atom, per_group)

    def chains(self, atom: str) -> tuple["Chain", ...]:
        """The strongest forces on a target, up and down, traced back to observations."""
        return self.explainer.chains(atom)

    def undecided(self) -> list[str]:
        """The targets that have other values in other optimal solutions."""
        return self.explainer.undecided()

    def rules(self) -> tuple["RuleSummary", ...]:
        """How often each rule is grounded, active and violated, and what it costs."""
        return self.explainer.rules()

    def contributions(
        self, metric: str | None = None, *, executor: "Where" = None, progress: Progress = silent
    ) -> list["Contribution"]:
        """For each rule, what becomes of a metric when that rule alone is switched off."""
        from psl_lsp.api.learning.evaluation import contributions

        return contributions(self.run, metric, executor, progress)

    @cached_property
    def explainer(self) -> "Explainer":
        """Has the rest: pages of reasons, ground rules and atoms, and the rule-atom graph."""
        from psl_lsp.explain.explainer import Explainer

        return Explainer(self.run.inference)

    def compare(self, later: "Result") -> "Comparison":
        """What has moved from this run to another, of this model or of any other."""
        from psl_lsp.api.steering.comparison import Comparison

        return Comparison(self, later)

    def write(self, folder: str | PathLike[str]) -> list[Path]:
        """Writes the files of `psl-lsp infer --output`."""
        return write_beliefs(self.run.inference, Path(folder))

    def __repr__(self) -> str:
        shaped = f", shaped by {counted(count, 'decision')}" if (count := self.summary["decisions"]) else ""
        return f"<Result {self.status}, objective {self.objective:.6g}, {self.summary['targets']:,} targets{shaped}>"
