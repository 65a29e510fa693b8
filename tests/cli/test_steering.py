import json

import pytest
from click.testing import CliRunner

import psl_lsp
from psl_lsp.cli import main
from tests.fixtures import write_model


@pytest.fixture
def call(tmp_path):
    rules = "/// @rule follow\n1: Is('b') = Is('a') ^2\n1: Is('a') = 0.5 ^2\nIs(X) <= 0.9 ."
    model = write_model(tmp_path, rules, targets={"Is/1": "a; b"})

    def call(command, *arguments, status=0):
        result = CliRunner().invoke(main, [*command.split(), str(model), *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return call


def test_a_decision_says_what_moved_and_every_later_result_owns_up_to_it(call):
    fixed = call("decisions fix", "Is(a)", "--value", 0.75)
    assert [line.split() for line in fixed.stdout.splitlines()] == [["0.5", "->", "0.75", f'Is("{x}")'] for x in "ab"]
    assert 'Stored: fix Is("a") = 0.75.' in fixed.stderr
    assert call("decisions list").stdout == 'fix Is("a") = 0.75\n'
    assert "Shaped by 1 decision" in call("infer").stderr
    assert json.loads(call("infer", "--json").stdout)["decisions"] == 1
    assert json.loads(call("infer", "--json", "--no-decisions").stdout)["decisions"] == 0
    assert json.loads(call("explain", "Is(b)", "--json").stdout)["value"] == pytest.approx(0.75)
    assert 'Undone: fix Is("a") = 0.75.' in call("decisions undo").stderr
    assert "decision" not in call("infer").stderr
    assert json.loads(call("decisions redo", "--json", "--limit", 1).stdout)["moves"] == [
        {"atom": 'Is("a")', "before": pytest.approx(0.5), "after": pytest.approx(0.75)}
    ]


def test_a_contradiction_is_the_models_fault_and_a_typo_the_calls(call):
    refused = call("decisions fix", "Is(a)", "--value", 1, status=1).stderr
    assert all(part in refused for part in ("Nothing was stored", "<= 0.9", "model.psl:4"))
    call("decisions reject", "Is(c)", status=2)
    call("what-if", "--value", "Is(a)", status=2)
    assert call("decisions list", "--json").stdout == "[]\n"


def test_a_decision_without_its_atom_is_reported_and_blocks_nothing(call, tmp_path):
    call("decisions add", 'Is("c\x1b[2J")')
    (tmp_path / "Is_targets.txt").write_text("a\nb\nc\x1b[2J\n")
    assert 'without effect on this data: add Is("c\\x1b[2J")' in call("infer", "--json").stderr
    assert call("decisions list").stdout == 'add Is("c\\x1b[2J")  (no effect on this data)\n'


def test_runs_are_saved_shown_and_compared(call, tmp_path):
    call("runs save", "plain")
    call("what-if", "--value", "Is(a)=0.25", "--weight", "follow=3", "--save", "low")
    assert [run["name"] for run in json.loads(call("runs list", "--json").stdout)] == ["plain", "low"]
    assert call("runs show", "low").stdout == 'Is("a") = 0.25\nIs("b") = 0.25\n'
    assert json.loads(call("runs compare", "plain", "low", "--json").stdout)["moved"] == 2
    assert "0 atoms moved" in call("runs compare", "plain").stderr
    (tmp_path / "Is_targets.txt").unlink()
    assert json.loads(call("explain", "Is(b)", "--run", "low", "--json").stdout)["value"] == pytest.approx(0.25)
    call("runs delete", "low")
    call("runs show", "low", status=2)


@pytest.mark.parametrize("saved", [[], ["--run", "first"]])
def test_a_graph_never_replaces_the_store(tmp_path, saved):
    model = write_model(tmp_path, "T(X) = 1 .", targets={"T/1": "a"})
    psl_lsp.Session(model).save("first")
    store = tmp_path / "config.json.psl-store"
    assert CliRunner().invoke(main, ["explain", str(model), "T(a)", *saved, "--graphml", str(store)]).exit_code == 2
    assert psl_lsp.Session(model).open("first").value("T(a)") == pytest.approx(1)
