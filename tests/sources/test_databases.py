import logging
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sql

import psl_lsp
from psl_lsp.model.data import cells, databases
from tests.api.orchards import write_orchards
from tests.cli.commands import run
from tests.server.editor import editing, until
from tests.sources.orchard import BELIEFS, ROWS, beliefs, failure, write_config, write_sqlite

ODD_NAME = 'Seen"; DROP TABLE seen; --'


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request, tmp_path, monkeypatch):
    """A database with the rows in two tables, whose URL is in `$ORCHARD_DB`."""
    is_file = request.param == "sqlite"
    url = sql.make_url(f"sqlite:///{tmp_path / 'orchard.db'}") if is_file else request.getfixturevalue("postgresql")
    monkeypatch.setenv("ORCHARD_DB", url.render_as_string(hide_password=False))
    engine, schema = sql.create_engine(url, poolclass=sql.NullPool), sql.MetaData()
    columns = {"note": sql.Text, "Orchard": sql.Text, "day": sql.Integer, "level": sql.Numeric(3, 2)}
    tables = [sql.Table(name, schema, *map(sql.Column, columns, columns.values())) for name in ("seen", ODD_NAME)]
    with engine.begin() as connection:
        schema.drop_all(connection)
        schema.create_all(connection)
        for table in tables:
            connection.execute(table.insert().values([(None, *row) for row in ROWS]))
    yield engine
    with engine.connect() as connection:
        assert [len(connection.execute(table.select()).all()) for table in tables] == [3, 3]


def config_with(folder, **entry):
    return write_config(folder, {"database": "$ORCHARD_DB", **entry})


@pytest.mark.parametrize(
    "entry",
    [
        {"table": "seen", "columns": ["orchard", "DAY", "level"]},
        {"table": ODD_NAME, "columns": ["Orchard", "day", "level"]},
        {"query": """SELECT "Orchard", day, level FROM seen WHERE "Orchard" NOT LIKE '%s :x%' -- all of them\n;"""},
        {"query": "WITH s AS (SELECT * FROM seen) SELECT * FROM s", "columns": ["orchard", "day", "level"]},
    ],
)
def test_tables_and_queries(engine, tmp_path, entry):
    assert beliefs(config_with(tmp_path, **entry)) == BELIEFS


def test_a_table_in_a_schema(engine, tmp_path):
    schema = {"sqlite": "main", "postgresql": "public"}[engine.dialect.name]
    assert beliefs(config_with(tmp_path, schema=schema, table="seen", columns=["orchard", "day", "level"])) == BELIEFS


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"table": "seen"}, "but found 4. Choose among `note`, `Orchard`, `day` and `level` with `columns`."),
        ({"table": "seen", "columns": ["orchard", "night"]}, "It has no column `night`."),
        ({"table": "seen", "columns": ["note", "day"]}, "The table `seen`, row 3: Argument 1 of `Seen` is missing"),
        ({"table": "unseen"}, "unreadable-database: The table `unseen` cannot be read. The database says:"),
        ({"query": "SELECT 'a', 1, 1.5"}, "row 1: A value of `Seen` must be from 0 to 1, but this one is 1.5."),
        ({"query": "DELETE FROM seen RETURNING note, day"}, "unreadable-database"),
        ({"query": "WITH s AS (DELETE FROM seen RETURNING note, day) SELECT * FROM s"}, "unreadable-database"),
        ({"query": "SELECT 1, 2) AS s; COMMIT; DELETE FROM seen; SELECT * FROM (SELECT 1"}, "A query is one `SELECT`"),
        ({"table": "seen", "query": "SELECT 1, 2"}, "bad-config: Expected either"),
    ],
)
def test_faults_are_named_and_change_nothing(engine, tmp_path, entry, message):
    assert message in failure(config_with(tmp_path, **entry))


def test_rows_past_the_limit_are_refused(engine, tmp_path, monkeypatch):
    for module in (cells, databases):
        monkeypatch.setattr(module, "MAX_TABLE_ROWS", 5)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT 'a', i FROM n"
    assert "more than the limit of 5 rows" in failure(config_with(tmp_path, query=endless))


def test_postgresql_lets_no_function_write(postgresql, tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHARD_DB", postgresql.set(drivername="postgresql").render_as_string(hide_password=False))
    with sql.create_engine(postgresql, poolclass=sql.NullPool).begin() as connection:
        connection.exec_driver_sql("CREATE SEQUENCE days")
    assert "read-only transaction" in failure(config_with(tmp_path, query="SELECT 'a'::text, nextval('days')"))


def test_postgresql_credentials_are_written_nowhere(postgresql, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "sqlalchemy")
    monkeypatch.setenv("ORCHARD_DB", postgresql.render_as_string(hide_password=False))
    session = psl_lsp.Session(config := config_with(tmp_path, query="SELECT 'mühle', 20"))
    session.reject('Frost("mühle", "1")')
    session.save("first")
    assert session.open("first").value('Frost("mühle", "20")') == pytest.approx(0.5)
    psl_lsp.export(config, tmp_path / "out")
    said = [path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    said.append(failure(config_with(tmp_path, query="SELECT current_user::text::integer, 1")))
    assert '"***"' in said[-1]
    monkeypatch.setenv("ORCHARD_DB", postgresql.set(password="hunter3").render_as_string(hide_password=False))
    said.append(failure(config))
    assert "refuses the login" in said[-1]
    assert [text for text in [*said, caplog.text] if "hunter" in text or "keeper" in text] == []


@pytest.mark.parametrize(
    ("value", "message"),
    [("", "is not set"), ("hunter2", "holds no URL"), ("hunter://", "unknown kind"), ("sqlite:///hunter", "existing")],
)
def test_the_value_of_a_variable_is_never_shown(tmp_path, monkeypatch, value, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ORCHARD_DB", value)
    said = failure(config_with(tmp_path, table="seen"))
    assert message in said
    assert "hunter" not in said


@pytest.mark.parametrize("url", ["postgresql://ann:hunter2@db.invalid/x", "postgresql://ann:$KEY@db.invalid/x"])
def test_a_config_cannot_name_a_server(tmp_path, url):
    [error] = [f for f in psl_lsp.check(config_with(tmp_path, database=url, table="seen")) if f.severity == "error"]
    assert "A config names no server" in error.message
    assert "hunter" not in error.message


@pytest.mark.parametrize(
    "entry",
    [
        '{database: "postgresql://ann:hunter/2@hunter@db.invalid/x", table: seen}',
        '{database: "postgresql://db.invalid/x?user=ann&password=hunter2", table: seen}',
        '{database: "host=db.invalid PWD=hunter2", table: seen}',
        '{database: $DB, table: seen, password: "a \\" hunter"}',
        '{url: "mysql://ann:hunter2@db.invalid/x"',
        "postgresql://ann:hunter2@db.invalid/x",
    ],
)
@pytest.mark.parametrize("command", ["check", "infer"])
def test_a_password_in_a_config_is_not_printed(tmp_path, entry, command):
    config = tmp_path / "model.yaml"
    config.write_text(f'rules: ["1: !Seen(X)"]\npredicates:\n  Seen/1:\n    targets:\n      - {entry}\n')
    outcome = run(command, config)
    assert outcome.exit_code == 1
    assert "***" in outcome.output
    assert "hunter" not in outcome.output


def test_the_login_that_linqs_uses_is_in_no_export_or_saved_run(tmp_path):
    options = {"runtime.db.type": "Postgres", "postgres.password": "hunter2", "random.seed": 4}
    session = psl_lsp.Session(write_orchards(tmp_path, options=options))
    exported = psl_lsp.export(session.source, tmp_path / "plain").config.read_text()
    assert [name for name in options if name in exported] == ["random.seed"]
    session.save("first")
    saved = session.open("first")
    assert saved.beliefs("Frost") == session.current.beliefs("Frost")
    assert "hunter" not in saved.run.model.documents[0].source.text


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    config = write_config(tmp_path, {"database": "sqlite:///gone.db", "table": "seen"})
    assert "`gone.db` is not an existing file" in failure(config)
    assert list(tmp_path.iterdir()) == [config]


def test_only_a_run_opens_a_database_and_each_run_does(tmp_path, monkeypatch):
    config, opened, connect = write_config(tmp_path, write_sqlite(tmp_path / "a #1.db")), [], databases._connect
    monkeypatch.setattr(databases, "_connect", lambda database: opened.append(database) or connect(database))
    [finding] = psl_lsp.check(config)
    assert (finding.code, "`psl-lsp export`" in finding.message, opened) == ("linqs-differs", True, [])
    assert beliefs(config) == BELIEFS
    clear(tmp_path / "a #1.db")
    assert max(beliefs(config).values()) == 0
    assert len(opened) == 2


async def test_live_mode_keeps_the_rows_of_the_last_explicit_run(tmp_path):
    config = write_config(tmp_path, write_sqlite(tmp_path / "orchard.db"))
    squares = sum(value**2 for *_, value in ROWS)
    async with editing(tmp_path, trusted=True) as editor:
        editor.open(config, language="json")
        assert (await editor.run(config))["objective"] == pytest.approx(squares / 2)
        clear(tmp_path / "orchard.db")
        editor.replace(config, "1: !Frost", "3: !Frost")
        edited = pytest.approx(squares * 3 / 4)
        await until(lambda: editor.statuses[-1].state == "done" and editor.statuses[-1].summary.objective == edited, 20)
        assert (await editor.run(config))["objective"] == pytest.approx(0)


def clear(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM seen")
