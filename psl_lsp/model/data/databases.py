"""Rows from a SQL database, which is only ever read. No message holds a part of a URL from the environment."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import sqlalchemy as sql
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from psl_lsp.diagnostics import shortened
from psl_lsp.model.config import DataSource, Predicate, Query
from psl_lsp.model.data.cells import (
    MAX_TABLE_ROWS,
    CellReader,
    TableError,
    add_cells,
    cells_of,
    check_size,
    chosen_columns,
)
from psl_lsp.model.data.rows import Rows

_BATCH = 2**12
_READ_ONLY = {
    "sqlite": "PRAGMA query_only = ON",
    **dict.fromkeys(["postgresql", "mysql", "mariadb"], "SET TRANSACTION READ ONLY"),
}


def read_query(query: Query, source: DataSource, predicate: Predicate, advance: Callable[[float], None]) -> Rows:
    title = f"The table `{shortened(query.table)}`" if query.table else "The result of the query"
    reader = CellReader(predicate, source.location, title)
    try:
        with _connect(query.database) as connection:
            try:
                _read(connection, query, source.columns, reader, advance)
            except (SQLAlchemyError, UnicodeError) as error:
                raise TableError(f"The database says: {_complaint(error, connection.engine.url)}") from None
    except TableError as error:
        return reader.refuse("unreadable-database", str(error))
    return reader.finish()


def _connect(database: Path | str) -> sql.Connection:
    if isinstance(database, Path):
        return _open_sqlite(database, f"`{database.name}`")
    url, named = _url_in(database), f"The database in `${database}`"
    if url.get_backend_name() == "sqlite":
        return _open_sqlite(Path(url.database or "").absolute(), named)
    try:
        engine = sql.create_engine(url, poolclass=sql.NullPool, pool_logging_name="psl_lsp")
        # The pool would log the driver's words about a failed login.
        engine.pool.logger.disabled = True  # type: ignore[union-attr]
        return engine.connect()
    except ImportError as error:
        package = "pg8000" if url.drivername.startswith("postgresql") else error.name
        raise TableError(f"{named} needs the driver `{error.name}`. Try `pip install {package}`.") from None
    except (ArgumentError, TypeError, ValueError):
        raise TableError(f"The URL in `${database}` has an unknown kind of database, driver or option.") from None
    except (SQLAlchemyError, OSError):
        # A driver's own words name the user and the host, and in a mistyped URL those may hold the password.
        message = f"{named} cannot be reached, or refuses the login. Check its host, port, name, user and password."
        raise TableError(message) from None


def _url_in(variable: str) -> sql.URL:
    if not (text := os.environ.get(variable, "").strip()):
        raise TableError(f"The environment variable `{variable}` is not set. Set it to the URL of the database.")
    with suppress(ArgumentError, ValueError):
        url = sql.make_url(text)
        if url.drivername not in ("postgres", "postgresql"):
            return url
        driver = next(filter(find_spec, ("psycopg", "psycopg2")), "pg8000")
        return url.set(drivername=f"postgresql+{driver}")
    raise TableError(f"`${variable}` holds no URL like `postgresql://USER:PASSWORD@HOST/NAME`.")


def _open_sqlite(path: Path, named: str) -> sql.Connection:
    if not os.path.isfile(path):  # noqa: PTH113
        raise TableError(f"{named} is not an existing file.")
    uri = f"{path.as_uri()}?mode=ro"
    engine = sql.create_engine("sqlite://", creator=lambda: sqlite3.connect(uri, uri=True), poolclass=sql.NullPool)
    try:
        return engine.connect()
    except SQLAlchemyError:
        raise TableError(f"{named} cannot be opened.") from None


def _read(
    connection: sql.Connection,
    query: Query,
    wanted: Sequence[str],
    reader: CellReader,
    advance: Callable[[float], None],
) -> None:
    if statement := _READ_ONLY.get(connection.dialect.name):
        connection.exec_driver_sql(statement)
    elif query.select:
        raise TableError("This kind of database has no read-only transaction for a query. Name a table or a view.")
    result: sql.CursorResult[Any]
    if query.select:
        # As a subquery, it cannot be any other kind of statement.
        wrapped = f"SELECT * FROM (\n{query.select}\n) AS psl_rows LIMIT {MAX_TABLE_ROWS + 1}"
        result = connection.exec_driver_sql(wrapped, execution_options={"no_parameters": True})
        chosen = chosen_columns(list(result.keys()), wanted, reader.predicate)
    else:
        table = sql.table(query.table, schema=query.schema or None)
        names = list(connection.execute(sql.select(sql.text("*")).select_from(table).where(sql.false())).keys())
        positions = chosen_columns(names, wanted, reader.predicate)
        columns: list[sql.Label[Any]] = [sql.column(names[at]).label(None) for at in positions]
        result = connection.execute(sql.select(*columns).select_from(table).limit(MAX_TABLE_ROWS + 1))
        chosen = list(range(len(columns)))
    done = 0
    for rows in result.partitions(_BATCH):
        advance(0)
        check_size(done + len(rows))
        by_column = list(zip(*rows, strict=True))
        add_cells(reader, [cells_of(by_column[at]) for at in chosen], np.arange(done, done + len(rows)))
        done += len(rows)


def _complaint(error: Exception, url: sql.URL) -> str:
    cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
    # pg8000 gives the fields of the server's answer, of which `M` is the message.
    text = str(cause.args[0].get("M") if cause.args and isinstance(cause.args[0], dict) else cause)
    for secret in filter(None, [url.password, *url.normalized_query.get("password", ()), url.username]):
        text = text.replace(secret, "***")
    return text.partition("\n")[0]
