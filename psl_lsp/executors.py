"""Where independent runs are done: in this process, in local processes, or on a Dask cluster."""

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from threading import Thread
from typing import ParamSpec, TypeVar

from psl_lsp.diagnostics import UsageError
from psl_lsp.progress import Progress

Where = Executor | str | None
"""An executor, the address of a Dask scheduler, or None for this machine."""

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")

# Each process takes about a second to start and to load the solver.
_SECONDS_WORTH_PROCESSES = 6.0
_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_REPORTS = 0.1


class _InPlace(Executor):
    """Does each job at once, in the caller's thread."""

    def submit(
        self, fn: Callable[_Arguments, _Result], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> Future[_Result]:
        future: Future[_Result] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


IN_PLACE = _InPlace()


@contextmanager
def executor_for(where: Where, seconds: float) -> Iterator[Executor]:
    """`seconds` is a guess at the time that the work would take in this process."""
    if isinstance(where, Executor):
        yield where
    elif where is not None:
        with _cluster(where) as executor:
            yield executor
    elif seconds < _SECONDS_WORTH_PROCESSES or (os.cpu_count() or 1) == 1:
        yield IN_PLACE
    else:
        with _processes() as executor:
            yield executor


def results_of(
    executor: Executor, function: Callable[[_Job], _Result], jobs: Sequence[_Job], progress: Progress, stage: str
) -> list[_Result]:
    """In the order of the jobs. If `progress` raises, or a job does, those that have not begun are dropped."""
    futures: list[Future[_Result]] = []
    try:
        for job in jobs:
            progress(stage, sum(future.done() for future in futures) / len(jobs))
            futures.append(executor.submit(function, job))
        while pending := wait(futures, _SECONDS_BETWEEN_REPORTS).not_done:
            progress(stage, 1 - len(pending) / len(jobs))
            for future in futures:
                if future.done():
                    future.result()
        return [future.result() for future in futures]
    except BaseException:
        for future in futures:
            future.cancel()
        raise


@contextmanager
def _processes() -> Iterator[Executor]:
    # Unlike those of the standard library, these processes neither copy the caller nor run its script again.
    import loky

    pool = loky.ProcessPoolExecutor(initializer=_serve_only, initargs=(os.getpid(),))
    try:
        yield pool
    except BrokenExecutor as error:
        raise UsageError("A worker process ended unexpectedly. It may have run out of memory.") from error
    finally:
        pool.shutdown(kill_workers=True)


def _serve_only(caller: int) -> None:
    """A caller that is killed cannot shut its pool down, so each process watches for that."""
    import psutil

    def end_with_caller() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(caller)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_SECONDS_BETWEEN_REPORTS)
        os._exit(1)

    # Ctrl-C reaches all processes of a terminal, and it is for the caller to act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_caller, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("A cluster needs Dask. Install it with `pip install distributed`.") from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at `{address}`. {error}") from error
    with client:
        try:
            yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        except (ImportError, KilledWorker) as error:
            raise UsageError(f"The workers at `{address}` failed. Do they have this psl-lsp? {error}") from error
