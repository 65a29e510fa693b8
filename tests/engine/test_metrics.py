import json
import random
import re

import numpy as np
import pytest

import psl_lsp
from psl_lsp.engine.scoring import scorer_of
from tests.fixtures import write_files
from tests.linqs import needs_linqs, run_linqs

ORDER_IN_LINQS = {
    "discrete": ["accuracy", "f1", "precision", "recall", "negative_precision", "negative_recall"],
    "continuous": ["mae", "mse", "rmse"],
    "categorical": ["categorical_accuracy"],
    "ranking": ["auroc", "auprc", "negative_auprc"],
}


def metrics_of(folder, beliefs, truth, evaluations=()):
    """The model's one rule makes the beliefs what they are said to be."""
    predicates = {
        "Said/2": {"observations": [[*atom, value] for atom, value in beliefs.items()]},
        "Is/2": {
            "targets": [list(atom) for atom in beliefs],
            "truth": [[*atom, value] for atom, value in truth.items()],
            "evaluations": list(evaluations),
        },
    }
    config = folder / "model.json"
    config.write_text(json.dumps({"rules": ["1: Is(X, Y) = Said(X, Y) ^2"], "predicates": predicates}))
    return psl_lsp.infer(config).metrics.get("Is")


def test_each_family_on_a_worked_example(tmp_path):
    beliefs = {"ax": 0.9, "ay": 0.6, "bx": 0.4, "by": 0.1}
    scores = metrics_of(tmp_path, beliefs, {"ax": 1, "ay": 0, "bx": 1, "by": 0}, ["CategoricalEvaluator"])
    expected = {"f1": 0.5, "mae": 0.35, "mse": 0.185, "auroc": 0.75, "categorical_accuracy": 1}
    expected |= {"weighted_precision": 0.65, "weighted_recall": 0.65, "false_belief": 0.35}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_weighted_metrics_count_a_gold_atom_that_is_no_target_and_targets_outside_the_gold(tmp_path):
    scores = metrics_of(tmp_path, {"ax": 0.8, "ay": 0.2, "bx": 0}, {"ax": 1, "zz": 1})
    names = ["weighted_precision", "weighted_recall", "false_belief", "top_false_belief"]
    assert [scores[name] for name in names] == pytest.approx([0.8, 0.4, 0.1, 0.2])


def test_categories_that_tie_share_the_hit(tmp_path):
    scores = metrics_of(tmp_path, {"ax": 0.5, "ay": 0.5}, {"ax": 1}, ["CategoricalEvaluator"])
    assert scores["categorical_accuracy"] == 0.5


def test_without_truth_there_are_no_metrics(tmp_path):
    assert metrics_of(tmp_path, {"ax": 0.5}, {}) is None


@pytest.mark.parametrize(
    ("evaluation", "severity", "complaint"),
    [
        ("org.example.Mine", "warning", "has no `org.example.Mine`"),
        ("{evaluator: DiscreteEvaluator, options: {discreteevaluator.threshold: 2}}", "error", "from 0 to 1"),
        ("{evaluator: CategoricalEvaluator, options: {categoricalevaluator.categoryindexes: 1}}", "error", "last is 0"),
        ("{primary: true}", "error", "name of an evaluator"),
    ],
)
def test_a_bad_evaluation_is_reported(tmp_path, evaluation, severity, complaint):
    text = f"rules: ['1: !T(X)']\npredicates:\n  T/1: {{targets: [[a]], evaluations: [{evaluation}]}}\n"
    [found] = [one for one in psl_lsp.check(write_files(tmp_path, f"//- m.yaml\n{text}")) if one.code == "bad-config"]
    assert found.severity == severity
    assert complaint in found.message


@needs_linqs
def test_metrics_agree_with_those_of_linqs_on_the_same_beliefs(tmp_path):
    chance = random.Random(0)
    plain = ["DiscreteEvaluator", "ContinuousEvaluator", "AUCEvaluator"]
    settings = [{}, {"eval.closetruth": True}, {"eval.includeobs": True}]
    settings.append({"discreteevaluator.threshold": 0.25, "aucevaluator.threshold": 0.75})
    tuned = [{"evaluator": name, "options": options} for name in plain for options in settings]
    categorical = [{"evaluator": "CategoricalEvaluator", "options": options} for options in settings[:3]]
    categorical.append({"evaluator": "CategoricalEvaluator", "options": {"categoricalevaluator.categoryindexes": 0}})
    predicates, beliefs = {}, {}
    for name, kind in [("TEXT", "UniqueStringID"), ("NUMBER", "UniqueIntID"), ("CLASS", "UniqueStringID")]:
        atoms = [(str(x), str(y)) for x in range(14) for y in range(3)]
        # LINQS breaks a tie between categories by chance.
        values = chance.sample(range(65), len(atoms)) if name == "CLASS" else [16 * chance.randrange(5) for _ in atoms]
        rows = [[*atom, value / 64] for atom, value in zip(atoms, values, strict=True)]
        beliefs |= {(name, *row[:2]): row[2] for row in rows}
        truth = [[*atom, chance.choice([0, 0, 0.5, 1, 1])] for atom in chance.sample(atoms, 35)] + [["99", "0", 1]]
        predicates[name] = {"types": [kind] * 2, "observations": rows[:4], "targets": rows[4:], "truth": truth}
        predicates[name]["evaluations"] = categorical if name == "CLASS" else tuned
    # LINQS leaves a target that no rule touches at its listed value.
    predicates["Other/1"] = {"targets": [["a"]]}
    config = tmp_path / "model.json"
    config.write_text(json.dumps({"rules": ["1: !Other(X) ^2"], "predicates": predicates}))
    lines = run_linqs(config)[1]["evaluations"]

    run = psl_lsp.infer(config).run
    names = (
        (run.facts.table_of(atom).predicate.name, *run.facts.arguments_of(atom)) for atom in run.facts.target_atoms
    )
    values = np.array([beliefs.get(name, 0.0) for name in names])
    for key, table in run.facts.tables.items():
        theirs = [line for line in lines if f"Predicate: {key}," in line]
        assert len(theirs) == len(predicates.get(key, {}).get("evaluations", []))
        for evaluation, line in zip(table.predicate.evaluations, theirs, strict=True):
            scores = scorer_of(run.model, run.facts, table, evaluation)(values)
            expected = [float(number) for number in re.findall(r": (\d+\.\d+)", line)]
            ours = [scores[name] for name in ORDER_IN_LINQS[evaluation.family]]
            assert ours == pytest.approx(expected, abs=2e-6), (key, evaluation)
