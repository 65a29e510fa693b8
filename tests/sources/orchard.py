"""One small model whose observations can come from anywhere. With these rules each belief is half of what was seen."""

import json
import sqlite3
from contextlib import closing

import pytest

import psl_lsp

RULES = ["1: Seen(O, D) -> Frost(O, D) ^2", "1: !Frost(O, D) ^2"]
ROWS = [("hill top", 1, 0.8), ("mühle", 1, 0.5), ("mühle", 20, 1.0)]
TARGETS = [[orchard, str(day)] for orchard, day, _ in ROWS]
BELIEFS = pytest.approx({(orchard, str(day)): value / 2 for orchard, day, value in ROWS}, abs=1e-6)


def write_config(folder, *seen, rules=RULES):
    predicates = {"Seen/2": {"observations": seen}, "Frost/2": {"targets": TARGETS}}
    (folder / "orchard.json").write_text(json.dumps({"rules": rules, "predicates": predicates}, indent=1))
    return folder / "orchard.json"


def write_sqlite(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE seen (orchard TEXT, day INTEGER, level REAL)")
        database.executemany("INSERT INTO seen VALUES (?, ?, ?)", ROWS)
    return {"database": f"sqlite:///{path.name}", "table": "seen"}


def beliefs(path, **data):
    return psl_lsp.infer(path, **data).beliefs("Frost")


def failure(path, **data):
    """The messages of the errors, one on each line."""
    with pytest.raises(psl_lsp.ModelError) as raised:
        psl_lsp.infer(path, **data)
    assert raised.value.__context__ is None
    return "\n".join(f"{found.code}: {found.message}" for found in raised.value.diagnostics)
