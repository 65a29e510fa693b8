"""The server's parts, and the one place where a change in any of them reaches the client."""

import asyncio
import time
import traceback
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from psl_lsp.api.linting.check import Checked, merged
from psl_lsp.diagnostics import Diagnostic
from psl_lsp.ide.analysis import Analysis
from psl_lsp.ide.highlighting import closed_predicates
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.server.buffers import Buffers
from psl_lsp.server.connection import Connection, ContentModifiedError
from psl_lsp.server.data_checks import DataChecks, DataFindings
from psl_lsp.server.live import Live, is_live
from psl_lsp.server.messages import STATUS, Options, StatusParams
from psl_lsp.server.opening import Openings
from psl_lsp.server.publishing import Publisher, diagnostics_of
from psl_lsp.server.runs import History, Runs
from psl_lsp.server.status import current_attempt, status_of
from psl_lsp.server.uris import path_of
from psl_lsp.server.workspace import Workspace

R = TypeVar("R")

SECONDS_BETWEEN_POLLS = 0.5

# Long enough to take in the messages that came with an edit, such as more edits or a request for completions.
_MOMENT = 0.002
_REFRESHES = {
    "inlay_hint": types.WORKSPACE_INLAY_HINT_REFRESH,
    "code_lens": types.WORKSPACE_CODE_LENS_REFRESH,
    "semantic_tokens": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
}


class Server:
    def __init__(self) -> None:
        self.connection = Connection()
        self.options = Options()
        self.buffers = Buffers()
        self.workspace = Workspace(self.buffers)
        self.openings = Openings(self.workspace, self.note_edit)
        self.publisher = Publisher(self.connection, self.buffers)
        self.data = DataChecks(self.refresh_soon, self.connection.log)
        self.runs = Runs(self.workspace, self.refresh_soon, self.connection.log)
        self.live = Live(self.runs)
        self.pinned: set[Path] = set()
        """Files that were run without being open. They have diagnostics too."""
        self.cancellable: set[asyncio.Task[Any]] = set()
        """The runs that the user has started."""
        self._edited: dict[Path, None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._statuses: dict[History, StatusParams] = {}
        self._gathered: dict[Analysis, tuple[object, Checked]] = {}
        self._views: dict[str, object] = {}
        self._is_shut_down = False

    async def snapshot(self, uri: str) -> Snapshot | None:
        """None for a document that is not PSL's. It waits only if that is being opened."""
        path = path_of(uri)
        asked_about = self.buffers.open.get(path)
        await self.openings.ready(path)
        if self.buffers.open.get(path) is not asked_about:
            raise ContentModifiedError("The text has changed since this request.")
        analysis = self.workspace.analysis(path) or next(
            (analysis for analysis in self.analyses() if path in analysis.inputs.sources), None
        )
        if analysis is None or path not in analysis.inputs.sources:
            return None
        data, source = self.data.findings(analysis), analysis.inputs.sources[path]
        history = self.runs.history_of(path)
        if history is None or history.good is None:
            return Snapshot(analysis, source, data.samples, data.counts)
        ran = self.workspace.analysis(history.path)
        stale = history.behind or ran is None or ran.inputs != history.good.inputs
        other = history.path if ran and ran.inputs.identity != analysis.inputs.identity else None
        return Snapshot(analysis, source, data.samples, data.counts, history.good.results, stale, other)

    def analyses(self) -> list[Analysis]:
        """The models in view, the one that was edited last first."""
        paths = [*self._edited, *self.buffers.open, *self.pinned]
        return self.workspace.analyses(path for path in paths if path not in self.openings)

    def diagnostics(self, path: Path) -> list[Diagnostic]:
        """Those of a file as it is now."""
        if self._timer:
            self.refresh()
        return self.publisher.shown.get(path, [])

    def note_edit(self, path: Path) -> None:
        self.workspace.note_edit(path)
        if path in self.buffers.open:
            self._edited[path] = None
        else:
            self._edited.pop(path, None)
            self.pinned.discard(path)
        self.refresh_soon()

    def look_at_disk(self) -> None:
        if self.workspace.look_at_disk():
            self.refresh_soon()

    def keep_looking_at_disk(self) -> None:
        """Many clients cannot watch files, and none watches data outside its workspace."""
        started = time.monotonic()
        self.look_at_disk()
        pause = max(SECONDS_BETWEEN_POLLS, 10 * (time.monotonic() - started))
        asyncio.get_running_loop().call_later(pause, self.keep_looking_at_disk)

    def refresh_soon(self) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(_MOMENT, self.refresh)

    def refresh(self) -> None:
        """Brings the client up to date, and then starts the background work that is due."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if self._is_shut_down:
            return
        analyses = self.analyses()
        ran = {history: self.workspace.analysis(history.path) for history in self.runs.histories}
        self.pinned &= {history.path for history in ran}
        self._publish(analyses, ran)
        self._send_statuses(ran)
        self._refresh_views(analyses)
        self.workspace.keep_only({*self.buffers.open, *(history.path for history in ran)})
        self.live.follow({history: analysis for history, analysis in ran.items() if analysis}, self.options)
        self.data.keep_only(analyses)
        self.data.schedule([] if any(history.running for history in ran) else analyses)

    async def until_cancelled(self, run: Coroutine[Any, Any, R]) -> R:
        """Does work that the user has started, and can end with `psl.cancelInference`."""
        task = asyncio.create_task(run)
        self.cancellable.add(task)
        try:
            return await task
        except asyncio.CancelledError:
            self.runs.make_way()
            raise
        finally:
            self.cancellable.discard(task)

    async def shut_down(self) -> None:
        self._is_shut_down = True
        self.data.schedule([])
        self.live.cancel()
        await asyncio.gather(self.data.worker.close(), self.runs.worker.close())

    def _publish(self, analyses: list[Analysis], ran: dict[History, Analysis | None]) -> None:
        attempts = {analysis: current_attempt(history, analysis) for history, analysis in ran.items()}
        known, self._gathered = self._gathered, {}
        for analysis in analyses:
            data, attempt = self.data.findings(analysis), attempts.get(analysis)
            from_run = attempt.diagnostics if attempt else []
            open_data = [self.buffers.open[path].source for path in self.buffers.open if path in analysis.inputs.stamps]
            basis = (data.inputs, data.diagnostics, from_run, open_data)
            if analysis not in known or known[analysis][0] != basis:
                known[analysis] = basis, self._gather(analysis, data, from_run)
            self._gathered[analysis] = known[analysis]
        ours = {path for analysis in analyses for path in analysis.inputs.sources} | self.publisher.shown.keys()
        edited, self._edited = [path for path in self._edited if path in ours], {}
        self.publisher.publish(merged([checked for _, checked in self._gathered.values()]), edited)

    def _gather(self, analysis: Analysis, data: DataFindings, from_run: list[Diagnostic]) -> Checked:
        try:
            found = diagnostics_of(analysis, data, from_run, self.buffers)
        except Exception:
            # A fault in one check must not leave every other model without its diagnostics.
            self.connection.log(f"`{analysis.model.path.name}` could not be checked.\n{traceback.format_exc()}")
            found = []
        config = analysis.model.config
        return Checked(analysis.inputs.identity, config.source.path if config else None, found)

    def _send_statuses(self, ran: dict[History, Analysis | None]) -> None:
        before = self._statuses
        self._statuses = {
            history: status_of(history, analysis, self.buffers, live=is_live(history, self.options))
            for history, analysis in ran.items()
        }
        for history in before.keys() - self._statuses.keys():
            self.connection.notify(STATUS, before[history] | {"state": "idle", "message": "", "summary": None})
        for history, status in self._statuses.items():
            if status != before.get(history):
                self.connection.notify(STATUS, status)

    def _refresh_views(self, analyses: list[Analysis]) -> None:
        """A client asks again after an edit in the same file. Of other changes it must be told."""
        models = {analysis.inputs.identity: analysis.model for analysis in analyses}
        statuses = {history: (status["state"], status["run"]) for history, status in self._statuses.items()}
        views = {
            "inlay_hint": ({one.inputs.identity: self.data.findings(one).counts for one in analyses}, statuses),
            "code_lens": ({identity: model.candidates for identity, model in models.items()}, statuses),
            "semantic_tokens": {identity: closed_predicates(model) for identity, model in models.items()},
        }
        for view, content in views.items():
            has_changed = self._views.get(view, content) != content
            if has_changed and self.connection.supports(f"workspace.{view}.refresh_support"):
                self.connection.protocol.send_request(_REFRESHES[view])
            self._views[view] = content
