import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import psl_lsp
from psl_lsp.cli import main
from psl_lsp.cli.commands import explain
from tests.fixtures import write_model

RULES = """
    /// @predicate Wet(D): the lawn is wet on {D}
    /// @rule rain: Rain wets the lawn.
    3: Rain(D, H) -> Wet(D) ^2
    1: !Wet(D) ^2
"""


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path, RULES, {"Rain/2": "mo early 0.8; mo late 0.1"}, {"Wet/1": "mo"})


def run(*arguments, status=0):
    result = CliRunner().invoke(main, ["explain", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_json(model):
    answer = json.loads(run(model, 'wet("mo")', "--json").stdout)
    assert (answer["atom"], answer["value"]) == ('Wet("mo")', pytest.approx(0.6))
    assert answer["range"] == pytest.approx([0.6, 0.6])
    assert answer["sentence"] == "It is plausible that the lawn is wet on mo (0.6)."
    keys = ("rule", "path", "line", "direction", "active", "distance", "force")
    assert sorted(tuple(reason[key] for key in keys) for reason in answer["reasons"]) == [
        ("1: !Wet(D) ^2", str(model), 4, "down", True, pytest.approx(0.6), pytest.approx(1.2)),
        ("rain", str(model), 3, "up", False, 0, 0),
        ("rain", str(model), 3, "up", True, pytest.approx(0.2), pytest.approx(1.2)),
    ]
    assert answer["reasons"][-1]["text"].startswith('Rain wets the lawn. Since Rain("mo", "late") is 0.1')


def test_json_says_how_many_reasons_it_leaves_out(model, monkeypatch):
    monkeypatch.setattr(explain, "MAX_REASONS", 1)
    answer = json.loads(run(model, "Wet(mo)", "--json").stdout)
    assert ([reason["active"] for reason in answer["reasons"]], answer["omitted_reasons"]) == ([True, True], 1)


def test_the_page_folds_inactive_rules_and_switches_to_the_raw_form(model):
    page = run(model, "Wet(mo)").stdout
    for expected in (
        "Why is the value not higher?",
        "Why is the value not lower?",
        "█ │ █",
        "model.psl:3",
        "1 inactive",
    ):
        assert expected in page
    assert "Rain_observations.txt:1" in page
    assert "slack" not in page
    assert "slack" in run(model, "Wet(mo)", "--all").stdout
    assert 'Rain("mo", "early") [0.8] -> Wet("mo") [0.6]' in run(model, "Wet(mo)", "--raw").stdout


def test_without_an_atom_it_lists_the_rules(model):
    assert run(model).stdout.splitlines()[-1].split() == ["All", "3", "2", "2", "0.8", "0.267", "0.48"]
    assert [rule["cost"] for rule in json.loads(run(model, "--json").stdout)] == pytest.approx([0.12, 0.36])


def test_a_saved_run_is_explained_as_it_was(model):
    session = psl_lsp.Session(model)
    session.infer()
    session.save("first")
    model.write_text("1: !Wet(D)")
    assert json.loads(run(model, "Wet(mo)", "--run", "first", "--json").stdout)["value"] == pytest.approx(0.6)
    run(model, "Wet(mo)", "--graphml", session.store_path, status=2)


def test_graphml_is_written_but_never_over_an_input(model, tmp_path):
    run(model, "Wet(mo)", "--graphml", tmp_path / "out" / "graph.graphml")
    assert len(ElementTree.parse(tmp_path / "out" / "graph.graphml").findall(".//{*}edge")) == 5
    assert "which the model reads" in run(model, "Wet(mo)", "--graphml", model, status=2).stderr
    assert "Rain" in model.read_text()[:100]


@pytest.mark.parametrize("arguments", [["Wet(tu)"], ["Wet("], ["Dry(mo)", "--json"], ["--raw"], ["Wet(mo, tu)"], [""]])
def test_a_wrong_call_has_status_2_and_no_output(model, arguments):
    assert run(model, *arguments, status=2).stdout == ""


@pytest.mark.parametrize("options", [[], ["--raw"]])
def test_constants_reach_the_terminal_as_text(tmp_path, options):
    model = write_model(tmp_path, RULES, {"Rain/2": "mo \x1b]0x\x07[bold]\x9b:smile: 1"}, {"Wet/1": "mo"})
    page = run(model, "Wet(mo)", *options).stdout
    assert r"\x1b]0x\x07[bold]\x9b:smile:" in page
    assert page.replace("\n", "").isprintable()


def test_a_terminal_without_unicode_gets_the_page_all_the_same(model):
    command = [sys.executable, "-m", "psl_lsp", "explain", model, "Wet(mo)", "--raw"]
    page = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True
    ).stdout
    assert b"# | #" in page
    assert b"max(0, 0.8 - 0.6)" in page


def test_the_page_folds_the_weakest_of_many_rules(tmp_path):
    rules = "".join(f"1: Wet(D) >= 0.{limit} ^2\n" for limit in range(50, 62)) + "1000: !Wet(D)"
    model = write_model(tmp_path, rules, {}, {"Wet/1": "mo"})
    assert "Not shown: 2 more rules, with a force of 2.02 in all. --all" in run(model, "Wet(mo)").stdout
    assert "Wet(D) should be at least 0.50." in run(model, "Wet(mo)", "--all").stdout


def test_groundings_that_read_alike_are_shown_once(tmp_path):
    rules = "Near(A, B) = Near(B, A) .\n1: Near('a', 'b') = 1 ^2\n1: Near('b', 'a') = 0 ^2"
    page = run(write_model(tmp_path, rules, {}, {"Near/2": "a b; b a"}), "Near(a, b)").stdout
    assert page.split("Why is the value not lower?")[0].count("keeps it from rising") == 1
    assert "and 1 more, with a force of 0.5" in page
