"""Work-done progress. The work never waits for the client to make the bar."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from lsprotocol import types

from psl_lsp.progress import Progress
from psl_lsp.server.connection import Connection

# A bar must not go back, so each stage has its own part of it.
_PERCENTAGES = {"Reading data": (0, 20), "Grounding": (20, 40)}
_LATER_STAGES = (40, 100)


@contextmanager
def progress_bar(connection: Connection, title: str, token: types.ProgressToken | None) -> Iterator[Progress]:
    """Its button cancels the current task. `token` is the client's, if it has given one."""
    bars, task = connection.work_done_progress, asyncio.current_task()
    own = str(uuid4()) if token is None else token
    shown, has_ended = 0, False

    def begin(created: Future[Any] | None = None) -> None:
        if created and (created.cancelled() or created.exception()):
            return
        bars.begin(own, types.WorkDoneProgressBegin(title, cancellable=True, percentage=0))
        bars.tokens[own].add_done_callback(lambda _: task and task.cancel())
        if has_ended:
            bars.end(own, types.WorkDoneProgressEnd())

    def report(stage: str, done: float, /) -> None:
        nonlocal shown
        start, end = _PERCENTAGES.get(stage, _LATER_STAGES)
        shown = max(shown, min(round(start + done * (end - start)), 100))
        if own in bars.tokens:
            bars.report(own, types.WorkDoneProgressReport(cancellable=True, message=stage, percentage=shown))

    if token is not None:
        begin()
    elif connection.supports("window.work_done_progress"):
        params = types.WorkDoneProgressCreateParams(own)
        connection.protocol.send_request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params).add_done_callback(begin)
    try:
        yield report
    finally:
        has_ended = True
        if own in bars.tokens:
            bars.end(own, types.WorkDoneProgressEnd())
