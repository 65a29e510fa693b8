"""Inference for Python programs."""

from os import PathLike
from pathlib import Path

from psl_lsp.api.output import target_rows, write_beliefs
from psl_lsp.api.running import Run, Summary, run
from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.problem import Status
from psl_lsp.model.loading import load_model
from psl_lsp.model.lookup import find_atom, find_table
from psl_lsp.progress import Progress, silent


def infer(
    path: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> "Result":
    """Runs a rule file or config. `data` is the config for a rule file, and `time_limit` the solver's, in seconds.

    Raises `ModelError` if the model has errors, and its subclass `InfeasibleError` if its constraints conflict.
    """
    model = load_model(Path(path), data=None if data is None else Path(data))
    return Result(run(model, time_limit=time_limit, progress=progress))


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
    def diagnostics(self) -> list[Diagnostic]:
        return self.run.diagnostics

    def value(self, atom: str) -> float:
        """The belief in a target, or the value of an observation."""
        return float(self.run.inference.values[find_atom(self.run.inference.facts, atom)])

    def beliefs(self, predicate: str) -> dict[tuple[str, ...], float]:
        """The belief in each target of a predicate, by its arguments."""
        return dict(target_rows(self.run.inference, find_table(self.run.inference.facts, predicate)))

    def write(self, folder: str | PathLike[str]) -> list[Path]:
        """Writes the files of `psl-lsp infer --output`."""
        return write_beliefs(self.run.inference, Path(folder))

    def __repr__(self) -> str:
        return f"<Result {self.status}, objective {self.objective:.6g}, {self.summary['targets']:,} targets>"
