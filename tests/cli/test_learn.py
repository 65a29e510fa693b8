import json
import re

import pytest

from tests.api.orchards import RULES, sample, write_orchards
from tests.cli.commands import run


def without_weights(content):
    return re.sub(rb"[0-9.e-]+(?= ?: ?[SR!])", b"W", content)


def test_only_the_weights_change_in_a_rule_file(folder):
    text = "\ufeff// 1: héllo\r\n1.00 : Sensor(X)\t-> Frost(X) ^2 # kept\r\n\r\n1e0:Rumour(X)\r\n -> Frost(X) ^2\r\n"
    original = f"{text}1: !Frost(X) ^2\r\nFrost(X) <= 1 .".encode()
    (folder / "model.psl").write_bytes(original)
    write_orchards(folder, rules="model.psl")
    outcome = run("learn", "model.psl", "--output", "out/learned.psl", "--json")
    learned = (folder / "out/learned.psl").read_bytes()
    assert (outcome.exit_code, (folder / "model.psl").read_bytes()) == (0, original)
    assert without_weights(learned) == without_weights(original)
    assert all(f"{rule['after']}".encode() in learned != original for rule in json.loads(outcome.stdout)["rules"])


def test_only_the_weights_change_in_a_config_and_its_rules_can_be_written_as_a_rule_file(folder):
    config = write_orchards(folder)
    config.write_text("/* 2 */ " + config.read_text().replace("-> Frost", "\\u002d> Frost"))
    original = config.read_bytes()
    assert "No file was changed" in run("learn", config).stderr
    assert run("learn", config, "-o", "learned.psl").exit_code == 0
    assert config.read_bytes() == original
    run("learn", config, "--in-place")
    assert config.read_bytes() != original
    assert without_weights(config.read_bytes()) == without_weights(original)
    assert (folder / "learned.psl").read_text().splitlines() == json.loads(config.read_text()[8:])["rules"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--method", "magic"], "no way to learn"),
        (["--metric", "luck"], "is no metric"),
        (["--output", "model.json"], "Name a `.psl` file"),
        (["--output", "truth.txt"], "which the model reads"),
    ],
)
def test_a_wrong_call_changes_nothing(folder, arguments, complaint):
    (folder / "model.psl").write_text("\n".join(RULES))
    (folder / "truth.txt").write_text("0-1\t1\n")
    write_orchards(folder, {"all": sample(0) | {("Frost", "truth"): ["truth.txt"]}}, rules="model.psl")
    before = {path: path.read_bytes() for path in folder.glob("*.*[!t]*") if path.is_file()}
    outcome = run("learn", "model.json", *arguments)
    assert (outcome.exit_code, {path: path.read_bytes() for path in before}) == (2, before)
    assert complaint in outcome.stderr


def test_learning_needs_truth(folder):
    outcome = run("learn", write_orchards(folder, {"all": sample(0) | {("Frost", "truth"): []}}))
    assert outcome.exit_code == 2
    assert "has a truth value" in outcome.stderr


def test_infer_shows_the_scores_and_evaluate_their_mean_over_splits(folder):
    configs = [write_orchards(folder, {"all": sample(seed)}, name=f"{seed}.json") for seed in (0, 1)]
    errors = [json.loads(run("infer", config, "--json").stdout)["metrics"]["Frost"]["mse"] for config in configs]
    assert f"mse {errors[0]:.4f}" in run("infer", configs[0]).stderr
    assert re.search(rf"Frost mse +{sum(errors) / 2:.4f} ± \S+ over 2", run("evaluate", *configs).stdout)
