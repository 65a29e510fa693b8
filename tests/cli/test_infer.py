import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from psl_lsp.cli import main
from tests.fixtures import write_files, write_model


def infer(*arguments):
    return CliRunner().invoke(main, ["infer", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def model(tmp_path):
    rules = "3: Likes(A, B) -> Knows(A, B) ^2\n1: !Knows(A, B) ^2"
    return write_model(tmp_path, rules, {"Likes/2": "a b 0.8; ʃ 𝔵 1"}, {"Knows/2": "ʃ 𝔵; b a; a b"})


def test_output_is_written_as_linqs_writes_it(model, tmp_path):
    result = infer(model, "--output", tmp_path / "new folder", "--json")
    assert result.exit_code == 0
    assert [path.name for path in (tmp_path / "new folder").iterdir()] == ["KNOWS.txt"]
    assert (tmp_path / "new folder/KNOWS.txt").read_text("utf-8") == "a\tb\t0.6\nb\ta\t0.0\nʃ\t𝔵\t0.75\n"
    summary = json.loads(result.stdout)
    assert (summary["status"], summary["targets"], summary["ground_rules"]) == ("optimal", 3, 5)
    assert [summary["objective"], summary["lower_bound"], summary["max_violation"]] == pytest.approx([1.23, 1.23, 0])
    assert summary["seconds"] >= 0


def test_without_options_the_beliefs_are_printed(model):
    result = infer(model)
    assert result.stdout.splitlines()[0] == 'Knows("a", "b") = 0.6'
    assert "optimal: objective 1.23" in result.stderr


def test_conflicting_constraints_give_no_beliefs(tmp_path):
    model = write_model(tmp_path, "T(X) >= 0.8 .\nT(X) <= 0.5 .", targets={"T/1": "a"})
    result = infer(model, "--json", "--output", tmp_path / "out")
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (1, "infeasible")
    assert 'T("a") >= 0.8' in result.stderr
    assert not (tmp_path / "out").exists()


def test_all_errors_show_at_once(tmp_path):
    model = write_model(tmp_path, "1: O(X) ->\n1: O(X) -> T(X)\n1: !T(X, Y)", {"O/1": "a; b"}, {"T/1": "a"})
    result = infer(model, "--json")
    assert result.exit_code == 1
    summary = json.loads(result.stdout)
    assert summary["status"] == "error"
    assert {error["code"] for error in summary["errors"]} == {"syntax-error", "missing-target", "arity-mismatch"}
    assert 'T("b")' in result.stderr


def test_a_missing_data_file_is_an_error(model):
    model.with_name("Likes_observations.txt").unlink()
    result = infer(model)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Likes_observations.txt" in result.stderr


def test_an_ambiguous_config_is_chosen_with_data(tmp_path):
    config = '{"predicates": {"T/1": {"targets": [["%s"]]}}}'
    model = write_files(tmp_path, f"T(X) = 1 .\n//- one.json\n{config % 'a'}\n//- two.json\n{config % 'b'}")
    refused = infer(model)
    assert refused.exit_code == 1
    assert "`one.json` or `two.json`" in refused.stderr
    assert infer(model, "--data", tmp_path / "two.json").stdout == 'T("b") = 1.0\n'


def test_output_never_replaces_the_data(tmp_path):
    config = '{"rules": ["T(X) = 1 ."], "predicates": {"T/1": {"targets": ["T.txt"]}}}'
    result = infer(write_files(tmp_path, f"//- model.json\n{config}\n//- T.txt\na\n"), "--output", tmp_path)
    assert result.exit_code == 2
    assert (tmp_path / "T.txt").read_text() == "a\n"


@pytest.mark.parametrize("arguments", [["absent.psl"], ["Knows_targets.txt"], ["model.psl", "-o", "model.psl/out"]])
def test_a_wrong_call_exits_with_2(model, arguments, monkeypatch):
    monkeypatch.chdir(model.parent)
    assert infer(*arguments).exit_code == 2


def test_file_names_do_not_depend_on_the_locale(tmp_path):
    config = '{"rules": ["T(X) = 1 ."], "predicates": {"T/1": {"targets": ["städte.txt"]}}}'
    model = write_files(tmp_path, f"//- model.json\n{config}\n//- städte.txt\nulm\n")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run([sys.executable, "-m", "psl_lsp", "infer", model], env=ascii_only, capture_output=True)
    assert result.stdout == b'T("ulm") = 1.0\n'


def test_a_stopped_run_says_that_its_beliefs_break_a_constraint(tmp_path):
    model = write_model(tmp_path, "T(+X) = 1 .\n1: !T(X) ^2", targets={"T/1": "a; b"})
    result = infer(model, "--time-limit", 0)
    assert result.exit_code == 1
    assert "but a constraint is missed by" in result.stderr


def test_a_file_that_cannot_be_written_is_named(model, tmp_path):
    (tmp_path / "out/KNOWS.txt").mkdir(parents=True)
    result = infer(model, "--output", tmp_path / "out")
    assert result.exit_code == 2
    assert "KNOWS.txt`: " in result.stderr


def test_a_constant_that_would_break_a_row_is_not_written(tmp_path):
    config = json.dumps({"rules": ["T(X) = 1 ."], "predicates": {"T/1": {"targets": [["a\tb"]]}}})
    result = infer(write_files(tmp_path, f"//- model.json\n{config}"), "--output", tmp_path / "out")
    assert (result.exit_code, (tmp_path / "out").exists()) == (2, False)
