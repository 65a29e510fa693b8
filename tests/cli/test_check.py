import os
import subprocess

import pytest

from psl_lsp.api.linting.model_files import model_files
from psl_lsp.diagnostics import Diagnostic, Edit, Fix, UsageError
from psl_lsp.files import read_source
from psl_lsp.lint import splits
from psl_lsp.source import Location, Source
from psl_lsp.writing import rewrite
from tests.cli.commands import records, run
from tests.fixtures import write_files, write_model

BAD = "-1: !A(X)\n"


def paths_with(code, *arguments):
    return [record["path"] for record in records(*arguments) if record["code"] == code]


def config(rules, *predicates):
    declared = ", ".join(f'"{name}/1": {{"targets": [["a"]]}}' for name in predicates)
    return f'{{"rules": "{rules}", "predicates": {{{declared}}}}}\n'


@pytest.mark.parametrize(
    ("rules", "arguments", "status"),
    [
        ("1: !A(X)", ["--strict"], 0),
        ("0: !A(X)", [], 0),
        ("0: !A(X)", ["--strict"], 1),
        (BAD, [], 1),
        (BAD, ["--output-format", "sarif"], 1),
        (BAD, ["--ignore", "zero-weight,negative-weight"], 0),
        (BAD, ["--select", "zero-weight"], 0),
        (BAD, ["--select", "zero-weight", "--select", "negative-weight"], 1),
        (BAD, ["--select", "no-such-code"], 2),
        (BAD, ["absent.psl"], 2),
        (BAD, ["notes.txt"], 2),
        (BAD, ["--data", "notes.txt"], 2),
        (BAD, ["--diff", "--output-format", "json"], 2),
    ],
)
def test_exit_status(folder, rules, arguments, status):
    write_files(folder, f"{rules}\n//- notes.txt\n")
    assert run("check", *arguments).exit_code == status


def test_select_replaces_the_settings_and_ignore_adds_to_them(folder):
    write_files(folder, f'{BAD}0: !B(X)\nC(X) -> D(X)\n//- psl-lsp.toml\nignore = ["zero-weight"]')
    assert [record["code"] for record in records("--ignore", "negative-weight")] == ["missing-weight"]
    assert [record["code"] for record in records("--select", "zero-weight")] == ["zero-weight"]


def test_a_scan_ignores_what_git_ignores(folder):
    names = [
        "a",
        "old",
        "build/b",
        "sub/a",
        "sub/old",
        "sub/top",
        "sub/keep-old",
        "sub/deep/c",
        "sub/deep/top",
        "top",
        "mine",
    ]
    ignores = (
        "//- .gitignore\nbuild/\n*old.psl\n/top.psl\n[z-a]\n!\n//- sub/.gitignore\r\n!keep-*\r\ndeep/*\n!deep/top.psl\n"
    )
    write_files(folder, "".join(f"//- {name}.psl\n{BAD}" for name in names) + ignores.replace("e\r\n", "e\n"))
    subprocess.run(["git", "init", "--quiet"], check=True)
    (folder / ".git/info").mkdir(exist_ok=True)
    (folder / ".git/info/exclude").write_text("mine.psl")
    listed = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard", "*.psl"], text=True).split()
    assert (
        paths_with("negative-weight")
        == listed
        == ["a.psl", "sub/a.psl", "sub/deep/top.psl", "sub/keep-old.psl", "sub/top.psl"]
    )
    assert paths_with("negative-weight", "sub") == listed[1:]
    assert paths_with("negative-weight", "build", "old.psl") == ["build/b.psl", "old.psl"]


def test_a_scan_passes_over_what_is_not_psl_or_is_excluded(folder):
    others = {"package.json": '{"rules": 1}', "ci.yml": "on: [push", "iris.data": "5.1,3.5", "env/pyvenv.cfg": ""}
    hidden = ["drafts/a.psl", "sub/drafts/b.psl", ".cache/c.psl", "node_modules/d.psl", "env/e.psl"]
    files = (
        others
        | dict.fromkeys([*hidden, "sub/UPPER.PSL"], BAD)
        | {"pyproject.toml": '[tool.psl-lsp]\nexclude = ["drafts/"]'}
    )
    write_files(folder, "".join(f"//- {name}\n{text}\n" for name, text in files.items()))
    (folder / "loop").symlink_to(folder)
    (folder / "dangling.psl").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.json")
    assert model_files([folder]) == [folder / "sub/UPPER.PSL"]
    assert {record["path"] for record in records("drafts/a.psl", "package.json")} == {"drafts/a.psl", "package.json"}
    assert records("--force-exclude", "drafts/a.psl", "package.json", "pyproject.toml") == []


def test_a_scan_reports_files_that_it_cannot_read(folder):
    (folder / "a.psl").write_bytes("// é\n1: !A(X)".encode("latin-1"))
    (folder / "b.yaml").write_bytes("# é\nrules: []\npredicates: {A/1: {}}".encode("latin-1"))
    assert paths_with("unreadable-file") == ["a.psl", "b.yaml"]


def test_an_empty_folder_passes_and_says_so(folder):
    result = run("check", "--output-format", "json")
    assert (result.exit_code, result.stdout, result.stderr) == (
        0,
        "[]\n",
        "There is no rule file or config to check.\n",
    )


def test_each_model_is_checked_once(folder, monkeypatch):
    write_model(folder, "0: !T(X)", targets={"T/1": "a"})
    models, check_text = [], splits.check_text
    monkeypatch.setattr(splits, "check_text", lambda model: models.append(model) or check_text(model))
    assert paths_with("zero-weight", ".", "model.psl", folder / "config.json") == ["model.psl"]
    assert len(models) == 1


def test_rules_are_checked_with_every_config_that_uses_them(folder):
    rules = "0: !A(X)\n1: !B(X)\n1: !A(Y) ^2 // psl-lsp: ignore[unknown-predicate]\n"
    write_files(
        folder, f"{rules}//- one.json\n{config('model.psl', 'A', 'B')}//- sub/two.json\n{config('../model.psl', 'B')}"
    )
    found = [
        record for record in records() if record["code"] in ("unknown-predicate", "zero-weight", "unused-suppression")
    ]
    assert [(record["code"], record["line"], [note["path"] for note in record["related"]]) for record in found] == [
        ("zero-weight", 1, ["one.json"]),
        ("unknown-predicate", 1, ["sub/two.json"]),
    ]
    assert paths_with("unknown-predicate", "--data", "one.json") == []


def test_a_config_that_serves_several_rule_files_lacks_nothing(folder):
    write_files(folder, "//- a.psl\n1: !A(X)\n//- b.psl\n1: !B(X)\n//- c.data\npredicates: {A/1: open, B/1: open}")
    assert paths_with("missing-file", "c.data") == ["c.data"]
    assert paths_with("missing-file") == []
    (folder / "c.data").rename("a.data")
    assert (paths_with("unused-predicate", "a.psl"), paths_with("unused-predicate")) == (["a.data"], [])


def test_no_data_reads_no_data(folder):
    write_model(folder, "1: O(X) -> T(X)", {"O/1": "a 7"}, {"T/1": "a"})
    assert (paths_with("bad-data-row"), paths_with("bad-data-row", "--no-data")) == (["O_observations.txt"], [])


def test_fixes_converge_and_keep_the_form_of_the_file(folder):
    path = folder / "real.txt"
    path.write_bytes("\ufeff.5: A(X) ∧ B(X) => C(X);\r\n1: A(X) -> B(X) & C(X)\r\n".encode())
    path.chmod(0o750)
    (folder / "model.psl").symlink_to(path)
    result = run("check", "--fix")
    assert path.read_bytes().decode() == "\ufeff0.5: A(X) & B(X) -> C(X)\r\n1: A(X) -> B(X) & C(X)\r\n"
    assert (result.exit_code, "Applied 4 fixes to 1 file." in result.stdout) == (1, True)
    assert "`--fix --unsafe-fixes` mends 1." in result.stdout
    assert run("check", "--fix", "--unsafe-fixes").exit_code == 0
    assert path.read_bytes().endswith(b"\r\n1: A(X) -> B(X)\r\n1: A(X) -> C(X)\r\n")
    assert path.stat().st_mode & 0o777 == 0o750
    assert {file.name for file in folder.iterdir()} == {".git", "model.psl", "real.txt"}


def test_a_diff_changes_nothing_and_is_what_fix_does(folder):
    fixture = (
        "//- my rules.psl\n1: A(X) => B(X)\r\n// é\t\n1: !B(X)\n//- c.json\n" + config("my rules.psl", "B").strip()
    )
    paths = [write_files(folder, fixture), folder / "c.json"]
    original = [path.read_bytes() for path in paths]
    result = run("check", "--diff", "--unsafe-fixes")
    assert (result.exit_code, [path.read_bytes() for path in paths]) == (1, original)
    run("check", "--fix", "--unsafe-fixes")
    assert all(path.read_bytes() != content for path, content in zip(paths, original, strict=True))
    assert run("check", "--diff", "--unsafe-fixes").exit_code == 0
    subprocess.run(["git", "apply", "-p0", "--reverse", "--whitespace=nowarn"], input=result.stdout_bytes, check=True)
    assert [path.read_bytes() for path in paths] == original


@pytest.mark.parametrize("replacements", [{"1": "2", "2": "1"}, {"1": "2", "2": ")"}])
def test_fixes_stop_before_they_loop_or_break_the_file(folder, monkeypatch, replacements):
    def with_a_faulty_fix(model):
        sound, found = check_text(model)
        weight = Location(model.path, 0, 0, 0, 1)
        fix = Fix("", (Edit(weight, replacements.get(model.documents[0].source.text[0], "")),), safe=True)
        return sound, [*found, Diagnostic("zero-weight", "warning", "", weight, fixes=(fix,))]

    check_text = splits.check_text
    monkeypatch.setattr(splits, "check_text", with_a_faulty_fix)
    path = write_files(folder, "1: !A(X)")
    assert [record["code"] for record in records("--fix")] == ["zero-weight"]
    assert path.read_text() == "2: !A(X)"


def test_a_hidden_finding_is_not_fixed(folder):
    path = write_files(folder, "1: A(X) => B(X) // psl-lsp: ignore[syntax-error]\n1: B(X) => C(X)\n")
    assert records("--fix") == []
    assert path.read_text().count("=>") == 1


def test_no_file_is_replaced_if_one_has_changed_meanwhile(folder):
    write_files(folder, "//- a.psl\nold\n//- b.psl\nold\n")
    sources = [read_source(folder / name) for name in ("a.psl", "b.psl")]
    (folder / "b.psl").write_text("typed")
    with pytest.raises(UsageError, match="changed by another program"):
        rewrite([(source, Source(source.path, "new")) for source in sources])
    assert {path.name: path.read_text() for path in folder.iterdir() if path.is_file()} == {
        "a.psl": "old\n",
        "b.psl": "typed",
    }


def test_format_rewrites_rule_files_and_configs(folder):
    (folder / "a.psl").write_bytes(b"\xef\xbb\xbf1:A(X)>>B(X)\r\n")
    write_files(
        folder,
        '//- b.yaml\nrules: ["1:~A(X)"]\npredicates: {A/1: {}}\n//- c.psl\n1: !A(X)\n//- d.json\n["1:~A(X)"]',
    )
    trial, diff = run("format", "--check"), run("format", "--diff")
    assert (trial.exit_code, diff.exit_code) == (1, 1)
    assert trial.stdout == "Would reformat a.psl\nWould reformat b.yaml\nWould reformat 2 of 3 files.\n"
    assert '\n-rules: ["1:~A(X)"]\n+rules: ["1: !A(X)"]\n' in diff.stdout
    assert (run("format").exit_code, run("format", "--check").exit_code) == (0, 0)
    assert (folder / "a.psl").read_bytes() == b"\xef\xbb\xbf1: A(X) -> B(X)\r\n"
    assert "1:~A" in (folder / "d.json").read_text()


def test_format_reports_what_it_leaves_alone(folder):
    broken = '{"rules": ["1:~A(X)"], "predicates": {"A/1": }'
    path = write_files(folder, f"1:~A(X) 1:~B(X)\n1:A(X)>>\n//- m.json\n{broken}")
    result = run("format")
    assert result.exit_code == 1
    assert (path.read_text(), (folder / "m.json").read_text()) == ("1: !A(X)\n1: !B(X)\n1:A(X)>>\n", broken)
    assert "model.psl:3:7: error[syntax-error]" in result.stderr
    assert "error[bad-config]" in result.stderr


def test_rule_prints_a_page_or_lists_the_codes():
    assert run("rule", "bad-data-row").stdout.startswith("# bad-data-row\n\nA row of data")
    assert "\nsyntax-error  " in run("rule").stdout
    misspelt = run("rule", "syntax-eror")
    assert (misspelt.exit_code, "Did you mean `syntax-error`?" in misspelt.stderr) == (2, True)


SPLITS = """
    //- model.yaml
    rules: ["1: Cold(A) -> Frost(A)", "1: !Frost(A)"]
    predicates:
      Cold/1:
        observations: [cold.txt]
      Frost/1:
        targets:
          infer: [[hill], [mill]]
          SPLIT: [targets.txt]
        truth:
          SPLIT: [truth.txt]
    options: {runtime.learn: false}
    //- cold.txt
    hill
    mill
    //- targets.txt
    hill
    mill
    //- truth.txt
    hill\t1
"""


@pytest.mark.parametrize("split", ["learn", "validation"])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("truth.txt", "hill\t0\n", []),
        ("truth.txt", "hill\t7\n", [("truth.txt", "bad-data-row", "error", False)]),
        ("truth.txt", None, [("model.yaml", "missing-file", "warning", False)]),
        ("targets.txt", "hill\n", [("model.yaml", "missing-target", "error", True)]),
        ("cold.txt", "hill\t1\nmill\t7\n", [("cold.txt", "bad-data-row", "error", False)]),
    ],
)
def test_the_data_of_learning_is_checked(folder, split, name, content, expected):
    write_files(folder, SPLITS.replace("SPLIT", split))
    (folder / name).unlink() if content is None else (folder / name).write_text(content, encoding="utf-8")
    found = [
        (one["path"], one["code"], one["severity"], one["message"].startswith(f"In the `{split}` split: "))
        for one in records()
    ]
    assert found == expected


def test_rules_bring_their_data_file_for_learning(folder):
    data = "predicates:\n  A/1: open\ntargets:\n  A: {}.txt\n"
    write_files(
        folder,
        f"//- m.psl\n1: !A(X)\n//- m-eval.data\n{data.format('eval')}//- m-learn.data\n{data.format('learn')}"
        "//- eval.txt\na\n//- learn.txt\na\t1\nb\tc\td\n",
    )
    assert paths_with("bad-data-row", "m.psl") == ["learn.txt"]


@pytest.mark.parametrize("command", [["check", "--diff"], ["format", "--diff"]])
@pytest.mark.parametrize("gap", ["\n", " "])
def test_a_diff_shows_no_password(folder, command, gap):
    rules = '"rules": ["1: A(X) => A(X)", "1 :!A(X)"], "predicates": {"A/1": {"targets": [["a"]]}}'
    write_files(folder, f'//- m.json\n{{{rules},{gap}"options": {{"postgres.password": "hunter2"}}}}\n')
    output = run(*command).output
    assert "+{" in output
    assert "hunter2" not in output
    assert ("***" in output) == (gap == " ")


def test_missing_targets_are_added_once_and_the_report_knows_them(folder):
    write_model(folder, "1: Cold(A) => Frost(A)\n1: !Frost(A)\n", {"Cold/1": "hill; mill"}, {"Frost/1": "hill"})
    assert records("--fix", "--unsafe-fixes") == []
    assert (folder / "Frost_targets.txt").read_text(encoding="utf-8") == "hill\nmill\n"


def test_a_config_that_only_learns_is_not_checked_for_inference(folder):
    write_files(
        folder,
        """
        //- model.yaml
        rules: ["Cold(A) -> Frost(A) .", "1: !Frost(A)"]
        predicates:
          Cold/1: {observations: [[hill]]}
          Frost/1: {targets: {learn: [[hill]]}, truth: {learn: [[hill]]}}
        """,
    )
    assert [record["code"] for record in records()] == ["unlearned-weights"]
