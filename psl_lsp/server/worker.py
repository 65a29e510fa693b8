"""A process that does slow work for the server, one call at a time. If it dies, the next call starts another."""

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from psl_lsp.progress import Progress, silent
from psl_lsp.server.worker_process import HEADER, WorkerError, framed, kill_group

R = TypeVar("R")


class Worker:
    """A job is a picklable function of a `Progress`, such as a `partial` of a function at the top of a module."""

    def __init__(self, niceness: int) -> None:
        self.processes_started = 0
        self._niceness = niceness
        self._process: Process | None = None
        self._reaping: asyncio.Task[None] | None = None
        self._is_closed = False
        self._turn = asyncio.Lock()
        self._abandoned: asyncio.Task[Any] | None = None
        """The exchange of a cancelled job that has not stopped yet, and may take long to."""
        self._spare_time_calls: set[asyncio.Task[Any]] = set()

    async def call(self, job: Callable[[Progress], R], progress: Progress = silent) -> R:
        """Raises the job's `ModelError` or `UsageError`, and otherwise `WorkerError`.

        A cancelled call ends at once. Its job ends at its next report of progress, and the next call waits for that.
        """
        for spare in self._spare_time_calls:
            spare.cancel()
        return await self._call(job, progress, is_brief=False)

    async def call_in_spare_time(self, job: Callable[[Progress], R], lull: float = 0, *, is_brief: bool) -> R:
        """Starts when no other call has come for `lull` seconds. Gives way to each that does, and starts again.

        A brief job never counts as stuck. If it is slow the machine is busy, and a new process would be slower still.
        """

        async def after_a_lull() -> R:
            await asyncio.sleep(lull)
            return await self._call(job, silent, is_brief=is_brief)

        while True:
            attempt = asyncio.create_task(after_a_lull())
            self._spare_time_calls.add(attempt)
            try:
                await asyncio.wait([attempt])
            finally:
                self._spare_time_calls.remove(attempt)
                attempt.cancel()
            if not attempt.cancelled():
                return attempt.result()

    def kill_if_stuck(self, seconds: float) -> None:
        """Ends the process, and all that it holds, if a job that is now cancelled has not stopped by then."""
        if abandoned := self._abandoned:
            asyncio.get_running_loop().call_later(seconds, lambda: None if abandoned.done() else self._kill())

    async def close(self) -> None:
        """Ends the process, and starts no other."""
        self._is_closed = True
        self._kill()
        # A call may be starting a process just now.
        async with self._turn:
            if self._reaping:
                await self._reaping

    def _kill(self) -> None:
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError):
                self._process.kill()
            # The server may exit before it has seen the process end.
            kill_group(self._process.pid)

    async def _call(self, job: Callable[[Progress], R], progress: Progress, *, is_brief: bool) -> R:
        request = framed(pickle.dumps(job))
        await self._turn.acquire()
        cancelled = asyncio.Event()
        exchange = asyncio.create_task(self._exchange(request, progress, cancelled))
        exchange.add_done_callback(self._end_turn)
        try:
            return cast(R, await asyncio.shield(exchange))
        except asyncio.CancelledError:
            cancelled.set()
            if not exchange.done():
                self._abandoned = None if is_brief else exchange
                self._send(framed(b""))
            raise

    def _end_turn(self, exchange: asyncio.Task[Any]) -> None:
        self._abandoned = None
        self._turn.release()
        if not exchange.cancelled():
            # Nobody else looks at the failure of an abandoned job.
            exchange.exception()

    async def _exchange(self, request: bytes, progress: Progress, cancelled: asyncio.Event) -> object:
        # A process that died while it was idle must not cost a call.
        if self._process is None or not await self._hand_over(request, cancelled):
            if self._is_closed:
                raise WorkerError("The server is shutting down.")
            self._process = await _spawn(self._niceness)
            self._reaping = asyncio.create_task(_reap(self._process))
            self.processes_started += 1
            if self._is_closed:
                self._kill()
            await self._hand_over(request, cancelled)
        while message := await self._receive():
            match message:
                case ("progress", stage, done) if not cancelled.is_set():
                    progress(stage, done)
                case ("result", result):
                    return result
                case ("error", error):
                    raise error
        raise WorkerError("The worker process ended unexpectedly. It may have run out of memory.")

    async def _hand_over(self, request: bytes, cancelled: asyncio.Event) -> bool:
        """Whether the process has confirmed that it has the job."""
        if cancelled.is_set():
            raise asyncio.CancelledError
        self._send(request)
        return await self._receive() is not None

    def _send(self, frame: bytes) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(frame)

    async def _receive(self) -> tuple[Any, ...] | None:
        """None once the process has ended."""
        if self._process is None or self._process.stdout is None:
            return None
        try:
            [size] = HEADER.unpack(await self._process.stdout.readexactly(HEADER.size))
            return cast(tuple[Any, ...], pickle.loads(await self._process.stdout.readexactly(size)))
        except asyncio.IncompleteReadError:
            await self._process.wait()
            self._process = None
            return None


async def _reap(process: Process) -> None:
    await process.wait()
    kill_group(process.pid)


async def _spawn(niceness: int) -> Process:
    # With `-P`, and away from the workspace, no file of the user's can pass for a module.
    command = (sys.executable, "-P", "-c", f"from psl_lsp.server.worker_process import main; main({niceness})")
    try:
        return await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, cwd=Path(__file__).parent, process_group=0
        )
    except OSError as error:
        raise WorkerError(f"The worker process cannot start. {error.strerror}.") from error
