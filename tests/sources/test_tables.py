import datetime
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import psl_lsp
from tests.fixtures import write_files
from tests.sources.orchard import BELIEFS, ROWS, RULES, TARGETS, beliefs, failure, write_config

NAMES = ["orchard", "day", "level"]
CSV = "hill top,1,0.8\nmühle,1,0.5\nmühle,20,1\n"


def frame(rows=ROWS):
    return pd.DataFrame(rows, columns=NAMES)


@pytest.mark.parametrize("text", [CSV, f"orchard,day,value\n{CSV}", CSV.replace(",", " , ")])
def test_a_csv_file_with_or_without_a_header(tmp_path, text):
    write_files(tmp_path, f"//- seen.csv\n{text}")
    assert beliefs(write_config(tmp_path, "seen.csv")) == BELIEFS


def test_a_header_that_could_be_a_row_gets_a_warning(tmp_path):
    write_files(tmp_path, "//- seen.csv\norchard,weekday\nmill,monday\nmill,friday\n")
    findings = psl_lsp.check(write_config(tmp_path, "seen.csv", rules=RULES[1:]))
    assert [found.location.line for found in findings if "If it is a heading" in found.message] == [0]


@pytest.mark.parametrize("text", ["a,0.5\nb,1\n", "name;value\na;0,5\nb;1\n", '"a",0.5\n"b",1\n'])
def test_a_csv_file_with_one_argument(tmp_path, text):
    config = write_files(
        tmp_path, "//- m.yaml\nrules: ['1: !A(X)']\npredicates: {A/1: {observations: [a.csv]}}\n//- a.csv\n" + text
    )
    result = psl_lsp.infer(config)
    assert [result.value("A(a)"), result.value("A(b)")] == [0.5, 1]


@pytest.mark.parametrize(
    "text",
    [
        'level,note,Orchard,day\n0.8,"two\nlines, too",hill top,1\n0.5,,mühle,1\n1,,mühle,20\n',
        "\ufeffFrost, 2026\r\n\r\nDay;Level;Orchard\r\n1;0,8;hill top\r\n;;\r\n1;0,5; mühle \r\n\r\n20;1;mühle;\r\n",
    ],
)
def test_csv_columns_by_name(tmp_path, text):
    (tmp_path / "seen.csv").write_text(text, "utf-8", newline="")
    assert beliefs(write_config(tmp_path, {"file": "seen.csv", "columns": NAMES})) == BELIEFS


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("orchard,night,level\n", 0, "It has no column `day`. It has `orchard`, `night` and `level`."),
        ("orchard,day,level\na,1,1\n\na,b,2,1\n", 3, "The header has 3 columns, but this row has 4."),
        ("orchard,day,level\na,,1\n", 1, "Argument 2 of `Seen` is missing"),
        ('orchard,day,level\na,1,1\n"a,2,1\nb,2,1\n', 2, "The quotes in this row"),
        ("", 0, "It has no header."),
    ],
)
def test_a_fault_in_a_csv_file_has_its_line(tmp_path, text, line, message):
    (tmp_path / "seen.csv").write_text(text)
    findings = psl_lsp.check(write_config(tmp_path, {"file": "seen.csv", "columns": NAMES}))
    [error] = [found for found in findings if found.severity == "error"]
    assert (error.location.path.name, error.location.line, message in error.message) == ("seen.csv", line, True)


def test_parquet(tmp_path):
    frame().iloc[[2, 0, 1]].astype({"orchard": "category"}).to_parquet(tmp_path / "seen.parquet")
    assert beliefs(config := write_config(tmp_path, "seen.parquet")) == BELIEFS
    assert [found.code for found in psl_lsp.check(config)] == ["linqs-differs"]
    frame().assign(note=None).iloc[:, ::-1].to_parquet(tmp_path / "wide.parquet")
    assert beliefs(write_config(tmp_path, {"file": "wide.parquet", "columns": NAMES})) == BELIEFS
    assert "with `columns`" in failure(write_config(tmp_path, "wide.parquet"))


def test_parquet_that_cannot_be_read(tmp_path, monkeypatch):
    write_files(tmp_path, f"//- a.parquet\n{CSV}//- b.parquet\n")
    assert "unreadable-file: `a.parquet` cannot be read." in failure(write_config(tmp_path, "a.parquet"))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install pyarrow" in failure(write_config(tmp_path, "b.parquet"))


@pytest.mark.parametrize(
    "seen",
    [
        ROWS,
        iter([*ROWS, (None, None, None), ()]),
        [*ROWS[:2], ("mühle", 20)],
        {(orchard, day): value for orchard, day, value in ROWS},
        frame(),
        frame().astype({"day": float, "level": "Float64", "orchard": "category"}),
        frame().to_dict("records"),
        frame().to_records(index=False),
        pl.DataFrame(ROWS, NAMES, orient="row"),
        pa.Table.from_pandas(frame()),
        np.array(ROWS),
        np.array(ROWS, object),
    ],
    ids=lambda seen: type(seen).__name__,
)
def test_data_from_python_takes_the_place_of_a_file(tmp_path, seen):
    assert beliefs(write_config(tmp_path, "missing.txt"), observations={"seen": seen}) == BELIEFS


def test_rules_need_no_config_and_a_session_keeps_a_copy(tmp_path):
    rules, seen = write_files(tmp_path, "\n".join(RULES)), np.array([[7, 1, 0.8]])
    session = psl_lsp.Session(rules, observations={"Seen": seen}, targets={"Frost": seen[:, :2]})
    seen[:] = 0
    assert session.infer().beliefs("Frost") == pytest.approx({("7", "1"): 0.4})
    assert session.fresh() is session.current
    assert session.fix('Seen("7", "1")', 0.2).value('Frost("7", "1")') == pytest.approx(0.1)
    assert session.current.explain('Frost("7", "1")').range.low == pytest.approx(0.1, abs=1e-4)
    assert "unknown-predicate" in failure(rules, targets={"Frost": TARGETS})


def test_a_date_is_one_constant_in_every_library(tmp_path):
    day = datetime.date(2026, 3, 1)
    seen = pd.DataFrame({"orchard": ["a"], "day": pd.to_datetime([day]).as_unit("ns")})
    found = beliefs(write_config(tmp_path), observations={"Seen": seen}, targets={"Frost": [("a", day)]})
    assert found == pytest.approx({("a", "2026-03-01"): 0.5})


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        (frame([*ROWS, ("a", 1, 2.0)]), "The observations given for `Seen`, row 4: A value of `Seen` must be from 0"),
        (frame([*ROWS, ("a", 1, None)]), "row 4: The value of `Seen` is missing"),
        (frame([(None, 1, 1), *ROWS]).convert_dtypes(), "row 1: Argument 1 of `Seen` is missing"),
        (pl.DataFrame([*ROWS, ("a", None, 1.0)], NAMES, orient="row"), "row 4: Argument 2 of `Seen` is missing"),
        ([("a", ["b"], 1)], "row 1: Argument 2 of `Seen` is missing"),
        ([("a", 1, "much")], "`much` is not a number"),
        ([*ROWS, "a"], "row 4: Expected 2 columns"),
        ([*ROWS, ("mühle", 20.0, 0.3)], "duplicate-row"),
    ],
)
def test_bad_rows_from_python(tmp_path, seen, message):
    assert message in failure(write_config(tmp_path), observations={"Seen": seen})


def test_values_in_the_place_of_an_argument_get_a_warning(tmp_path):
    config = write_config(tmp_path, rules=RULES[1:])
    found = psl_lsp.infer(config, observations={"Seen": frame().drop(columns="day")}).diagnostics
    assert any("looks like values" in warning.message for warning in found)


@pytest.mark.parametrize(
    ("observations", "message"),
    [
        ({"Sen": ROWS}, "Did you mean `Seen`"),
        ({"Seen": "seen.csv"}, "not a `str`"),
        ({"Seen": frame().set_index("orchard")}, "reset_index"),
        (ROWS, "must map the names"),
    ],
)
def test_wrong_calls(tmp_path, observations, message):
    with pytest.raises(psl_lsp.UsageError, match=message):
        psl_lsp.infer(write_config(tmp_path), observations=observations)
