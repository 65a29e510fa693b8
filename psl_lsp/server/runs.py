"""The runs of inference, and what is known of each model that has been run."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from psl_lsp.diagnostics import Diagnostic, ModelError, UsageError
from psl_lsp.files import stamp_of
from psl_lsp.ide.analysis import Analysis, Inputs
from psl_lsp.ide.digests import Results
from psl_lsp.progress import Progress, silent
from psl_lsp.server import jobs
from psl_lsp.server.worker import Worker
from psl_lsp.server.worker_process import WorkerError
from psl_lsp.server.workspace import Workspace

if TYPE_CHECKING:
    from psl_lsp.api.run import Summary

SMALL_MODEL = 50_000
"""In ground rules."""

_MODELS_KEPT = 3
_PATIENCE = 1.0
# Parts of a large review cannot give way, so it lets the panel's first requests pass.
_LULL = 1.0
_SECONDS_FOR_A_REVIEW = 2.0


@dataclass(eq=False)
class Attempt:
    """A run that has ended. It has `results`, or else `failure` says why not.

    `process` is the number of the worker's process that holds the whole result.
    """

    inputs: Inputs
    diagnostics: list[Diagnostic] = field(default_factory=list)
    summary: "Summary | None" = None
    results: Results | None = None
    failure: str = ""
    process: int = 0


@dataclass(eq=False)
class History:
    """`path` is the file that was run, and `good` the last attempt with results. `number` grows with each of those."""

    path: Path
    last: Attempt | None = None
    good: Attempt | None = None
    number: int = 0
    running: bool = False
    decisions: bool = True
    behind: bool = False
    """Another process has stored a decision since."""
    explaining: asyncio.Task[None] | None = None
    explained: asyncio.Event = field(default_factory=asyncio.Event)
    """Hovers have the atoms of the last result. If its review is quick, that is done too."""

    @property
    def size(self) -> int:
        return self.good.summary["ground_rules"] if self.good and self.good.summary else 0


class Runs:
    def __init__(self, workspace: Workspace, on_change: Callable[[], None], log: Callable[[str], None]) -> None:
        self.worker = Worker(niceness=0)
        self.histories: list[History] = []
        """The latest first."""
        self._workspace, self._on_change, self._log = workspace, on_change, log
        self._turn = asyncio.Lock()
        self._count = 0
        self._discarding: asyncio.Task[None] | None = None

    def analysis_to_run(self, path: Path) -> Analysis:
        if analysis := self._workspace.analysis(path):
            return analysis
        reason = "is neither a rule file nor a PSL config" if stamp_of(path) else "is not a saved file"
        raise UsageError(f"`{path.name}` cannot be run: it {reason}.")

    def history_of(self, path: Path) -> History | None:
        """Of the latest run that a rule file, config or data file took part in."""
        for history in self.histories:
            analysis = self._workspace.analysis(history.path)
            if path == history.path or (
                analysis and (path in analysis.inputs.sources or path in analysis.inputs.stamps)
            ):
                return history
        return None

    def track(self, path: Path) -> History:
        """A rule file and its config have one history."""
        identity = self.analysis_to_run(path).inputs.identity
        known = {history: self._workspace.analysis(history.path) for history in self.histories}
        same = (history for history, analysis in known.items() if analysis and analysis.inputs.identity == identity)
        history = next(same, None) or History(path)
        self.histories = [history, *(other for other in self.histories if other is not history)]
        return history

    async def run(self, path: Path, step: jobs.Step = jobs.explicit_step, progress: Progress = silent) -> "Summary":
        """Raises `ModelError` if the model has errors. If it is infeasible, the summary says so."""
        async with self._turn:
            history = self.track(path)
            history.running = True
            self._on_change()
            try:
                await self._forget_the_oldest()
                return await self._attempt(history, step, progress)
            finally:
                history.running = False
                self._on_change()

    def make_way(self) -> None:
        """For a run that the user starts or cancels. Ending the worker is better than waiting for unwanted work."""
        asyncio.get_running_loop().call_later(0.05, self.worker.kill_if_stuck, _PATIENCE)

    async def _attempt(self, history: History, step: jobs.Step, progress: Progress) -> "Summary":
        await self._workspace.settle(history.path)
        analysis = self.analysis_to_run(history.path)
        self._count += 1
        in_use = {other.number for other in self.histories}
        job = partial(jobs.infer, self._count, in_use, history.path, jobs.Texts.of(analysis), step)
        try:
            summary, results, diagnostics = await self.worker.call(job, progress)
        except WorkerError as error:
            history.last = Attempt(analysis.inputs, failure=str(error))
            raise
        except asyncio.CancelledError:
            self._discarding = asyncio.create_task(self._discard(self._count))
            raise
        history.last = attempt = Attempt(
            analysis.inputs, diagnostics, summary, results, process=self.worker.processes_started
        )
        history.behind &= results is None
        if summary is None:
            attempt.failure = diagnostics[0].message
            raise ModelError(diagnostics)
        if results is None:
            attempt.failure = "The hard constraints cannot all hold."
            return summary
        results.pending = True
        history.good, history.number, history.explained = attempt, self._count, asyncio.Event()
        if history.explaining:
            history.explaining.cancel()
        history.explaining = asyncio.create_task(self._explain(history, attempt, results, history.explained))
        return summary

    async def _discard(self, number: int) -> None:
        """A cancelled run may have ended all the same. The panel must not show a result that hovers know nothing of."""
        with suppress(WorkerError):
            await self.worker.call(partial(jobs.discard, number))

    async def _explain(self, history: History, attempt: Attempt, results: Results, explained: asyncio.Event) -> None:
        """Fetches all that hovers may ask for. Reviewing can be slow, so the atoms come before it and again after."""
        number, is_large = history.number, history.size > SMALL_MODEL
        in_spare_time = partial(self.worker.call_in_spare_time, is_brief=not is_large)

        async def fetch_atoms() -> None:
            first: int | None = 0
            while first is not None:
                atoms, first = await in_spare_time(partial(jobs.explain_rules, number, first))
                results.atoms.update(atoms)

        try:
            await fetch_atoms()
            asyncio.get_running_loop().call_later(0 if is_large else _SECONDS_FOR_A_REVIEW, explained.set)
            found = await in_spare_time(partial(jobs.review, number), _LULL if is_large else 0)
            attempt.diagnostics = [*attempt.diagnostics, *found]
            self._on_change()
            await fetch_atoms()
            results.reviewed = True
        except (WorkerError, UsageError) as error:
            self._log(f"The result of `{history.path.name}` could not be explained. {error}")
        finally:
            results.pending = False
            explained.set()

    async def _forget_the_oldest(self) -> None:
        while len(self.histories) > _MODELS_KEPT:
            # The panel can be open on a model that has not been run.
            oldest = min(reversed(self.histories[1:]), key=lambda history: history.good is not None)
            self.histories.remove(oldest)
            if oldest.explaining:
                oldest.explaining.cancel()
            with suppress(WorkerError):
                await self.worker.call(partial(jobs.forget, oldest.path))
