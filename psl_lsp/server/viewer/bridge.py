"""The server's side of the panel. It passes requests to the worker, and notices decisions taken elsewhere."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.files import stamp_of
from psl_lsp.model.decisions import TAKING_BACK
from psl_lsp.server.jobs import Texts
from psl_lsp.server.pipelines.requests import Pipelines
from psl_lsp.server.runs import History
from psl_lsp.server.state import SECONDS_BETWEEN_POLLS, Server
from psl_lsp.server.uris import path_of
from psl_lsp.server.viewer import jobs
from psl_lsp.server.viewer.encoding import encoded, failure_of
from psl_lsp.server.viewer.protocol import PREFIX, REQUESTS, Failure, Reply
from psl_lsp.server.worker_process import WorkerError
from psl_lsp.store.location import store_path

_CHANGING_THE_VIEW = ("whatIf", "show", "deleteRun")


class Bridge:
    def __init__(self, server: Server, pipelines: Pipelines) -> None:
        self._server, self._pipelines = server, pipelines
        self._last_run = self._changes_of_view = 0
        self._stamps: WeakKeyDictionary[History, object] = WeakKeyDictionary()
        self._watch: asyncio.Task[None] | None = None
        for name, request in REQUESTS.items():
            server.connection.request(PREFIX + name, request.params, partial(self._reply, name))

    def watch_stores(self) -> None:
        self._watch = asyncio.create_task(self._keep_watching())

    @property
    def _revision(self) -> int:
        """Counted here, so that it keeps growing when the worker is replaced."""
        self._last_run = max([self._last_run, *(history.number for history in self._server.runs.histories)])
        return self._last_run + self._changes_of_view

    async def _reply(self, name: str, params: Mapping[str, Any]) -> Reply:
        try:
            result = await self._result(name, params)
        except asyncio.CancelledError:
            if (request := asyncio.current_task()) and request.cancelling():
                raise
            result = Failure("usage", "Inference was cancelled.")
        except ModelError as error:
            result = failure_of(error.diagnostics)
        except UsageError as error:
            result = Failure("usage", str(error))
        if isinstance(result, Failure):
            return Reply(revision=self._revision, failure=encoded(result))
        self._changes_of_view += name in _CHANGING_THE_VIEW
        return Reply(revision=self._revision, result=result)

    async def _result(self, name: str, params: Mapping[str, Any]) -> object:
        runs, file = self._server.runs, path_of(params["model"])
        # Another model that shares this file may have been run since.
        own = (history for history in runs.histories if history.path == file)
        history = next(own, None) or runs.history_of(file) or runs.track(file)
        if REQUESTS[name].runs:
            if not await self._pipelines.steer(history.path, name, params):
                await self._server.until_cancelled(self._steer(history, name, params))
            name = "overview"
        texts = Texts.of(runs.analysis_to_run(history.path))
        paths = {key: path_of(params[key]) for key in ("uri", "folder") if key in params}
        answer = runs.worker.call(partial(jobs.answer, history.path, texts, name, {**params, **paths}))
        return await (self._server.until_cancelled(answer) if name == "whatIf" else answer)

    async def _steer(self, history: History, name: str, params: Mapping[str, Any]) -> None:
        server = self._server
        server.workspace.look_at_disk()
        with suppress(ModelError):
            await server.runs.run(history.path, partial(jobs.steer, name, params))
        failed = None if history.last is history.good else history.last
        # Only a step that takes decisions back is stored whatever comes of it. Otherwise the model is as it was.
        if failed and name != "undo" and params.get("kind") not in TAKING_BACK:
            history.last = history.good
        else:
            history.decisions = True
        server.refresh()
        if failed:
            raise ModelError(failed.diagnostics)

    async def _keep_watching(self) -> None:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_POLLS)
            for history in list(self._server.runs.histories):
                analysis = self._server.workspace.analysis(history.path)
                if analysis and history.last and history.decisions and not history.running:
                    stamp = stamp_of(store_path(analysis.model))
                    if stamp != self._stamps.get(history):
                        self._stamps[history] = stamp
                        # The next run tells of a store that cannot be read.
                        with suppress(ModelError, UsageError, WorkerError):
                            await self._catch_up(history, Texts.of(analysis))

    async def _catch_up(self, history: History, texts: Texts) -> None:
        """Saving a run changes the store too, so only the worker can tell whether the result is out of date."""
        server = self._server
        history.behind = await server.runs.worker.call(partial(jobs.is_behind, history.path, texts))
        if history.behind:
            server.live.try_again(history)
        server.refresh_soon()
