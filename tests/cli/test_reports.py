import json
import pickle
import re
import sqlite3
from contextlib import closing
from importlib.metadata import distribution
from textwrap import dedent

import click
import jsonschema
import pytest

from psl_lsp.cli.frames import framed
from psl_lsp.diagnostics import Diagnostic, Fix, Related
from psl_lsp.source import Location
from tests.cli.commands import records, run
from tests.fixtures import write_files, write_model

HOSTILE_NAME = "::error ##[group]a,b%0A\n::warning::\x1b[2J.psl"
HOSTILE_RULES = """\
::set-output name=x::y
// ##[error]boom ##vso[task.complete] \x1b]0;title\x07 \x9b \u202e
1: A('\x1b[31m\\n::error::%0A {0} [here](x) ##[error]') => B(X) ##[stop-commands]x
1: A(X, 'two
::notice::lines') -> B(Y)
1: A(X) '##[error]{0}[here](x)%0A\x1b'
"""


def frame(folder, text, *place, related=(), fixes=(), encoding="utf-8"):
    path = folder / "m.psl"
    path.write_text(text, encoding="utf-8", newline="")
    found = Diagnostic("code", "error", "Words.", Location(path, *place), tuple(related), tuple(fixes))
    return click.unstyle(framed([found], encoding))


def test_a_frame_with_related_places_and_fixes(folder):
    (folder / "o.txt").write_text("a\t0.9\n")
    related = [
        Related(Location(folder / "m.psl", 11, 0, 11, 4), "Also here."),
        Related(Location(folder / "o.txt", 0, 0, 0, 5), "Observed."),
        Related(Location(folder / "m.psl", 0, 11, 0, 15), "Bound here."),
        Related(Location(folder / "m.psl", 0, 3, 0, 7), "This one."),
        Related(Location(folder / "gone.json"), "With this config."),
    ]
    fixes = [Fix("Do this", (), safe=True), Fix("Do that", (), safe=False)]
    assert frame(
        folder, "1: A(X) -> B(X)" + "\n" * 11 + "A(X) = 1 .", 0, 3, 0, 7, related=related, fixes=fixes
    ) == dedent("""\
        error[code]: Words.
          --> m.psl:1:4
           |
         1 | 1: A(X) -> B(X)
           |    ^^^^ This one.
           |            ---- Bound here.
        ...
        12 | A(X) = 1 .
           | ---- Also here.
           |
          --> o.txt:1:1
           |
         1 | a    0.9
           | -------- Observed.
           |
          --> gone.json:1:1
           = With this config.
           = fix: Do this
           = unsafe fix: Do that

        """)


@pytest.mark.parametrize(
    ("encoding", "shown", "offset"),
    [("utf-8", "    漢é e\u0301𝔵\\x1b B", 15), ("latin-1", "    \\u6f22é e\\u0301\\U0001d535\\x1b B", 34)],
)
def test_carets_line_up_in_any_script_and_encoding(folder, encoding, shown, offset):
    lines = frame(folder, "\t漢é e\u0301𝔵\x1b B", 0, 9, 0, 10, encoding=encoding).splitlines()
    assert lines[3:5] == [f"1 | {shown}", f"  | {' ' * offset}^"]


@pytest.mark.parametrize(("start", "length"), [(0, 3), (50, 3), (500_000, 3), (999_997, 3), (500, 5000)])
def test_a_long_line_is_cut_around_its_range(folder, start, length):
    text = "a" * start + "X" * length + "b" * (1_000_000 - start - length)
    line, carets = frame(folder, text, 0, start, 0, start + length).splitlines()[3:5]
    assert 90 < len(line) <= 100
    assert [letter == "X" for letter in line[: len(carets)]] == [letter == "^" for letter in carets]
    assert (line.startswith("1 | ..."), line.endswith("...")) == (start > 50, start < 999_000)


def test_a_long_range_shows_its_first_and_last_lines(folder):
    lines = frame(folder, "".join(f" {letter * 2}\r\n" for letter in "abcdefg"), 0, 2, 6, 0).splitlines()[3:-2]
    assert lines == ["1 |  aa", "  |   ^", "2 |  bb", "  |  ^^", "...", "5 |  ee", "  |  ^^", "6 |  ff", "  |  ^^"]


def test_colour_needs_a_terminal(folder, monkeypatch):
    write_files(folder, "-1: !A(X)")
    assert ("\x1b[" in run("check").stdout, "\x1b[" in run("check", color=True).stdout) == (False, True)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in run("check", color=True).stdout


def test_concise_and_json_count_from_1_in_code_points(folder):
    write_files(folder, "//\n1: A('𝔵') => B(X)")
    assert run("check", "--output-format", "concise").stdout.startswith("model.psl:2:11: error[syntax-error]: Expected")
    place = {"path": "model.psl", "line": 2, "column": 11, "end_line": 2, "end_column": 13}
    fix = {"title": "Write `->`", "safe": True, "edits": [{"text": "->", **place}]}
    [record] = records()
    assert record | {"message": ""} == {
        "code": "syntax-error",
        "severity": "error",
        "message": "",
        **place,
        "related": [],
        "fixes": [fix],
    }


def test_github_annotations_are_relative_to_the_workspace(folder, monkeypatch):
    write_files(folder, "//- sub/a,b.psl\n0: !A(X) 1: !B(X)")
    monkeypatch.chdir(folder / "sub")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder))
    expected = (
        "::warning title=psl-lsp (zero-weight),file=sub/a%2Cb.psl,line=1,endLine=1,col=1,endColumn=2::a,b.psl:1:1: "
    )
    assert run("check", "--output-format", "github").stdout.startswith(expected)


@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "arguments",
    [
        *(["check", "--output-format", name] for name in ("full", "concise", "json", "github", "sarif")),
        ["check", "--diff"],
        ["format", "--diff"],
        ["format", "--check"],
        ["infer", "--", HOSTILE_NAME],
        ["infer", "--json", "--", HOSTILE_NAME],
    ],
)
def test_text_stays_text(folder, arguments, charset):
    (folder / HOSTILE_NAME).write_text(HOSTILE_RULES + "1:~C('漢')", encoding="utf-8")
    result = run(*arguments, charset=charset, color=True)
    assert result.exit_code == 1
    lines = re.sub(r"\x1b\[(?:0|1|3[1-6])m", "", result.output).replace("\t", " ").split("\n")
    assert all(line.isprintable() and "##[" not in line and "##vso[" not in line for line in lines)
    commands = [line for line in lines if line.lstrip().startswith("::")]
    if "github" in arguments:
        assert len(commands) == len(records())
        assert all(re.fullmatch(r"::error title=[^:,]+,file=[^:,]+(,\w+=\d+)+::([^%]|%25)+", line) for line in commands)
    else:
        assert commands == []


def test_json_keeps_the_text_that_it_escapes(folder):
    (folder / HOSTILE_NAME).write_text(HOSTILE_RULES, encoding="utf-8")
    assert records()[-1]["path"] == HOSTILE_NAME
    assert "'##[error]{0}[here](x)%0A\x1b'" in records()[-1]["message"]


def test_sarif_agrees_with_its_schema(folder):
    write_model(
        folder / "ü 1", "T(X) >= O(X) .\nT(X) <= 0.5 .\n1: O(X) => T(X)", {"O/1": "a 0.9", "U/1": "a"}, {"T/1": "a"}
    )
    (folder / HOSTILE_NAME).write_text(HOSTILE_RULES, encoding="utf-8")
    log = json.loads(run("check", "--output-format", "sarif").stdout)
    validator = sarif_validator()
    validator.validate(log)
    assert not validator.is_valid(log | {"version": "2"})
    [found] = log["runs"]
    rules, results = found["tool"]["driver"]["rules"], found["results"]
    assert [rules[result["ruleIndex"]]["id"] for result in results] == [record["code"] for record in records()]
    assert any("{{0}}[here] (x)" in result["message"]["text"] for result in results)
    conflict = next(result for result in results if result["ruleId"] == "constraint-conflict")
    assert conflict["relatedLocations"][-1]["physicalLocation"] == {
        "artifactLocation": {"uri": "%C3%BC%201/O_observations.txt", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2},
    }
    assert results[-1]["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] == {"text": "->"}


def sarif_validator():
    """The `schemastore` package carries the schema of OASIS in a cache of responses. Importing it would go online."""
    cache = distribution("schemastore").locate_file("schemastore/cache.sqlite")
    title = '"title": "Static Analysis Results Format (SARIF) Version 2.1.0 JSON Schema"'
    with closing(sqlite3.connect(f"{cache.as_uri()}?immutable=1", uri=True)) as database:
        [response] = database.execute("SELECT value FROM responses WHERE instr(value, ?)", [title]).fetchone()
    schema = json.loads(pickle.loads(response)["_content"])
    return jsonschema.validators.validator_for(schema)(schema)
