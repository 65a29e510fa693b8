"""Data as people and their programs save it: the clean result, or a finding with the cause and the line."""

import csv
import io
import json
import random
import sqlite3
from contextlib import closing
from unicodedata import normalize

import pyarrow
import pyarrow.parquet
import pytest

import psl_lsp
from psl_lsp.diagnostics import errors_in
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from tests.fixtures import write_model
from tests.model.test_data import atoms, findings, load
from tests.mutations import mutated

ROUNDS = 60
COMPOSED, DECOMPOSED = (normalize(form, "Zoë") for form in ("NFC", "NFD"))
NAMED = {"file": "a.csv", "columns": ["who", "whom", "value"]}


@pytest.fixture(autouse=True)
def _pack_small_files_too(monkeypatch):
    monkeypatch.setattr("psl_lsp.model.data.columns._FEWEST_PACKED_CELLS", 3)


@pytest.mark.parametrize("in_rule", [COMPOSED, DECOMPOSED])
@pytest.mark.parametrize("seen", [COMPOSED, DECOMPOSED])
@pytest.mark.parametrize("target", [COMPOSED, DECOMPOSED])
def test_the_encoding_of_an_accent_changes_no_belief(tmp_path, in_rule, seen, target):
    rules = f'1: Seen(X) & Seen("{in_rule}") -> Met(X) ^2\n1: !Met(X) ^2'
    path = write_model(tmp_path, rules, {"Seen/1": f"al 0; bo 0; {seen} 1"}, {"Met/1": target})
    assert psl_lsp.infer(path).beliefs("Met") == {(target if target == seen else COMPOSED,): pytest.approx(0.5)}


def test_two_encodings_of_an_accent_are_pointed_out(tmp_path):
    facts = load(tmp_path, observations=f"a\t{COMPOSED}\nb\tc\n{DECOMPOSED}\ta\n", truth=[["x", DECOMPOSED]])
    assert facts.constants == [COMPOSED, "a", "b", "c"]
    assert findings(facts)[0] == ("linqs-differs", "warning", 3)


def test_a_rule_with_other_accents_than_its_data_is_pointed_out(tmp_path):
    path = write_model(tmp_path, f'1: Seen(X) -> Met(X, "{COMPOSED}")', {"Seen/1": "a"}, {"Met/2": f"a {DECOMPOSED}"})
    [fix] = [fix for found in psl_lsp.check(path) if found.code == "linqs-differs" for fix in found.fixes]
    assert fix.edits[0].text == f'"{DECOMPOSED}"'


def test_generated_targets_leave_out_an_observation_with_other_accents(tmp_path):
    rules = f'/// @type T: "{COMPOSED}", "bo"\n/// @targets Met(T)\n1: !Met(X)'
    facts = load_facts(load_model(write_model(tmp_path, rules, {"Met/1": DECOMPOSED})))
    assert atoms(facts) == {(COMPOSED,): 1, ("bo",): None}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("source", ["a.csv", NAMED])
def test_utf_16_is_refused(tmp_path, encoding, source):
    (tmp_path / "a.csv").write_text("ann\tbo\nbo\tcy\n", encoding=encoding)
    facts = load(tmp_path, observations=[source])
    assert (atoms(facts), findings(facts)) == ({}, [("unreadable-file", "error", 1)])
    assert "as UTF-8" in facts.diagnostics[0].message


@pytest.mark.parametrize("text", ['ann\tbo\n"Rome, Italy"\tcy\n', 'ann\tbo\ncy\t"say ""x"""\n', 'ann\tbo\n""\tcy\n'])
def test_quotes_that_a_spreadsheet_added_are_pointed_out(tmp_path, text):
    assert findings(load(tmp_path, observations=text)) == [("bad-data-row", "warning", 2)]


@pytest.mark.parametrize(
    ("first", "others", "expected"),
    [("who\twhom", "al bo cy", [("bad-data-row", "warning", 1)]), ("di\ted", "al bo cy di", []), ("di\ted", "al", [])],
)
def test_a_header_shows_by_words_that_no_other_source_has(tmp_path, first, others, expected):
    observations = f"{first}\nal\tbo\nbo\tcy\ncy\tal\n"
    assert findings(load(tmp_path, observations=observations, targets=[[x, x] for x in others.split()])) == expected


@pytest.mark.parametrize(
    ("arity", "text", "is_doubted"),
    [
        (1, "Nurse\nal\nbo\ncy\n", True),
        (1, "Staff of 2026\nAl\nBo\nCy\n", True),
        (2, "Nurse\tWard\nAl\ticu\nBo\ter\nCy\tday\n", True),
        (2, "nurse\tward\nal\tw1\nbo\tw2\ncy\tw3\n", True),
        (1, "Di\nAl\nBo\nCy\n", False),
        (1, "New York\nRome\nLe Mans\nOslo\n", False),
    ],
)
def test_a_heading_shows_by_its_form(tmp_path, arity, text, is_doubted):
    assert findings(load(tmp_path, arity, targets=text)) == [("bad-data-row", "warning", 1)] * is_doubted


def test_a_first_row_of_another_form_is_an_atom_if_other_data_has_it(tmp_path):
    assert findings(load(tmp_path, 1, targets="Root\nal\nbo\ncy\n", truth=[["Root"]])) == []


@pytest.mark.parametrize("heading", ["nurse\tward\tskill", "Plan\nNurse\tWard\tSkill", "Staff plan 2026", "Staff plan"])
def test_a_heading_in_the_users_own_words_is_skipped(tmp_path, heading):
    facts = load(tmp_path, observations=f"{heading}\nal\ticu\t0.5\nbo\ticu\t1\nbo\ter\t0\n")
    assert atoms(facts) == {("al", "icu"): 0.5, ("bo", "icu"): 1, ("bo", "er"): 0}
    assert findings(facts) == [("linqs-differs", "warning", 1)]


@pytest.mark.parametrize(
    ("first", "words"),
    [
        ("di\tday\tNA", "`NA` is not a number"),
        ("al\tday\tskill", "`skill` is not a number"),
        ("di\tday\t85%", "85% as 0.85"),
        ("Staff", "If this line is a title"),
    ],
)
def test_a_first_row_that_may_be_a_bad_atom_is_not_skipped(tmp_path, first, words):
    facts = load(tmp_path, observations=f"{first}\nal\ticu\t0.5\nbo\ticu\t1\nbo\ter\t0\n")
    assert findings(facts) == [("bad-data-row", "error", 1)]
    assert words in facts.diagnostics[0].message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("al;\r\nbo;\r\n", {("al",): 1, ("bo",): 1}),
        ("al,,\nbo,,\n", {("al",): 1, ("bo",): 1}),
        ("al;0,5\nbo;1\n", {("al",): 0.5, ("bo",): 1}),
        ("al,0.5\nbo,0.25\n", {("al",): 0.5, ("bo",): 0.25}),
        ("Lee, Al\nWu, Bo\n", {("Lee, Al",): 1, ("Wu, Bo",): 1}),
    ],
)
def test_a_spreadsheet_with_one_argument_under_any_file_name(tmp_path, text, expected):
    assert atoms(load(tmp_path, 1, observations=text)) == expected


def test_a_missing_file_is_looked_for_one_folder_down(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.txt").write_bytes(b"al\n")
    (tmp_path / "c.json").write_text(json.dumps({"rules": [], "predicates": {"A/1": {"observations": ["a.txt"]}}}))
    assert load_model(tmp_path / "c.json").diagnostics[0].message.endswith("Did you mean `data/a.txt`?")


@pytest.mark.parametrize(("in_data", "typed"), [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)])
def test_the_encoding_of_an_accent_changes_no_decision(tmp_path, in_data, typed):
    rules = "1: Seen(X) -> Met(X) ^2\n1: !Met(X) ^2"
    session = psl_lsp.Session(write_model(tmp_path, rules, {"Seen/1": "al"}, {"Met/1": f"al; {in_data}"}))
    session.add(f"Seen({typed})", 1)
    assert session.infer().value(f"Met({typed})") == pytest.approx(0.5)
    session.fix(f"Met({typed})", 1)
    session.release(f"Met({in_data})")
    session.remove(f"Seen({in_data})")
    assert not session.decisions


@pytest.mark.parametrize(
    ("name", "saved", "code"),
    [
        ("m.data", b"predicates:\n\tA/1: open\n", "bad-config"),
        ("m.data", b"predicates:\nA/1: open\n", "bad-config"),
        ("m.data", b"predicate:\n  A/1: open\n", "bad-config"),
        ("m.data", "predicates:\n  A/1: open\n".encode("utf-16"), "unreadable-file"),
        ("m.data", "# Zoë\npredicates:\n  A/1: open\n".encode("cp1252"), "unreadable-file"),
        ("c.yaml", b"rules: m.psl\npredicates:\n\tA/1:\n\t\ttargets: [[a]]\n", "bad-config"),
    ],
)
def test_a_badly_saved_config_is_reported_and_not_passed_over(tmp_path, name, saved, code):
    (tmp_path / "m.psl").write_bytes(b"1: !A(X)\n")
    (tmp_path / name).write_bytes(saved)
    with pytest.raises(psl_lsp.ModelError) as refusal:
        psl_lsp.infer(tmp_path / "m.psl")
    for found in (refusal.value.diagnostics, psl_lsp.check(tmp_path)):
        assert {(error.code, error.location.path.name) for error in errors_in(found)} == {(code, name)}


def test_a_decimal_comma_in_a_coefficient_has_a_fix(tmp_path):
    (tmp_path / "m.psl").write_bytes(b"1: A(X) <= 0,25 * B(X)\n")
    [found] = psl_lsp.check(tmp_path)
    assert [edit.text for edit in found.fixes[0].edits] == ["0.25"]


def test_a_run_points_out_rows_that_another_letter_case_keeps_out_of_a_rule(tmp_path):
    path = write_model(tmp_path, "1: !Seen(X) -> !Met(X)", {"Seen/1": "Al; bo"}, {"Met/1": "al; bo"})
    assert "lookalike-constants" in {found.code for found in psl_lsp.infer(path).diagnostics}


def test_learning_names_truth_that_fits_no_target(tmp_path):
    path = write_model(tmp_path, "1: !Met(X)", {}, {"Met/1": "al"})
    with pytest.raises(psl_lsp.UsageError, match="is not a target"):
        psl_lsp.learn(path, truth={"Met": {"Al": 1}})


def test_counts_in_place_of_values_are_refused_from_their_first_line(tmp_path):
    facts = load(tmp_path, observations="".join(f"story\t{user}\t{1 + (user % 3 == 2)}\n" for user in range(90)))
    assert findings(facts)[0] == ("bad-data-row", "error", 3)
    assert "from 0 to 1, but this one is 2" in facts.diagnostics[0].message
    assert "10 more bad rows" in facts.diagnostics[-1].message


def test_a_value_in_the_wrong_column_is_named(tmp_path):
    message = load(tmp_path, observations="1,ann,bo\n0,bo,cy\n").diagnostics[1].message
    assert message.startswith("`bo` is not a number")
    assert "another order" in message


def test_a_column_of_values_that_is_chosen_as_an_argument_is_pointed_out(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"who,whom,value\na,b,0.5\nb,c,1\n")
    facts = load(tmp_path, observations=[{"file": "a.csv", "columns": ["who", "value"]}])
    assert findings(facts) == [("bad-data-row", "warning", 2)]


def test_folders_with_spaces_and_backslashes(tmp_path):
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data/a b.TXT").write_bytes(b"a\tb\r\n")
    assert atoms(load(tmp_path, observations=[".\\my data\\a b.TXT"])) == {("a", "b"): 1}


@pytest.mark.parametrize("source", ["a.csv", NAMED])
def test_what_the_csv_module_writes_is_read_back(tmp_path, monkeypatch, source):
    chance = random.Random(0)
    for _ in range(ROUNDS):
        monkeypatch.setattr("psl_lsp.model.data.lines._CHUNK", chance.choice([1, 90, 10**6]))
        words = [
            f"w{number}{chance.choice(['', '', 'é', ' x', ', y', ';z', chr(34), 'long' * 20])}" for number in range(9)
        ]
        expected = {tuple(chance.choices(words, k=2)): chance.randint(0, 8) / 8 for _ in range(25)}
        stream = io.StringIO()
        quoting, ending = (
            chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
            chance.choice(["\n", "\r\n"]),
        )
        writer = csv.writer(stream, delimiter=chance.choice(",;"), quoting=quoting, lineterminator=ending)
        writer.writerows([NAMED["columns"], *([*row, value] for row, value in expected.items())])
        (tmp_path / "a.csv").write_bytes(stream.getvalue().encode())
        facts = load(tmp_path, observations=[source])
        assert (atoms(facts), errors_in(facts.diagnostics)) == (expected, []), stream.getvalue()
        assert [facts.location_of(facts.find("A", row)).line for row in expected] == list(range(1, len(expected) + 1))


@pytest.mark.parametrize("source", ["a.csv", NAMED])
def test_a_damaged_csv_file_reads_the_same_with_and_without_the_fast_path(tmp_path, monkeypatch, source):
    chance = random.Random(1)
    for _ in range(ROUNDS):
        text = 'who,whom,value\n"a","b, c",0.5\nb,c,1\n"c","d","0"\nd,e f,1\n'
        text = mutated(text.replace(",", chance.choice([",", ",", ";", "\t", " "])), chance)
        results = []
        for name in ("fast", "slow"):
            (tmp_path / name).mkdir(exist_ok=True)
            (tmp_path / name / "a.csv").write_bytes(text.encode())
            with monkeypatch.context() as patch:
                for module in ("text_files", "table_files") * (name == "slow"):
                    patch.setattr(f"psl_lsp.model.data.{module}.simply_tabbed", lambda *_: None)
                facts = load(tmp_path / name, observations=[source])
            results.append((atoms(facts), findings(facts)))
        assert results[0] == results[1], text


@pytest.mark.parametrize("source", ["a.parquet", {"database": "sqlite:///a.db", "table": "t"}])
def test_damaged_binary_files_give_findings(tmp_path, source):
    rows = [(f"w{number}", number, number / 20) for number in range(20)]
    table = pyarrow.table(dict(zip("abv", zip(*rows, strict=True), strict=True)))
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet", compression="none")
    with closing(sqlite3.connect(tmp_path / "a.db")) as database, database:
        database.executescript("PRAGMA page_size = 512; CREATE TABLE t (a, b, v)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
    (tmp_path / "c.json").write_text(json.dumps({"rules": [], "predicates": {"A/2": {"observations": [source]}}}))
    path = tmp_path / (source if isinstance(source, str) else "a.db")
    chance, clean, refusals = random.Random(2), path.read_bytes(), 0
    for _ in range(ROUNDS):
        damaged = bytearray(clean)
        for _ in range(3):
            damaged[chance.randrange(len(clean))] = chance.randrange(256)
        path.write_bytes(damaged)
        facts = load_facts(load_model(tmp_path / "c.json"), connect=True)
        assert ((facts.values >= 0) & (facts.values <= 1)).all()
        refusals += not facts.tables["A"].complete
    assert refusals
