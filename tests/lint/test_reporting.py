import json

import pytest

import psl_lsp
from psl_lsp.diagnostics import Fix
from psl_lsp.lint.fixing import apply_fixes
from psl_lsp.lint.silencing import suppression_edit
from psl_lsp.model.loading import load_model
from tests.fixtures import write_files, write_model

PREDICATES = '"predicates": {"T/1": {"targets": [["a"]]}}'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path


def found(path, **options):
    return [(finding.code, finding.location.line + 1) for finding in psl_lsp.check(path, **options)]


def lines_of(code, path, **options):
    return [line for other, line in found(path, **options) if other == code]


def apply(*edits):
    for path, text in apply_fixes([Fix("", edits, safe=True)]).texts.items():
        path.write_text(text, newline="")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("-1: !A(X)  // psl-lsp: ignore[negative-weight] on purpose\n-1: !B(X)", [2]),
        ("-1: !A(X)\n# psl-lsp: ignore[syntax-error, negative-weight]\n\n/// Words.\n-1: !B(X)\n-1: !C(X)", [1, 6]),
        ("-1: !A(X)\n-1: B(X)\n  -> C(X) //PSL-LSP:ignore [ negative-weight ]\n-1: !C(X)", [1, 4]),
        ("-1: B(X)\n  /* psl-lsp: ignore[negative-weight] */\n  -> C(X)\n-1: !C(X)", [4]),
        ("-1: !A(X) /* psl-lsp: ignore[negative-weight] */ -1: !B(X)", [1]),
        ("-1: !A(X)\n-1: !B(X)\n// psl-lsp: ignore-file[negative-weight]", []),
        ("-1: !A(X)  // psl-lsp: ignore[zero-weight]", [1]),
        ("-1: !A('// psl-lsp: ignore[negative-weight]')", [1]),
    ],
)
def test_comments_in_a_rule_file(folder, text, left):
    assert lines_of("negative-weight", write_files(folder, text)) == left


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("m.json", '{"rules": [\n"-1: !T(X)", // psl-lsp: ignore[negative-weight]\n"-2: !T(Y)"],\n%s}', [3]),
        ("m.json", '{"rules": [\n"-1: !T(X)",\n# psl-lsp: ignore[negative-weight]\n// More.\n"-2: !T(Y)"],\n%s}', [2]),
        ("m.json", '{"rules": ["-1: !T(X) # psl-lsp: ignore[negative-weight]", "-2: !T(Y)"], %s}', [1]),
        ("m.json", '{"rules": ["// psl-lsp: ignore[negative-weight]\\n-1: !T(X)",\n"-2: !T(Y)"], %s}', [2]),
        ("m.json", '/* psl-lsp: ignore-file[negative-weight] */ {"rules": [\n"-1: !T(X)"], %s}', []),
        ("m.yaml", "rules:\n  # psl-lsp: ignore[negative-weight]\n  - >\n    -1:\n    !T(X)\n  - '-2: !T(Y)'\n%s", [6]),
        ("m.yaml", "rules:\n  - '-1:\n    !T(X)'  # psl-lsp: ignore[negative-weight]\n  - '-2: !T(Y)'\n%s", [4]),
    ],
)
def test_comments_in_a_config(folder, name, text, left):
    assert lines_of("negative-weight", write_files(folder, f"//- {name}\n{text % PREDICATES}")) == left


def test_a_comment_on_the_path_of_a_data_file_covers_its_rows(folder):
    fixture = """
        1: O(X) -> T(X)
        //- model.data
        predicates: {O/1: closed, T/1: open}
        observations:
          O: o.txt  # psl-lsp: ignore[duplicate-row]
        targets:
          T: t.txt
        //- o.txt
        a
        a
        //- t.txt
        a

        a
        """
    path = write_files(folder, fixture)
    assert [f.location.path.name for f in psl_lsp.check(path) if f.code.endswith(("-row", "-suppression"))] == ["t.txt"]
    assert lines_of("unused-suppression", path, read_data=False) == []


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("psl-lsp: ignore", "Expected codes in brackets"),
        ("psl-lsp: ignore[]", "Expected codes in brackets"),
        ("psl-lsp disable negative-weight", "Expected codes in brackets"),
        ("psl-lsp: ignore[negative-wieght]", "Did you mean `negative-weight`?"),
    ],
)
def test_a_malformed_comment_is_a_finding_and_hides_nothing(folder, comment, words):
    error, warning = psl_lsp.check(write_files(folder, f"-1: !A(X) // {comment}"))
    assert (error.code, warning.code) == ("negative-weight", "bad-suppression")
    assert words in warning.message


def test_prose_is_no_suppression(folder):
    assert found(write_files(folder, "// psl-lsp ignores this, as psl-lsp: ignore[x] is not first.\n1: !A(X)")) == []


def test_a_suppression_is_unused_only_if_its_check_ran(folder):
    codes = ["negative-weight", "unknown-predicate", "no-groundings", "inactive-rule"]
    rules = "".join(f"// psl-lsp: ignore[{code}]\n" for code in codes) + "1: O(X) -> T(X)\n1: !T(X)\n"
    path = write_model(folder, rules, {"O/1": "a"}, {"T/1": "a"})
    assert lines_of("unused-suppression", path) == [1, 2, 3]
    assert lines_of("unused-suppression", path, read_data=False) == [1, 2]
    (folder / "O_observations.txt").unlink()
    assert lines_of("unused-suppression", path) == [1, 2]
    (folder / "config.json").unlink()
    assert lines_of("unused-suppression", path) == [1]
    assert lines_of("unused-suppression", write_files(folder, rules + "1: O(X) ->")) == []
    assert lines_of("unused-suppression", write_files(folder, f"{rules}//- psl-lsp.toml\nignore = {codes[:1]}")) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  // psl-lsp: ignore[negative-weight] why\r\n1: !A(X)\r\n", "1: !A(X)\r\n"),
        ("1: !A(X)  # psl-lsp: ignore[negative-weight, missing-weight]\n", "1: !A(X)\n"),
        (
            "1: !B(X) 0: !A(X) # psl-lsp: ignore[missing-weight, zero-weight,syntax-error]",
            "1: !B(X) 0: !A(X) # psl-lsp: ignore[zero-weight]",
        ),
    ],
)
def test_fixes_remove_unused_suppressions(folder, text, expected):
    path = folder / "model.psl"
    path.write_text(text, newline="")
    while findings := psl_lsp.check(path):
        apply(*findings[0].fixes[0].edits)
    assert path.read_bytes().decode() == expected


@pytest.mark.parametrize(
    "fixture",
    [
        "  -1: !A(X)\n1: A(X) ->\n-1: !B(X) -1: !C(X)\n-1: A(X) -> B(Y)\n/// @nonsense\n1: !D(X)\n",
        '//- m.json\n{"rules": ["-1: !T(X)", "-2: !U(X) // why"],\n  "predicates": {"T/1": {"targets": ["t.txt"]}}}',
        "//- m.yaml\nrules:\n  - |\n    0: ~T(X)\n  - >\n    -1: T(X)\n    -> T(Y)\npredicates:\n T/1: {truth: [[no]]}",
        "1: !T(X)\n//- model.data\npredicates:\n  T/1: open\ntargets:\n  T: t.txt\n//- t.txt\na\na\n",
    ],
)
def test_the_offered_comment_hides_its_finding_and_adds_none(folder, fixture):
    path = write_files(folder, fixture)
    findings = psl_lsp.check(path)
    assert len(findings) > 1
    while findings:
        apply(suppression_edit(findings[-1], load_model(path)))
        findings, before = psl_lsp.check(path), findings
        assert [finding.message for finding in findings] == [finding.message for finding in before[:-1]]
    if path.suffix == ".json":
        assert (
            "ignore[negative-weight"
            in json.loads(path.read_text().replace("  // psl-lsp: ignore[missing-file]", ""))["rules"][0]
        )


def test_settings_select_and_ignore_codes(folder):
    rules = "-1: !A(X)\n0: !B(X)\n1: C(X) ->\n//- psl-lsp.toml\n"
    assert found(write_files(folder, rules + 'select = ["zero-weight"]')) == [("zero-weight", 2), ("syntax-error", 3)]
    assert found(write_files(folder, rules + 'ignore = ["zero-weight", "syntax-error"]')) == [("negative-weight", 1)]
    misspelt = psl_lsp.check(write_files(folder, rules + '\nselect = ["zero-wieght"]'))[-1]
    assert (misspelt.code, misspelt.location[1:]) == ("bad-settings", (1, 11, 1, 22))


def test_a_hidden_error_still_stops_a_run(folder):
    path = write_model(
        folder, "1: !T(X)\n-1: O(X) -> T(X) # psl-lsp: ignore[negative-weight]", {"O/1": "a"}, {"T/1": "a"}
    )
    (folder / "psl-lsp.toml").write_text('ignore = ["negative-weight"]')
    assert found(path) == []
    with pytest.raises(psl_lsp.ModelError) as error:
        psl_lsp.infer(path)
    assert [finding.code for finding in error.value.diagnostics] == ["negative-weight"]


def test_a_run_reports_no_hidden_warning(folder):
    rules = (
        "// psl-lsp: ignore[no-groundings]\n1: !T(X)\n0: O(X) -> T(X) # psl-lsp: ignore[zero-weight]\n0: T(X) = O(X)"
    )
    result = psl_lsp.infer(write_model(folder, rules, {"O/1": "a"}, {"T/1": "a"}))
    lines = [(finding.code, finding.location.line + 1) for finding in result.diagnostics]
    assert [pair for pair in lines if pair[0] in ("zero-weight", "unused-suppression")] == [("zero-weight", 4)]
