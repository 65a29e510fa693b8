import csv
import subprocess
import sys
from pathlib import Path

import pytest

import psl_lsp
from tests.fixtures import SHARED, needs_shared, write_model

EXAMPLES = Path(__file__).parents[2] / "examples"
GENERATED_OPTIMA = {
    "friends-squared": 11155.31,
    "friends-linear": 31340.0,
    "votes-squared": 749.399,
    "votes-linear": 2940.60,
    "tagging": 3159.472,
}


@pytest.mark.parametrize(
    ("rules", "observed", "belief"),
    [
        pytest.param("1 - 2 * T(X) = 0.5 .", {}, 0.25, id="coefficients do not swallow a minus"),
        pytest.param("T(X) / 2 + 0.1 = 0.3 .", {}, 0.4, id="divisors do not swallow a plus"),
        pytest.param("2 T(X) <= 1 .\n1: T(X) >= 1", {}, 0.5, id="a scaled bound is enforced"),
        pytest.param("1: 2 T(X) - T(X) >= 0.8\n0.1: !T(X)", {}, 0.8, id="one target with both signs counts"),
        pytest.param(
            "T(X) = R(X, +Y) / |Y| .", {"R/2": "a p 0.2; a q 0.4; b r 1"}, 0.3, id="a mean is of listed atoms"
        ),
        pytest.param(
            "T(X) = R(+Y) . {Y: P(Y) | Q(Y)}",
            {"R/1": "p 0.1; q 0.2; r 0.4", "P/1": "p", "Q/1": "p; q"},
            0.3,
            id="a disjunctive filter is a union",
        ),
        pytest.param(
            "T(X) = R(+Y) . {Y: P(Y)} {Y: Q(Y)}",
            {"R/1": "p 0.1; q 0.2; r 0.4", "P/1": "p", "Q/1": "p; q"},
            0.1,
            id="all filters hold",
        ),
        pytest.param("1: T(X) = 1 ^2\n1: !T(X) ^2\n5: ~t(X) ^2", {}, 0.5, id="a duplicate is skipped"),
        pytest.param("1: O(X) & O(X) -> T(X)\n0.5: !T(X)", {"O/1": "a 0.7"}, 0.7, id="a repeated literal counts once"),
        pytest.param("1: T(Order) = 0.4", {}, 0.4, id="a variable may be an SQL keyword"),
        pytest.param("1: O(X) -> T(X)", {"O/1": "a 0"}, 0, id="an untouched target is 0"),
    ],
)
def test_a_rule_means_what_it_says(tmp_path, rules, observed, belief):
    result = psl_lsp.infer(write_model(tmp_path, rules, observed, {"T/1": "a"}))
    assert result.beliefs("t") == {("a",): pytest.approx(belief, abs=1e-6)}


def test_beliefs_come_out_alike_as_files_columns_and_mappings(tmp_path, monkeypatch):
    monkeypatch.setattr("psl_lsp.api.output.beliefs._ROWS_AT_ONCE", 4)
    texts = ["0.0", "1.0", "0.5", "0.05", "0.101", "0.123456789", "0.000000001", "0.999999999", "0.1"]
    rows = [(f"a{number}", "b", text) for number, text in enumerate(texts)]
    (rules := tmp_path / "model.psl").write_text("Is(X, Y) = Seen(X, Y) .", "utf-8")
    result = psl_lsp.infer(rules, observations={"Seen": rows}, targets={"Is": [row[:2] for row in rows]})
    result.run.inference.values[result.run.facts.target_atoms] = list(map(float, texts))
    [file] = result.write(tmp_path / "out")
    assert file.read_bytes().decode() == "".join("\t".join(row) + "\n" for row in rows)
    assert result.beliefs("Is") == {row[:2]: float(row[2]) for row in rows}
    columns = result.columns("Is")
    assert list(columns) == ["argument_1", "argument_2", "belief"]
    assert list(zip(*columns.values(), strict=True)) == [(*row[:2], float(row[2])) for row in rows]


def test_relaxed_constraints_weigh_a_hundred_times_the_top_weight(tmp_path):
    model = write_model(tmp_path, "T(X) = 1 .\n2: !T(X) ^2", targets={"T/1": "a"}, options={"inference.relax": True})
    assert psl_lsp.infer(model).value('T("a")') == pytest.approx(200 / 202)


@pytest.mark.parametrize(
    ("atom", "cause"),
    [
        ("Likes(", "is no atom"),
        ("Likes()", "is no atom"),
        ("Likes(Mole,)", "is no atom"),
        ("Likes('Mole' 'Emma')", "is no atom"),
        ("Likes(Mole, *)", "many atoms"),
        ("Genre(Emma, Mole)", "is closed, so it counts as 0"),
        ("!Likes('Mole', 'Emma')", "is no atom"),
        ("Like('Mole', 'Emma')", "Did you mean `Likes`"),
        ("Likes('Mole')", "takes 2 arguments"),
        ("Likes('Mole', 'Ema')", 'Did you mean `"Emma"`'),
        ("Likes('Mole', 'Fox')", "neither an observation nor a target"),
    ],
)
def test_a_wrong_atom_is_explained(atom, cause):
    with pytest.raises(psl_lsp.UsageError, match=cause):
        psl_lsp.infer(EXAMPLES / "book-club/model.psl").value(atom)


@pytest.mark.parametrize("example", ["book-club/model.psl", "weather/model.yaml"])
def test_the_examples_are_clean_and_run(example):
    assert psl_lsp.check(EXAMPLES / example) == []
    assert psl_lsp.infer(EXAMPLES / example).status == "optimal"


def assert_optimal(result, optimum):
    assert result.status == "optimal"
    assert result.objective == pytest.approx(optimum, rel=1e-4)
    # The listed optima are rounded.
    assert result.summary["lower_bound"] <= optimum * (1 + 1e-5)


@needs_shared
def test_public_models_reach_their_optima():
    with (SHARED / "psl-models/results.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        result = psl_lsp.infer(SHARED / "psl-models" / row["model"] / "model.psl")
        assert_optimal(result, float(row["optimum"]))
        assert result.summary["ground_rules"] == int(row["ground_rules"])


@needs_shared
def test_generated_models_reach_their_optima(tmp_path):
    subprocess.run([sys.executable, SHARED / "tools/make_models.py", tmp_path], check=True)
    for name, optimum in GENERATED_OPTIMA.items():
        assert_optimal(psl_lsp.infer(tmp_path / name / "config.json"), optimum)


@pytest.mark.parametrize("constant", ["Moby-Dick", "New York", "ʃa", "O'Hara", "-1.5", "#1", "a//b"])
def test_a_shell_may_have_swallowed_the_quotes(tmp_path, constant):
    model = write_model(tmp_path, "T(X, Y) = 0.25 .", targets={"T/2": ""})
    model.with_name("T_targets.txt").write_text(f"{constant}\t*\n", encoding="utf-8")
    assert psl_lsp.infer(model).value(f" t( {constant} , '*' )") == pytest.approx(0.25)
