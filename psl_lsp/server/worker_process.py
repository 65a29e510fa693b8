"""The other end of a `Worker`. Each frame from the server is a pickled job, or if it is empty cancels the last one."""

import os
import pickle
import signal
import struct
import sys
import time
import traceback
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import BinaryIO, NoReturn

from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.system_errors import described, is_lack_of_memory

HEADER = struct.Struct("<Q")

_SECONDS_BETWEEN_REPORTS = 0.1


class WorkerError(Exception):
    """A job failed through no fault of the model or the call."""


class _Cancelled(BaseException):
    """No handler of ordinary errors inside a job may swallow it."""


def framed(payload: bytes) -> bytes:
    return HEADER.pack(len(payload)) + payload


def kill_group(worker: int) -> None:
    """Ends a worker and the programs that a pipeline has started in it, on systems with process groups."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(worker, signal.SIGKILL)


def main(niceness: int) -> None:
    # The pipes move aside, so that nothing that a library prints or reads can get into them.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    jobs: SimpleQueue[tuple[bytes, Event]] = SimpleQueue()
    Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        _Call(answers, *jobs.get()).perform()


def _listen(requests: BinaryIO, jobs: SimpleQueue[tuple[bytes, Event]]) -> None:
    cancelled = Event()
    while len(header := requests.read(HEADER.size)) == HEADER.size:
        if job := requests.read(*HEADER.unpack(header)):
            cancelled = Event()
            jobs.put((job, cancelled))
        else:
            cancelled.set()
    _end()


def _end() -> NoReturn:
    """For when the server has gone."""
    kill_group(os.getpid())
    os._exit(0)


class _Call:
    def __init__(self, answers: BinaryIO, job: bytes, cancelled: Event) -> None:
        self._answers, self._job, self._cancelled = answers, job, cancelled
        self._stage, self._reported = "", 0.0
        # The solver reports from several threads.
        self._sending = Lock()

    def perform(self) -> None:
        self._send("accepted")
        try:
            self._send("result", pickle.loads(self._job)(self._report))
        except _Cancelled:
            self._send("error", WorkerError("The work was cancelled."))
        except Exception as error:
            self._send("error", _for_the_server(error))

    def _report(self, stage: str, done: float, /) -> None:
        if self._cancelled.is_set():
            raise _Cancelled
        if stage != self._stage or time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._stage, self._reported = stage, time.monotonic()
            self._send("progress", stage, float(done))

    def _send(self, *message: object) -> None:
        frame = framed(pickle.dumps(message))
        with self._sending:
            try:
                self._answers.write(frame)
                self._answers.flush()
            except OSError:
                _end()


def _for_the_server(error: Exception) -> Exception:
    """One of three plain kinds, which the server can unpickle without the engine."""
    if isinstance(error, ModelError):
        return ModelError(error.diagnostics)
    if isinstance(error, UsageError):
        return UsageError(str(error))
    if is_lack_of_memory(error):
        return WorkerError("There is not enough memory for this model.")
    if isinstance(error, OSError):
        return UsageError(described(error))
    traceback.print_exception(error)
    return WorkerError(f"psl-lsp failed with {error!r}. The server's log has the details.")
