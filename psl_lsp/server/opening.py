"""The first check of a large file takes seconds, so it runs in a thread while other files are served."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from psl_lsp.server.workspace import Workspace

# About 300 rules.
LARGE_TEXT = 20_000


class Openings:
    """`on_ready` is told of each file once its rules are known, and analysing it costs no more than an edit."""

    def __init__(self, workspace: Workspace, on_ready: Callable[[Path], None]) -> None:
        self._workspace, self._on_ready = workspace, on_ready
        self._pending: dict[Path, asyncio.Task[None]] = {}

    def __contains__(self, path: Path) -> bool:
        return path in self._pending

    def begin(self, path: Path) -> None:
        if path not in self._pending:
            self._pending[path] = asyncio.create_task(self._rehearse(path))

    async def ready(self, path: Path) -> None:
        if pending := self._pending.get(path):
            # Unlike `await`, this passes no cancellation on.
            await asyncio.wait([pending])

    async def _rehearse(self, path: Path) -> None:
        try:
            await asyncio.to_thread(self._workspace.rehearse, path)
        finally:
            del self._pending[path]
            self._on_ready(path)
