"""The command that learns weights. It changes no file: the client shows the result, and the user accepts it or not."""

import asyncio
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from psl_lsp.model.loading import load_model
from psl_lsp.progress import Progress
from psl_lsp.server.jobs import Texts, reader_of
from psl_lsp.server.messages import FileChange, LearnResult
from psl_lsp.server.progress_bar import progress_bar
from psl_lsp.server.state import Server
from psl_lsp.server.worker import Worker
from psl_lsp.source import Source

if TYPE_CHECKING:
    from psl_lsp.api.learning.learned import Learned

_Outcome = tuple[str, list[tuple[Source, Source]]]

# In the worker, where it outlives a job that is cancelled.
_best: list["Learned"] = []


async def learn(server: Server, path: Path, token: types.ProgressToken | None) -> LearnResult:
    """Cancelling gives the best weights so far. It has a worker of its own, so runs and the panel need not wait."""
    texts, worker = Texts.of(server.runs.analysis_to_run(path)), Worker(niceness=0)
    try:
        with progress_bar(server.connection, f"Learning {path.name}", token) as progress:
            outcome = await worker.call(partial(_learn, texts), progress)
    except asyncio.CancelledError:
        if (outcome := await worker.call(_best_so_far)) is None:
            raise
    finally:
        await worker.close()
    assert outcome is not None
    message, changes = outcome
    files = [FileChange(uri=server.buffers.uri(old.path), before=old.text, after=new.text) for old, new in changes]
    return LearnResult(message=message, changes=files)


def _learn(texts: Texts, progress: Progress) -> _Outcome | None:
    from psl_lsp.api.learning.learn import Plan, improvements
    from psl_lsp.executors import IN_PLACE

    # A rule file may have another config for learning than for inference.
    load = partial(load_model, texts.path, read=reader_of(texts.sources))
    for learned in improvements(load, Plan(executor=IN_PLACE), progress):
        _best[:] = [learned]
    return _best_so_far(progress)


def _best_so_far(progress: Progress) -> _Outcome | None:
    return (f"{_best[0].verdict}.", _best[0].changes()) if _best else None
