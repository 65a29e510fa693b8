import json
import re

import pytest

from tests.api.orchards import sample, write_orchards
from tests.cli.commands import run
from tests.fixtures import write_files
from tests.linqs import needs_linqs, run_linqs
from tests.sources.orchard import write_config, write_sqlite

OLD_STYLE = """
    2: Sensor(X) -> Frost(X) ^2
    1: !Frost(X) ^2
    //- model-learn.data
    predicates: {Sensor/1: closed, Frost/1: open}
    observations: {Sensor: sensor.txt}
    targets: {Frost: targets.txt}
    truth: {Frost: sensor.txt}
    //- sensor.txt
    01\t1
    02\t0
    //- targets.txt
    1
    2
"""
BOTH = {"learn": sample(0, 4), "infer": sample(1, 4)}
PHASES = [
    (None, {}, False, True),
    (BOTH, {}, True, True),
    (BOTH, {"options": {"runtime.learn": False}}, False, True),
    (BOTH, {"options": {"runtime.inference": False}}, True, False),
    ({"learn": sample(0, 4)}, {}, True, False),
    (None, {"options": {"runtime.learn": True}}, True, False),
    (None, {"options": {"runtime.learn": False}}, False, False),
    (None, {"learn": {"options": {"random.seed": 1}}, "options": {"runtime.inference": True}}, True, True),
]


@pytest.mark.parametrize(("splits", "sections", "learns", "infers"), PHASES)
def test_the_config_decides_on_the_phases(folder, splits, sections, learns, infers):
    record = json.loads(run("run", "--config", write_orchards(folder, splits, **sections), "--json").stdout)
    assert (bool(record["rules"]), bool(record["atoms"])) == (learns, infers)


@needs_linqs
@pytest.mark.parametrize(("splits", "sections", "learns", "infers"), [PHASES[5], PHASES[6]])
def test_linqs_too_infers_nothing_if_learning_alone_is_mentioned(folder, splits, sections, learns, infers):
    options = sections["options"] | {"gradientdescent.numsteps": 1}
    _, record = run_linqs(write_orchards(folder, splits, options=options))
    assert (bool(record["rules"]), bool(record["atoms"])) == (learns, infers)


def test_inference_uses_the_learned_rules_and_its_own_unless_they_are_cleared(folder):
    sections = {"learn": {"rules": ["1: Frost(X) <= 0.75 ^2"]}, "infer": {"rules": ["Frost(X) >= 0.25 ."]}}
    config = write_orchards(folder, BOTH, **sections)
    record = json.loads(run("run", "-c", config, "--json", "-D", "runtime.learn.output.model.path=new.psl").stdout)
    rules = (folder / "new.psl").read_text().splitlines()
    assert rules == [rule["text"] for rule in record["rules"]]
    by_hand = write_orchards(folder, {"all": BOTH["infer"]}, name="b.json", rules=[*rules, "Frost(X) >= 0.25 ."])
    assert record["atoms"] == json.loads(run("run", "-c", by_hand, "--json").stdout)["atoms"]
    assert set(re.findall(r"'\) = (.*)", run("run", "-c", config, "-Druntime.inference.clearrules").stdout)) == {"0.25"}


def test_the_flags_of_an_old_run_script(folder):
    write_files(folder, OLD_STYLE)
    common = ["--data", "model-learn.data", "--int-ids", "--postgres", "psl", "-D", "log4j.threshold=DEBUG"]
    learning = run("run", "--learn", "org.linqs.psl.MaxLikelihoodMPE", "--model", "model.psl", *common)
    assert "perceptron" in learning.stderr
    outputs = ["--output", "out", "--satisfaction", "held.txt", "--groundrules"]
    evaluators = ["--eval", "org.linqs.psl.DiscreteEvaluator", "ContinuousEvaluator"]
    outcome = run("run", "--infer", *evaluators, "--model", "model-learned.psl", *common, *outputs)
    belief = float((folder / "out/FROST.txt").read_text().split()[1])
    assert belief > 0.9
    assert "DiscreteEvaluator, Predicate: FROST, Results -- Accuracy: 1.000000" in outcome.stdout
    assert "ContinuousEvaluator" in outcome.stdout
    assert "1.0\ttrue\t( ~( SENSOR('1') ) | FROST('1') )\n" in outcome.stdout
    rows = dict(line.split("\t")[2:] for line in (folder / "held.txt").read_text().splitlines())
    assert float(rows["~( FROST('1') )"]) == pytest.approx(1 - belief**2, abs=1e-6)


@pytest.mark.parametrize(
    "arguments",
    [["-D", "runtime.learn=maybe"], ["--eval", "Mine"], ["stray"], ["--groundrules", "model.json"], ["--unknown"]],
)
def test_a_wrong_call_is_refused(folder, arguments):
    before = write_orchards(folder).read_text()
    assert run("run", "--config", "model.json", *arguments).exit_code == 2
    assert (folder / "model.json").read_text() == before


def test_no_output_replaces_the_data_of_the_other_split(folder):
    held_out = "//- model-eval.data\npredicates: {Frost/1: open}\ntargets: {Frost: later.txt}\n//- later.txt\n3\n"
    write_files(folder, OLD_STYLE.replace("01", "1"))
    write_files(folder, held_out)
    assert "would replace `later.txt`" in run("learn", "model.psl", "--output", "later.txt").stderr
    assert "would replace `sensor.txt`" in run("run", "--model", "model.psl", "--groundrules", "sensor.txt").stderr
    assert (folder / "later.txt").read_text().split() == ["3"]


def test_no_output_replaces_a_database(folder, monkeypatch):
    monkeypatch.setenv("SEEN", write_sqlite(folder / "seen.db")["database"])
    config = write_config(folder, {"database": "$SEEN", "table": "seen"})
    before = (folder / "seen.db").read_bytes()
    assert run("run", "--config", config, "--groundrules", "seen.db").exit_code == 2
    assert (folder / "seen.db").read_bytes() == before


def test_learning_alone_reports_on_its_own_data(folder):
    write_files(folder, OLD_STYLE)
    learning = ["run", "--learn", "--model", "model.psl", "--data", "model-learn.data", "--int-ids"]
    outcome = run(*learning, "--eval", "ContinuousEvaluator", "--satisfaction", "held.txt")
    assert float(re.search(r"\bMSE: ([\d.]+)", outcome.stdout)[1]) < 0.001
    assert "FROST('1') =" not in outcome.stdout
    assert (folder / "held.txt").read_text().startswith("Weight\tSquared?\tRule\tSatisfaction\n")


@pytest.mark.parametrize(
    ("learner", "method"), [("MaxPiecewisePseudoLikelihood", "perceptron"), ("InitialWeightRankSearch", "search")]
)
def test_the_learners_and_options_of_an_old_run_script(folder, learner, method):
    options = ["-D", "weightlearning.evaluator=org.linqs.psl.AUCEvaluator", "-D", "votedperceptron.numsteps=1"]
    said = run("run", "--config", write_orchards(folder), "--learn", learner, *options).stderr
    assert "auroc went from" in said
    assert ("(perceptron, 1 step," if method == "perceptron" else "(search,") in said


def test_a_wrong_name_for_the_learned_rules_is_refused_before_learning(folder):
    outcome = run("run", "-c", write_orchards(folder), "--learn", "-D", "runtime.learn.output.model.path=new.yaml")
    assert (outcome.exit_code, outcome.stdout) == (2, "")


@needs_linqs
def test_outputs_are_those_of_linqs(folder):
    rules = ["2: Sensor(X) -> Frost(X) ^2", "0.5: !Frost(X) ^2", "1: Frost(X) = 0.5 * Rumour(X) ^2"]
    rules += ["Frost(+X) <= 3 .", "1: 2 * Frost(X) + Sensor(X) >= 0.5 ^2"]
    options = {"runtime.inference.output.groundrules": True, "runtime.output.atoms.all": True}
    options |= {"runtime.inference.output.groundrules.path": "ground.txt", "admmreasoner.epsilonrel": 1e-6}
    options |= {"runtime.inference.output.results.dir": "out"}
    config = write_orchards(
        folder, {"all": sample(3, 4)}, rules=rules, options=options, evaluations=["DiscreteEvaluator"]
    )

    def outputs(record):
        atoms = {(one["predicate"], *one["arguments"], one["observed"]): one["value"] for one in record["atoms"]}
        rows = [line.split("\t") for line in (folder / "out/FROST.txt").read_text().splitlines()]
        ground = sorted((folder / "ground.txt").read_text().splitlines())
        (folder / "out/FROST.txt").unlink()
        (folder / "ground.txt").unlink()
        return atoms | {name: float(value) for name, value in rows}, ground, record["evaluations"]

    values, *texts = outputs(run_linqs(config)[1])
    our_values, *our_texts = outputs(json.loads(run("run", "--config", config, "--json").stdout))
    assert our_values == pytest.approx(values, abs=2e-3)
    assert our_texts == texts
