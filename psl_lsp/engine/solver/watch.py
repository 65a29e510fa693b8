"""The solver's tie to its caller: the time limit and the progress report."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from psl_lsp.engine.solver import threads
from psl_lsp.progress import Progress, silent

Job = TypeVar("Job")
Result = TypeVar("Result")

REPORT_SECONDS = 0.05


class Watch:
    """Any thread may ask whether to stop. Only the one that made the watch reports progress."""

    def __init__(self, time_limit: float | None = None, progress: Progress = silent) -> None:
        self._deadline = math.inf if time_limit is None else time.monotonic() + time_limit
        self.progress = progress
        self._owner = threading.get_ident()
        self._next_report = -math.inf
        self._done = 0.0
        self._lock = threading.Lock()

    def advance(self, part: float) -> None:
        """Note that a further part of the whole is done."""
        with self._lock:
            self._done = min(self._done + part, 1.0)

    def expired(self) -> bool:
        """Whether to stop. Also reports progress when that is due, which may raise to cancel the work."""
        now = time.monotonic()
        if now >= self._next_report and threading.get_ident() == self._owner:
            self._next_report = now + REPORT_SECONDS
            self.progress("Solving", self._done)
        return now >= self._deadline

    def map(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        """Do the jobs in other threads, while this one reports progress and passes a cancellation on to them."""
        with ThreadPoolExecutor(threads.COUNT) as pool:
            futures = [pool.submit(function, job) for job in jobs]
            try:
                while wait(futures, REPORT_SECONDS).not_done:
                    self.expired()
            except BaseException:
                self._deadline = -math.inf
                pool.shutdown(cancel_futures=True)
                raise
        return [future.result() for future in futures]
