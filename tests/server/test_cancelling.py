"""A run that is cancelled too late to stop it."""

import asyncio
from functools import partial

import pytest

from psl_lsp.server import jobs
from psl_lsp.server.buffers import Buffers
from psl_lsp.server.runs import Runs
from psl_lsp.server.viewer.jobs import answer
from psl_lsp.server.workspace import Workspace
from tests.fixtures import write_model


async def test_the_panel_and_the_hovers_keep_the_same_result(tmp_path):
    path = write_model(tmp_path, "1: Seen(X) -> Is(X) ^2\n1: !Is(X) ^2\n", {"Seen/1": "a"}, {"Is/1": "a"})
    runs = Runs(Workspace(Buffers()), lambda: None, print)
    call = runs.worker.call

    async def call_that_is_cancelled_as_it_ends(*arguments):
        runs.worker.call = call
        await call(*arguments)
        raise asyncio.CancelledError

    try:
        first = await runs.run(path)
        path.write_text(path.read_text().replace("1: Seen", "30: Seen"))
        runs.worker.call = call_that_is_cancelled_as_it_ends
        with pytest.raises(asyncio.CancelledError):
            await asyncio.create_task(runs.run(path))
        overview = await call(partial(answer, path, jobs.Texts.of(runs.analysis_to_run(path)), "overview", {}))
    finally:
        await runs.worker.close()
    assert overview["summary"]["objective"] == runs.histories[0].good.results.objective == first["objective"]
