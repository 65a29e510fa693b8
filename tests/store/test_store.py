import io
import json
import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

import psl_lsp
from psl_lsp import InfeasibleError, Session, UsageError
from psl_lsp.model.decisions import Decision, Pattern
from psl_lsp.store.database import Store
from tests.fixtures import write_model

# Format 1, written out by hand. Stores like this one are on users' disks: never change it to make a test pass.
FORMAT_1 = """
PRAGMA application_id = 1347636339;
PRAGMA user_version = 1;
CREATE TABLE steps (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, taken_at TEXT NOT NULL,
    undone BOOLEAN NOT NULL);
CREATE TABLE decisions (id INTEGER NOT NULL PRIMARY KEY, step INTEGER NOT NULL REFERENCES steps (id),
    kind TEXT NOT NULL, predicate TEXT NOT NULL, arguments TEXT NOT NULL, value FLOAT);
CREATE TABLE runs (id INTEGER NOT NULL PRIMARY KEY, name TEXT NOT NULL UNIQUE, saved_at TEXT NOT NULL,
    summary TEXT NOT NULL, archive BLOB NOT NULL);
INSERT INTO steps VALUES (1, '2027-01-01T00:00:01+00:00', 0), (2, '2027-01-01T00:00:02+00:00', 0),
    (3, '2027-01-01T00:00:03+00:00', 1);
INSERT INTO decisions VALUES (1, 1, 'fix', 'Is', '[null]', 0.25), (2, 2, 'release', 'Is', '["a"]', NULL),
    (3, 3, 'add', 'Is', '["c"]', NULL);
"""
FIGURES = {"status": "optimal", "objective": 0.625, "lower_bound": 0.625, "max_violation": 0.0}
SUMMARY_1 = FIGURES | {"targets": 2, "ground_rules": 4, "seconds": 0.5, "decisions": 0}
RULES = "/// @rule seen: Seeing counts.\n1: Seen(X) -> Is(X) ^2\n1: !Is(X) ^2\n"
STATEMENTS = [{"file": 0, "position": 0}, {"file": 0, "position": 1}]
RUN_1 = FIGURES | {
    "model": "model.psl",
    "relax": None,
    "files": [
        {
            "path": "model.psl",
            "text": RULES,
            "rules": [["1: Seen(X) -> Is(X) ^2", 31, 53], ["1: !Is(X) ^2", 54, 66]],
            "comments": [["/// @rule seen: Seeing counts.", 0, 30]],
        }
    ],
    "statements": STATEMENTS,
    "rules": [statement | {"variables": ["X"]} for statement in STATEMENTS],
    # Neither constants, atoms nor duals are in the order that the engine would give them.
    "constants": ["b", "a"],
    "predicates": [
        {"name": name, "types": ["UniqueStringID"], "open": name == "Is", "place": ["config.json", 0, 0, 0, 0]}
        | {"sources": [{"file": f"{name}.txt"}]}
        for name in ("Seen", "Is")
    ],
    "decisions": [],
}
TABLE = {"arguments": [[0], [1]], "truth": [np.nan, np.nan], "sources": [0, 0], "lines": [0, 1]}
ARRAYS_1 = {
    **{f"predicate0.{key}": value for key, value in (TABLE | {"values": [0.5, 1], "is_target": [False] * 2}).items()},
    **{f"predicate1.{key}": value for key, value in (TABLE | {"values": [0.25, 0.5], "is_target": [True] * 2}).items()},
    **{f"rule{number}.bindings": [[0], [1]] for number in range(2)},
    **{f"rule{number}.duals": [0.5, 1.0] for number in range(2)},
}


@pytest.fixture
def session(tmp_path):
    return Session(write_model(tmp_path, RULES, {"Seen/1": "a 1; b 0.5"}, {"Is/1": "a; b"}))


def execute(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


def write_format_1(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(FORMAT_1)
    description = np.frombuffer(json.dumps(RUN_1).encode(), np.uint8)
    np.savez(archive := io.BytesIO(), **ARRAYS_1, **{"run.json": description})
    row = (json.dumps(SUMMARY_1), archive.getvalue())
    execute(path, "INSERT INTO runs VALUES (1, 'old', '2027-01-01T00:00:00+00:00', ?, ?)", *row)


def test_format_1_is_read(session, tmp_path):
    write_format_1(tmp_path / "config.json.psl-store")
    assert session.infer().beliefs("Is") == pytest.approx({("a",): 0.5, ("b",): 0.25})
    assert list(map(str, session.redo().run.effect.decisions))[:2] == ['add Is("c")', "fix Is(*) = 0.25"]
    old = session.open("old")
    assert (old.summary, old.beliefs("Is")) == (SUMMARY_1, {("a",): 0.5, ("b",): 0.25})
    explanation = old.explain("Is(a)")
    [group] = explanation.up.groups
    assert (group.rule.name, group.rule.place.line, group.force) == ("seen", 2, 1.0)
    assert (explanation.atom.place.path, explanation.atom.place.line) == (str(tmp_path / "Is.txt"), 2)


def test_format_1_is_written(session, tmp_path):
    write_format_1(pinned := tmp_path / "pinned")
    session.save("new")
    queries = [f"PRAGMA table_info({table})" for table in ("steps", "decisions", "runs")]
    for query in [*queries, "PRAGMA application_id", "PRAGMA user_version"]:
        assert execute(session.store_path, query) == execute(pinned, query)
    [[summary, archive]] = execute(session.store_path, "SELECT summary, archive FROM runs")
    with np.load(io.BytesIO(archive)) as arrays:
        assert set(arrays) == {*ARRAYS_1, "run.json"}
        description = json.loads(arrays["run.json"].tobytes())
    assert (description.keys(), description["predicates"][0].keys()) == (RUN_1.keys(), RUN_1["predicates"][0].keys())
    assert all(description[key] == RUN_1[key] for key in ("model", "files", "statements", "rules"))
    assert json.loads(summary).keys() >= SUMMARY_1.keys()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 2"), "has format 2.*Upgrade"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "another program"),
        (lambda path: path.write_text("Not a database, but somebody's notes.\n" * 9), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"TABLE steps", b"\xffABLE steps")), "is damaged"),
        (lambda path: execute(path, "UPDATE decisions SET value = 7"), "is damaged"),
        (lambda path: execute(path, "UPDATE decisions SET arguments = '['"), "is damaged"),
    ],
)
def test_a_store_that_cannot_be_read_is_named_and_left_alone(session, spoil, message):
    Session(session.source).fix("Is(a)", 1)
    spoil(session.store_path)
    content = session.store_path.read_bytes()
    for attempt in (session.infer, lambda: session.reject("Is(b)"), lambda: session.save("run"), session.undo):
        with pytest.raises(UsageError, match=f"config.json.psl-store.*{message}"):
            attempt()
    assert session.store_path.read_bytes() == content
    assert psl_lsp.infer(session.source, decisions=False).value("Is(a)") == pytest.approx(0.5)


def test_a_read_only_store_can_be_read_and_refuses_a_change(session, monkeypatch):
    good = session.fix("Is(a)", 1)
    session.store_path.chmod(0o444)
    if os.access(session.store_path, os.W_OK):
        # No permission stops the superuser, so open the file as SQLite would for anyone else.
        connect = sqlite3.connect
        monkeypatch.setattr(sqlite3, "connect", lambda at, *a, **k: connect(at.split("?")[0] + "?mode=ro", *a, **k))
    with pytest.raises(UsageError, match="Check the permissions"):
        session.reject("Is(b)")
    assert session.current is good
    assert psl_lsp.infer(session.source).summary["decisions"] == 1


def test_a_damaged_run_does_not_affect_the_others(session):
    session.save("first")
    session.save("second")
    execute(session.store_path, "UPDATE runs SET archive = substr(archive, 1, 900) WHERE name = 'first'")
    with pytest.raises(UsageError, match=r"`first`.*damaged"):
        session.open("first")
    assert session.open("second").value("Is(a)") == pytest.approx(0.5)


def test_a_step_is_checked_against_what_another_process_stored_meanwhile(tmp_path):
    path = write_model(tmp_path, RULES + "Is(+X) <= 1 .", {"Seen/1": "a 1; b 0.5"}, {"Is/1": "a; b"})
    other = Session(path)

    def interfere(stage, done):
        if stage == "Grounding" and not other.current:
            other.fix("Is(b)", 0.8)

    with pytest.raises(InfeasibleError):
        Session(path, progress=interfere).fix("Is(a)", 0.8)
    assert list(map(str, other.decisions)) == ['fix Is("b") = 0.8']


def test_a_session_notices_that_the_store_was_replaced(session):
    session.fix("Is(a)", 1)
    session.store_path.unlink()
    Session(session.source).reject("Is(b)")
    assert list(map(str, session.decisions)) == ['reject Is("b")']


def test_writers_that_race_lose_nothing(tmp_path):
    def write(name):
        store = Store(tmp_path / "store")
        for number in range(10):
            while not store.append([Decision("fix", Pattern(name, (str(number),)), 1.0)], store.history()):
                continue

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, "ABC"))
    assert len(Store(tmp_path / "store").history().standing) == 30


# The system ends or refuses a write that would take a file past the given size: in the midst of SQLite's own work.
WRITER = """
import pathlib, resource, signal, sys
from psl_lsp.model.decisions import Decision, Pattern
from psl_lsp.store.database import Store, StoreError
path, change, ending = sys.argv[1:]
store = Store(pathlib.Path(path))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (store.path.stat().st_size + 10_000,) * 2)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if ending == "killed" else signal.SIG_IGN)
try:
    if change == "step":
        store.append([Decision("fix", Pattern("Is", (str(n),)), 0.5) for n in range(2000)], store.history())
    else:
        store.save_run("second", {}, bytes(3_000_000))
except StoreError as error:
    print(error)
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs a limit on the size of files")
@pytest.mark.parametrize(("change", "ending"), [("step", "killed"), ("run", "killed"), ("run", "full")])
def test_a_change_that_is_cut_short_leaves_the_store_as_it_was(tmp_path, change, ending):
    store = Store(tmp_path / "a store?#%")
    store.append([Decision("fix", Pattern("Is", ("a",)), 0.5)], store.history())
    store.save_run("first", {}, b"beliefs")
    before = store.path.read_bytes()
    command = [sys.executable, "-B", "-c", WRITER, store.path, change, ending]
    writer = subprocess.run(command, capture_output=True, text=True)
    if ending == "killed":
        assert writer.returncode == -signal.SIGXFSZ
        assert len(store.path.read_bytes()) > len(before)
    else:
        assert writer.stdout.endswith("Nothing in it was changed.\n")
    assert [saved.name for saved in store.runs()] == ["first"]
    assert (list(tmp_path.iterdir()), store.path.read_bytes()) == ([store.path], before)
