"""Live mode: once a model has been run, its beliefs follow the edits to its rules and decisions taken elsewhere."""

import asyncio
from contextlib import suppress
from functools import partial

from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.ide.analysis import Analysis
from psl_lsp.server import jobs
from psl_lsp.server.messages import Options
from psl_lsp.server.runs import SMALL_MODEL, History, Runs
from psl_lsp.server.worker_process import WorkerError

_PAUSE_IN_TYPING = 0.02


class Live:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._started: dict[History, tuple[Analysis, asyncio.Task[None]]] = {}

    def follow(self, analyses: dict[History, Analysis], options: Options) -> None:
        """Each version gets one try, which a newer version cancels."""
        for history, (analysis, task) in list(self._started.items()):
            if analyses.get(history) is not analysis or not is_live(history, options):
                task.cancel()
                del self._started[history]
        for history, analysis in analyses.items():
            if history not in self._started and is_live(history, options) and _is_due(history, analysis):
                run = self._run(history, guarded_step(history, analysis, options))
                self._started[history] = analysis, asyncio.create_task(run)

    def try_again(self, history: History) -> None:
        """Gives the present version another try, because the stored decisions have changed."""
        if started := self._started.pop(history, None):
            started[1].cancel()

    def cancel(self) -> None:
        for _, task in self._started.values():
            task.cancel()

    async def _run(self, history: History, step: jobs.Step) -> None:
        await asyncio.sleep(_PAUSE_IN_TYPING)
        # The status and the diagnostics tell of a failure.
        with suppress(ModelError, UsageError, WorkerError):
            await self._runs.run(history.path, step)


def is_live(history: History, options: Options) -> bool:
    mode = options.get("live", "auto")
    return options.get("trusted", False) and (mode == "on" or (mode == "auto" and history.size <= SMALL_MODEL))


def guarded_step(history: History, analysis: Analysis, options: Options) -> jobs.Step:
    """For a run that nobody has asked for."""
    limit = analysis.settings.max_groundings if options.get("live") == "on" else 10 * SMALL_MODEL
    known = set(history.good.results.rules if history.good and history.good.results else ())
    return partial(jobs.live_step, limit, known, decisions=history.decisions)


def _is_due(history: History, analysis: Analysis) -> bool:
    """Other data may be of any size, so reading it takes an explicit run."""
    if history.running or history.good is None or history.last is None:
        return False
    is_edited = analysis.inputs != history.last.inputs and analysis.inputs != history.good.inputs
    has_same_data = analysis.inputs.stamps == history.good.inputs.stamps
    return (is_edited or history.behind) and has_same_data and not analysis.errors
