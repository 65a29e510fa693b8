"""The tables of format 1, and the transactions on them. docs/steering.md describes the format.

Each operation opens the file, makes one transaction and closes it. So no lock outlives it, another process sees each
change at once, and a kill leaves either all of a change or none.
"""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import sqlalchemy as sql
from sqlalchemy import Boolean, Column, Connection, Float, ForeignKey, Integer, LargeBinary, Table, Text

from psl_lsp.diagnostics import UsageError
from psl_lsp.model.decisions import Decision, History, Step, checked_decision

FORMAT = 1
# SQLite takes 1 GB in a row.
MAX_ARCHIVE_BYTES = 990 * 10**6
_APPLICATION_ID = int.from_bytes(b"PSLs")
_SECONDS_TO_WAIT_FOR_A_LOCK = 30

_SCHEMA = sql.MetaData()
_STEPS = Table(
    "steps",
    _SCHEMA,
    Column("id", Integer, primary_key=True),
    Column("taken_at", Text, nullable=False),
    Column("undone", Boolean, nullable=False),
    # An id is never used again, so the last step that is done stands for the whole history.
    sqlite_autoincrement=True,
)
_DECISIONS = Table(
    "decisions",
    _SCHEMA,
    Column("id", Integer, primary_key=True),
    Column("step", ForeignKey(_STEPS.c.id), nullable=False),
    Column("kind", Text, nullable=False),
    Column("predicate", Text, nullable=False),
    Column("arguments", Text, nullable=False),
    Column("value", Float),
)
_RUNS = Table(
    "runs",
    _SCHEMA,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("saved_at", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("archive", LargeBinary, nullable=False),
)


class StoreError(UsageError):
    """The store cannot be read or written. It is as it was before."""


class SavedRun(NamedTuple):
    name: str
    saved_at: str
    summary: dict[str, Any]


class Store:
    """The file is created by the first change. A change that is `based_on` a history fails if that is out of date."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._mode = "rw"
        self._engine = sql.create_engine("sqlite://", creator=self._connect, poolclass=sql.NullPool)
        self._known = History([], [])

    def history(self) -> History:
        with self._reading() as connection:
            self._known = _read_history(connection, self._known) if connection else History([], [])
        return self._known

    def append(self, decisions: Sequence[Decision], based_on: History) -> bool:
        """Takes a step, and forgets those that were undone."""
        with self._writing() as connection:
            if not _is_current(connection, based_on):
                return False
            undone = sql.select(_STEPS.c.id).where(_STEPS.c.undone)
            connection.execute(sql.delete(_DECISIONS).where(_DECISIONS.c.step.in_(undone)))
            connection.execute(sql.delete(_STEPS).where(_STEPS.c.undone))
            taken_at = datetime.now(UTC).isoformat()
            step = connection.execute(sql.insert(_STEPS).values(taken_at=taken_at, undone=False)).lastrowid
            rows = [
                {"step": step, "kind": kind, "predicate": name, "arguments": json.dumps(arguments), "value": value}
                for kind, (name, arguments), value in decisions
            ]
            connection.execute(sql.insert(_DECISIONS), rows)
        self._known = History([*based_on.done, Step(step, taken_at, list(decisions))], [])
        return True

    def undo(self, based_on: History) -> bool:
        return self._mark(based_on.done[-1], based_on, undone=True)

    def redo(self, based_on: History) -> bool:
        return self._mark(based_on.undone[0], based_on, undone=False)

    def runs(self) -> list[SavedRun]:
        query = sql.select(_RUNS.c.name, _RUNS.c.saved_at, _RUNS.c.summary).order_by(_RUNS.c.id)
        with self._reading() as connection:
            rows = connection.execute(query) if connection else ()
            return [_saved_run(*row) for row in rows]

    def save_run(self, name: str, summary: object, archive: bytes) -> None:
        if len(archive) > MAX_ARCHIVE_BYTES:
            raise UsageError(f"This run is larger than the {MAX_ARCHIVE_BYTES // 10**6:,} MB that can be saved.")
        saved_at = datetime.now(UTC).isoformat(timespec="seconds")
        with self._writing() as connection:
            if connection.scalar(sql.select(_RUNS.c.id).where(_RUNS.c.name == name)) is not None:
                raise UsageError(f"There is a saved run named `{name}` already. Choose another name, or delete it.")
            row = {"name": name, "saved_at": saved_at, "summary": json.dumps(summary), "archive": archive}
            connection.execute(sql.insert(_RUNS), row)

    def archive_of(self, name: str) -> bytes:
        query = sql.select(_RUNS.c.archive).where(_RUNS.c.name == name)
        with self._reading() as connection:
            return (connection.scalar(query) if connection else None) or b""

    def delete_run(self, name: str) -> None:
        with self._writing() as connection:
            connection.execute(sql.delete(_RUNS).where(_RUNS.c.name == name))

    def _mark(self, step: Step, based_on: History, *, undone: bool) -> bool:
        with self._writing() as connection:
            change = sql.update(_STEPS).where(_STEPS.c.id == step.id).values(undone=undone)
            return _is_current(connection, based_on) and connection.execute(change).rowcount == 1

    @contextmanager
    def _reading(self) -> Iterator[Connection | None]:
        """None if nothing has been stored yet."""
        if not self.path.exists():
            yield None
            return
        # Even a reader needs `rw`, to roll back what a killed writer left. A read-only file opens all the same.
        with self._transaction("rw", "BEGIN") as connection:
            has_tables = self._has_tables(connection)
            try:
                yield connection if has_tables else None
            except (ValueError, TypeError, KeyError) as error:
                raise self._failure("", error) from error

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._transaction("rwc", "BEGIN IMMEDIATE") as connection:
            if not self._has_tables(connection):
                _SCHEMA.create_all(connection, checkfirst=False)
                connection.exec_driver_sql(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")
            yield connection

    @contextmanager
    def _transaction(self, mode: str, begin: str) -> Iterator[Connection]:
        self._mode = mode
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sql.exc.DBAPIError as error:
            raise self._failure(getattr(error.orig, "sqlite_errorname", ""), error.orig) from error
        except UnicodeDecodeError as error:
            # SQLite's own message quotes a damaged schema.
            raise self._failure("", "its tables cannot be read") from error

    def _connect(self) -> sqlite3.Connection:
        # `Path.as_uri` would turn a network share into a host, which SQLite refuses.
        uri = f"file:{quote(os.fsencode(self.path), safe='')}?mode={self._mode}"
        # Without an isolation level the driver begins no transaction of its own, so ours covers the schema too.
        return sqlite3.connect(uri, timeout=_SECONDS_TO_WAIT_FOR_A_LOCK, uri=True, isolation_level=None)

    def _has_tables(self, connection: Connection) -> bool:
        application, version, tables = (
            connection.exec_driver_sql(query).scalar_one()
            for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        if (application, version, tables) == (0, 0, 0):
            return False
        if application != _APPLICATION_ID:
            raise StoreError(f"`{self.path}` is a database of another program. Move it away to store decisions here.")
        if version != FORMAT:
            raise StoreError(
                f"`{self.path}` has format {version}, and this psl-lsp reads format {FORMAT}. Upgrade psl-lsp."
            )
        return True

    def _failure(self, code: str, cause: object) -> StoreError:
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            reason = "is locked by another program. Try again when that is done"
        elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            reason = f"cannot be used: {cause}. Check the permissions of the file and of its folder"
        elif code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_TOOBIG")):
            reason = f"cannot be used: {cause}"
        else:
            reason = f"is damaged: {cause}. Restore it, or move it away to go on without its decisions and saved runs"
        return StoreError(f"`{self.path}` {reason}. Nothing in it was changed.")


def _saved_run(name: str, saved_at: str, summary: str) -> SavedRun:
    figures = json.loads(summary)
    if not isinstance(name, str) or not isinstance(saved_at, str) or not isinstance(figures, dict):
        raise ValueError("a saved run has no name or no summary")
    return SavedRun(name, saved_at, figures)


def _read_history(connection: Connection, known: History) -> History:
    """A step never changes, so it is read once. Its time tells it from a step of a store that was replaced."""
    rows = connection.execute(sql.select(_STEPS).order_by(_STEPS.c.id)).all()
    steps = {(step.id, step.taken_at): step for step in [*known.done, *known.undone]}
    new = {number: Step(number, taken_at, []) for number, taken_at, _ in rows if (number, taken_at) not in steps}
    if new:
        query = sql.select(_DECISIONS).where(_DECISIONS.c.step >= min(new)).order_by(_DECISIONS.c.id)
        for _, step, kind, name, arguments, value in connection.execute(query):
            if step in new:
                new[step].decisions.append(checked_decision(kind, name, json.loads(arguments), value))
    history = History([], [])
    for number, taken_at, undone in rows:
        (history.undone if undone else history.done).append(new.get(number) or steps[number, taken_at])
    return known if (history.done, history.undone) == (known.done, known.undone) else history


def _is_current(connection: Connection, history: History) -> bool:
    query = sql.select(_STEPS.c.id, _STEPS.c.taken_at).where(~_STEPS.c.undone).order_by(_STEPS.c.id.desc()).limit(1)
    return list(map(tuple, connection.execute(query))) == [step[:2] for step in history.done[-1:]]
