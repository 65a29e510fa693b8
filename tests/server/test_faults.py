"""Processes that are killed in the middle of their work, clients that vanish, and memory that runs out."""

import asyncio
import signal
import subprocess
import sys

import psutil
import pytest

import psl_lsp
from tests.fixtures import write_model
from tests.server.editor import editing, ended, run_at_startup
from tests.server.test_runs import OBSERVED, RULES, TARGETS, grounding, refusal, write_endless_model
from tests.server.test_viewer import result_of

# While the file `trap` exists, a process dies between a write and its commit.
TRAP = """
    import os, pathlib, signal, sqlite3.dbapi2

    def connect(*arguments, connect=sqlite3.connect, **keywords):
        def trace(statement):
            if statement == "COMMIT" and connection.total_changes and pathlib.Path(__file__).with_name("trap").exists():
                os.kill(os.getpid(), signal.SIGKILL)

        connection = connect(*arguments, **keywords)
        connection.set_trace_callback(trace)
        return connection

    sqlite3.connect = sqlite3.dbapi2.connect = connect
"""


@pytest.mark.parametrize("end", ["SIGKILL", "SIGTERM", "input", "output"])
async def test_no_worker_outlives_the_server(tmp_path, capfd, end):
    async with editing(tmp_path) as editor:
        answer = asyncio.ensure_future(editor.run(write_endless_model(tmp_path)))
        await grounding(editor)
        answer.cancel()
        if end.startswith("SIG"):
            await editor.kill(signal.Signals[end])
        else:
            family = editor.process.children(recursive=True)
            editor.client._server._transport.get_pipe_transport(0 if end == "input" else 1).close()
            await editor.gone(family)
    assert capfd.readouterr().err == ""


async def test_a_kill_during_a_write_to_the_store_loses_only_that_write(tmp_path, monkeypatch):
    path, trap = write_model(tmp_path, RULES, OBSERVED, TARGETS), tmp_path / "site/trap"
    run_at_startup(TRAP, trap.parent, monkeypatch)
    async with editing(tmp_path) as editor:
        await result_of(editor, path, "decide", kind="reject", atom='Seen("bob")')
        await result_of(editor, path, "saveRun", name="first")
        trap.touch()
        for name, params in {"saveRun": {"name": "second"}, "decide": {"kind": "reject", "atom": "Seen(*)"}}.items():
            assert "ended unexpectedly" in (await refusal(result_of(editor, path, name, **params))).message
        trap.unlink()
        assert (await editor.run(path))["decisions"] == 1
        assert [run["name"] for run in await result_of(editor, path, "runs")] == ["first"]
        await result_of(editor, path, "decide", kind="reject", atom='Seen("ann")')
    assert len(psl_lsp.Session(path).decisions) == 2


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="this system cannot cap the memory of a process")
async def test_under_a_cap_on_memory_a_huge_rule_is_refused_and_the_next_run_works(tmp_path, monkeypatch):
    # OpenBLAS would reserve address space for each core of the machine.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    names = ";".join(f"n{number}" for number in range(10_000))
    rules = '1: !T(A) ^2\n1: T(A) & T(B) & T(C) -> T("n0")\n'
    path = write_model(tmp_path, rules, {}, {"T/1": names})
    async with editing(tmp_path) as editor:
        editor.process.rlimit(psutil.RLIMIT_AS, (2**31, 2**31))
        editor.open(path)
        message = (await refusal(editor.run(path))).message
        assert "model.psl:2: This rule has about 1 trillion groundings" in message
        editor.replace(path, " & T(B) & T(C)", "")
        assert (await editor.run(path))["status"] == "optimal"


def test_local_processes_end_with_a_caller_that_is_killed():
    script = """if True:
        import os, time
        from psl_lsp.executors import _processes
        with _processes() as pool:
            print(pool.submit(os.getpid).result(), flush=True)
            pool.submit(time.sleep, 600).result()
    """
    with psutil.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as caller:
        worker, family = int(caller.stdout.readline()), caller.children(recursive=True)
        caller.kill()
        assert worker in [process.pid for process in family]
        asyncio.run(ended(family))
