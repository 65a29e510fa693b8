"""The worker's calls."""

import asyncio
from functools import partial

import psutil
import pytest

from psl_lsp import UsageError
from psl_lsp.server.worker import Worker
from psl_lsp.server.worker_process import WorkerError
from tests.server.editor import until


class Job:
    """The worker cannot import a test, so this job travels as statements that set `result`."""

    def __init__(self, statements):
        self.function = f"lambda progress: exec({statements!r}, scope := dict(progress=progress)) or scope['result']"

    def __reduce__(self):
        return eval, (self.function,)


@pytest.fixture
async def worker():
    worker = Worker(niceness=0)
    yield worker
    await worker.close()


async def started(call):
    """The task of a call whose job has reported progress."""
    reported = asyncio.Event()
    task = asyncio.create_task(call(lambda stage, done: reported.set()))
    await reported.wait()
    return task


PROCESS = Job("import os; result = os.getpid()")


async def test_what_a_job_prints_or_raises_costs_nothing_else(worker):
    process = await worker.call(PROCESS)
    assert await worker.call(Job("import os; print('a', flush=True); result = os.read(0, 9)")) == b""
    with pytest.raises(WorkerError, match="ZeroDivisionError"):
        await worker.call(Job("1 / 0"))
    with pytest.raises(UsageError, match="`absent`: No such file"):
        await worker.call(Job("open('absent')"))
    assert await worker.call(PROCESS) == process


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="this system cannot cap the memory of a process")
async def test_a_job_that_runs_out_of_memory_says_so(worker):
    process = psutil.Process(await worker.call(PROCESS))
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 2**24,) * 2)
    for statements in ("blocks = []\nwhile True: blocks.append(bytes(2**16))", "import numpy"):
        with pytest.raises(WorkerError, match="not enough memory"):
            await worker.call(Job(statements))
    assert await worker.call(PROCESS) == process.pid


async def test_a_cancelled_job_is_killed_only_if_it_does_not_stop(worker):
    process = await worker.call(PROCESS)
    for statements, survives in (("while True: progress('a', 0)", True), ("progress('a', 0)\nwhile True: pass", False)):
        call = await started(partial(worker.call, Job(statements)))
        call.cancel()
        await asyncio.wait([call])
        worker.kill_if_stuck(30 if survives else 0.1)
        assert (await worker.call(PROCESS) == process) == survives


async def test_work_in_spare_time_gives_way_and_then_ends(worker, tmp_path):
    flag = tmp_path / "started"
    waiting = Job(
        f"import sys; open({str(flag)!r}, 'w').close()\n"
        "while not hasattr(sys, 'served'): progress('a', 0)\nresult = 'ended'"
    )
    spare = asyncio.create_task(worker.call_in_spare_time(waiting, is_brief=False))
    await until(flag.exists)
    await worker.call(Job("import sys; sys.served = result = True"))
    assert await spare == "ended"


async def test_brief_work_in_spare_time_is_waited_for_however_slow_it_is(worker, tmp_path):
    process, hold = await worker.call(PROCESS), tmp_path / "hold"
    held = Job(f"import os; result = open({str(hold)!r}, 'w').close()\nwhile os.path.exists({str(hold)!r}): pass")
    spare = asyncio.create_task(worker.call_in_spare_time(held, is_brief=True))
    await until(hold.exists)
    spare.cancel()
    await asyncio.wait([spare])
    worker.kill_if_stuck(0)
    # Timers fire in order, so a kill would come before this one.
    await asyncio.sleep(0.01)
    hold.unlink()
    assert await worker.call(PROCESS) == process


@pytest.mark.parametrize("steps", range(1, 6))
async def test_closing_ends_a_process_that_is_still_starting(worker, steps):
    others = set(psutil.Process().children())
    call = asyncio.create_task(worker.call(PROCESS))
    for _ in range(steps):
        await asyncio.sleep(0)
    await worker.close()
    assert set(psutil.Process().children()) <= others
    with pytest.raises(WorkerError):
        await call
