"""Commands that are stopped at each step of their writing, or that cannot write."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

import psl_lsp
from psl_lsp.writing import MIXED_NAME, replace_files
from tests.api.orchards import write_orchards
from tests.cli.commands import run
from tests.fixtures import write_files, write_model

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals, limits or files")
RULES = "1: Seen(X) -> Is(X) ^2\n1: Is(X) -> Was(X) ^2\n1: !Was(X) ^2\n"


def write_seen(folder, value, targets=("Is/1", "Was/1")):
    observed = {name: f"a {value}" for name in ("Seen/1", "Is/1", "Was/1") if name not in targets}
    return write_model(folder, RULES, observed, dict.fromkeys(targets, "a"))


def results(*command):
    def prepare(folder):
        run(*command, write_seen(folder, 0.5), "-o", "out")
        return [*command, write_seen(folder, 1), "-o", "out"]

    return prepare


def sources(rule, *command):
    def prepare(folder):
        write_files(folder, f"//- out/a.psl\n{rule}\n//- out/b.psl\n{rule}\n")
        return [*command, "out"]

    return prepare


def weights(folder):
    (folder / "out").mkdir()
    return ["learn", write_orchards(folder / "out"), "--in-place", "--steps", "1"]


WRITERS = {
    "infer": results("infer"),
    "export": results("export"),
    "format": sources("1:A(X)->B(X)", "format"),
    "fix": sources("A(X) -> B(X)", "check", "--fix", "--unsafe-fixes"),
    "learn": weights,
}


def state_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def restore(folder, state):
    shutil.rmtree(folder)
    folder.mkdir()
    for name, content in state.items():
        (folder / name).write_bytes(content)


@contextmanager
def at_each_step(action):
    """Calls it before and after each change to a folder or to the mode of a file."""

    def watched(function):
        def call(*arguments, **options):
            action()
            result = function(*arguments, **options)
            action()
            return result

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("touch", "chmod", "replace", "unlink"):
            patch.setattr(Path, name, watched(getattr(Path, name)))
        yield


@pytest.mark.parametrize("writer", WRITERS)
def test_a_kill_at_any_step_leaves_whole_files_and_the_next_run_clears_up(folder, writer):
    """What is on the disk at a step is what a kill there would leave."""
    arguments, out, states = WRITERS[writer](folder), folder / "out", []
    old = state_of(out)
    with at_each_step(lambda: states.append(state_of(out))):
        run(*arguments)
    new = state_of(out)
    assert new != old
    assert new.keys() == old.keys()
    for state in states:
        assert all(state[name] in (old[name], new[name]) for name in old)
        if writer in ("infer", "export") and MIXED_NAME not in state:
            assert {name: state[name] for name in old} in (old, new)
    restore(out, max(states, key=len))
    run(*arguments)
    assert state_of(out) == new


def test_an_export_that_was_killed_in_a_new_folder_can_be_repeated(folder):
    arguments, states = ["export", write_seen(folder, 1), "-o", "out"], []
    (out := folder / "out").mkdir()
    with at_each_step(lambda: states.append(state_of(out))):
        run(*arguments)
    restore(out, next(state for state in states if any(name.startswith(("Is", "Seen", "model")) for name in state)))
    assert run(*arguments).exit_code == 0
    assert state_of(out) == states[-1]


@pytest.mark.parametrize("writer", ["infer", "format"])
def test_ctrl_c_at_any_step_leaves_all_files_old_or_all_new(folder, writer):
    arguments, out = WRITERS[writer](folder), folder / "out"
    old, steps = state_of(out), count()
    with at_each_step(steps.__next__):
        run(*arguments)
    new, outcomes = state_of(out), []
    for chosen in range(next(steps)):
        restore(out, old)

        def interrupt(steps=count(), chosen=chosen):  # noqa: B008
            if next(steps) == chosen:
                raise KeyboardInterrupt

        with at_each_step(interrupt):
            result = run(*arguments)
        assert (result.exit_code, result.stderr) == (130, "error: Interrupted.\n")
        outcomes.append([old, new].index(state_of(out)))
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}


def start(preparation, *arguments, **options):
    """In a process of its own, with buffered output as a user has it."""
    program = f"import os, pathlib, resource, signal\n{preparation}\nfrom psl_lsp.cli import main\nmain()"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment} | options
    return subprocess.run([sys.executable, "-B", "-c", program, *map(str, arguments)], text=True, **options)


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_real_signal_among_the_drafts(folder, name):
    arguments = WRITERS["format"](folder)
    old = state_of(folder / "out")
    ended = start(f"pathlib.Path.chmod = lambda *_: signal.raise_signal(signal.{name})", *arguments)
    if name == "SIGTERM":
        assert (ended.returncode, ended.stderr, state_of(folder / "out")) == (143, "error: Terminated.\n", old)
    else:
        assert ended.returncode == -signal.SIGKILL
        assert state_of(folder / "out").items() > old.items()
    assert run(*arguments).exit_code == 0
    assert state_of(folder / "out").keys() == old.keys()


def test_the_draft_of_a_living_process_stays(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as other:
        (draft := tmp_path / f".psl-lsp-{other.pid}-0.tmp").touch()
        replace_files({tmp_path / "a.txt": "a"})
    assert draft.exists()


def test_a_draft_that_another_program_removes_is_an_error_and_changes_no_file(tmp_path):
    def pieces():
        yield "b"
        min(tmp_path.iterdir()).unlink()

    with pytest.raises(OSError, match=r"removed its draft.*a\.txt"):
        replace_files({tmp_path / "a.txt": "a", tmp_path / "b.txt": pieces()})
    assert state_of(tmp_path) == {}


@posix_only
def test_a_full_disk_changes_no_file(folder):
    write_files(folder, "//- out/a.psl\n1:A(X)\n//- out/b.psl\n" + "1:A(X)\n" * 20)
    old = state_of(folder / "out")
    ended = start("resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))", "format", "out")
    assert ended.stderr == f"error: `{folder / 'out/b.psl'}`: {os.strerror(errno.EFBIG)}. No file is half-written.\n"
    assert (ended.returncode, state_of(folder / "out")) == (2, old)


@pytest.mark.parametrize("obstacle", ["read-only", "open in a program on Windows", "a folder"])
def test_a_result_that_cannot_be_replaced_keeps_the_others_too(folder, monkeypatch, obstacle):
    arguments, last, replace = WRITERS["infer"](folder), folder / "out/WAS.txt", os.replace
    old = (folder / "out/IS.txt").read_bytes()

    def replace_unless_open(source, target):
        if last in (Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "It is being used by another process", source, None, target)
        replace(source, target)

    if obstacle == "read-only":
        # No permission stops the superuser.
        monkeypatch.setattr(os, "access", lambda path, mode: path != last)
    elif obstacle == "a folder":
        last.unlink()
        last.mkdir()
    else:
        monkeypatch.setattr(os, "replace", replace_unless_open)
        monkeypatch.setattr(os, "rename", replace_unless_open)
    result = run(*arguments)
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: `{Path('out/WAS.txt')}`: ")
    assert result.stderr.endswith(". No file is half-written.\n")
    assert sorted(path.name for path in last.parent.iterdir()) == ["IS.txt", "WAS.txt"]
    assert (folder / "out/IS.txt").read_bytes() == old


def test_a_result_of_an_earlier_run_is_named(folder):
    run("infer", write_seen(folder, 1), "-o", "out")
    assert "also holds" not in run("infer", "model.psl", "-o", "out").stderr
    result = run("infer", write_seen(folder, 1, targets=["Was/1"]), "-o", "out")
    assert "`out` also holds `IS.txt`, which this run did not write." in result.stderr


@posix_only
def test_a_closed_pipe_is_no_error_to_report_and_costs_no_weights(folder):
    reader, writer = os.pipe()
    os.close(reader)
    ended = start("", "learn", write_orchards(folder), "-o", "learned.psl", "--steps", "1", stdout=writer)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, "")
    assert "Sensor(X) -> Frost(X)" in (folder / "learned.psl").read_text("utf-8")


@posix_only
def test_output_that_does_not_fit_is_one_message(folder):
    with (folder / "codes.txt").open("w", encoding="utf-8") as output:
        ended = start("resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))", "rule", "syntax-error", stdout=output)
    assert (ended.returncode, ended.stderr) == (2, f"error: {os.strerror(errno.EFBIG)}.\n")


@posix_only
def test_links_modes_and_pipes_stay_what_they_are(tmp_path):
    (real := tmp_path / ("n" * 255)).write_text("old", "utf-8")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    replace_files({link: "new", pipe: ["through ", "the pipe"]})
    assert (link.is_symlink(), real.read_text("utf-8"), real.stat().st_mode & 0o777) == (True, "new", 0o640)
    assert (pipe.is_fifo(), os.read(reader, 99)) == (True, b"through the pipe")
    os.close(reader)


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        OSError(errno.ENOMEM, "Out of it"),
        ImportError("libblas.so: failed to map segment from shared object"),
        RuntimeError("can't start new thread"),
        SystemError("<function _find_and_load> returned NULL without setting an exception"),
    ],
)
def test_lack_of_memory_is_a_plain_message(folder, monkeypatch, error):
    def fail(*_, **__):
        raise OSError("A library says it in other words") from error

    monkeypatch.setattr(psl_lsp, "infer", fail)
    result = run("infer", write_seen(folder, 1))
    assert (result.exit_code, result.stderr) == (1, "error: There is not enough memory for this model.\n")
