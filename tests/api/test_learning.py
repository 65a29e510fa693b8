import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import psl_lsp
from psl_lsp import executors
from psl_lsp.engine.grounding import grounding
from psl_lsp.engine.learning import losses
from psl_lsp.engine.learning.examples import Example
from psl_lsp.engine.scoring import criterion_of
from psl_lsp.engine.solver import solve
from tests.api.orchards import RULES, sample, write_orchards
from tests.cluster import dask_cluster

METHODS = ["squared-error", "perceptron", "energy", "search"]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_good_rule_and_the_score_is_that_of_the_written_file(tmp_path, method):
    learned = psl_lsp.learn(write_orchards(tmp_path), method=method, steps=4)
    sensor, rumour, _ = learned.weights
    assert sensor > 3 * rumour
    assert learned.after < learned.before / 2
    assert not learned.interrupted
    learned.write(tmp_path / "learned.json")
    assert psl_lsp.infer(tmp_path / "learned.json").metrics["Frost"]["mse"] == pytest.approx(learned.after, abs=1e-8)


@pytest.mark.parametrize("method", METHODS[:3])
def test_latent_atoms_are_inferred_and_truth_may_break_a_constraint(tmp_path, method):
    rules = ["1: Sensor(X) -> Cold(X) ^2", "1: Rumour(X) -> Cold(X) ^2", "1: !Frost(X) ^2"]
    rules += ["Cold(X) = Frost(X) .", "Cold(X) <= 0.95 ."]
    latent = {"Cold/1": {"targets": sample(0)["Frost", "targets"]}}
    learned = psl_lsp.learn(write_orchards(tmp_path, rules=rules, more=latent), method=method, steps=4)
    assert learned.weights[0] > 3 * learned.weights[1]


def test_the_nudge_points_down_the_slope_of_the_squared_error(tmp_path):
    run = psl_lsp.infer(write_orchards(tmp_path)).run
    slots = {rule.location: slot for slot, rule in enumerate(run.model.statements)}
    example, weights = Example.of(run.inference, slots, criterion_of(run.model, run.facts)), np.ones(3)
    errors = [example.error(solve(example.under(weights + 1e-4 * step)).beliefs) for step in [0, *np.eye(3)]]
    slope = np.array(errors[1:]) - errors[0]
    direction = losses.squared_error(example)(example.judge(weights, run.inference.solution), psl_lsp.silent)
    assert -slope @ direction > 0.98 * np.linalg.norm(slope) * np.linalg.norm(direction)


def test_the_infer_split_plays_no_part_and_each_rule_is_grounded_once(tmp_path, monkeypatch):
    plain = psl_lsp.learn(write_orchards(tmp_path))
    calls, ground_block = [], grounding.ground_block
    monkeypatch.setattr(grounding, "ground_block", lambda *given: calls.append(1) or ground_block(*given))
    split = write_orchards(tmp_path, {"learn": sample(0), "infer": sample(1, good="Rumour")}, name="split.json")
    assert psl_lsp.learn(split).weights == plain.weights
    assert len(calls) == len(RULES)


def test_the_validation_split_chooses_the_weights(tmp_path):
    config = write_orchards(tmp_path, {"learn": sample(0), "validation": sample(1, good="Rumour")})
    learned = psl_lsp.learn(config)
    assert (learned.split, learned.weights, learned.changes()) == ("validation", [1, 1, 1], [])


def test_the_config_names_method_and_metric(tmp_path):
    evaluations = ["AUCEvaluator", {"evaluator": "DiscreteEvaluator", "primary": True}]
    options = {"runtime.learn.method": "org.linqs.Energy", "discreteevaluator.representative": "POSITIVE_RECALL"}
    learned = psl_lsp.learn(write_orchards(tmp_path, evaluations=evaluations, options=options))
    assert (learned.method, learned.metric, learned.after) == ("energy", "recall", 1)


def test_data_can_come_from_python(tmp_path):
    (tmp_path / "alone").mkdir()
    (tmp_path / "alone/rules.psl").write_text("\n".join(RULES))
    given = {"observations": {}, "targets": {}, "truth": {}}
    for (predicate, partition), rows in sample(0).items():
        given[partition][predicate] = rows
    learned = psl_lsp.learn(tmp_path / "alone/rules.psl", **given)
    assert learned.weights == psl_lsp.learn(write_orchards(tmp_path)).weights


def test_weights_of_zero_are_learned_too(tmp_path):
    learned = psl_lsp.learn(write_orchards(tmp_path, rules=[f"0{rule[1:]}" for rule in RULES]))
    assert learned.weights[0] > 3 * learned.weights[1]


def test_an_interruption_keeps_the_best_weights(tmp_path):
    def interrupt(stage, done):
        if stage.startswith("Learning") and done >= 0.2:
            raise KeyboardInterrupt

    config = write_orchards(tmp_path)
    learned = psl_lsp.learn(config, steps=10, progress=interrupt)
    assert learned.interrupted
    assert learned.weights == psl_lsp.learn(config, steps=2).weights != [1, 1, 1]


def test_a_search_depends_on_its_seed_and_not_on_who_runs_it(tmp_path, monkeypatch):
    # This many ground rules go to the iterative solver, which starts from the last solution.
    config = write_orchards(tmp_path, {"all": sample(0, size=200)})

    def weights(**settings):
        return psl_lsp.learn(config, method="search", steps=2, **settings).weights

    expected = weights()
    assert weights(seed=1) != expected
    with ThreadPoolExecutor(2) as threads:
        assert weights(executor=threads) == expected
    monkeypatch.setattr(executors, "_SECONDS_WORTH_PROCESSES", 0)
    assert weights() == expected


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core gains nothing from processes")
def test_only_long_work_leaves_this_process():
    for seconds, is_here in [(0.1, True), (100, False)]:
        with executors.executor_for(None, seconds) as executor:
            assert (executor.submit(os.getpid).result() == os.getpid()) == is_here


def test_a_dask_cluster_gives_the_same_results(tmp_path):
    splits = [{"learn": sample(seed, size=200), "infer": sample(9)} for seed in (0, 1)]
    configs = [write_orchards(tmp_path, split, name=f"{number}.json") for number, split in enumerate(splits)]

    def results(executor):
        return (
            psl_lsp.learn(configs[0], method="search", steps=2, executor=executor).weights,
            [summary["metrics"] for summary in psl_lsp.evaluate(configs, executor=executor)],
            [one.gain for one in psl_lsp.infer(configs[0]).contributions(executor=executor)],
        )

    with dask_cluster(tmp_path) as cluster:
        assert results(cluster.scheduler_address) == results(None)
        assert cluster.scheduler.n_tasks >= 16 + 2 + 3


def test_a_contribution_is_the_difference_that_switching_the_rule_off_makes(tmp_path):
    session = psl_lsp.Session(write_orchards(tmp_path))
    found = session.infer().contributions()
    without = [session.what_if(off=[number]).metrics["Frost"]["mse"] for number in (1, 2, 3)]
    assert [one.without for one in found] == pytest.approx(without)
    error = session.current.metrics["Frost"]["mse"]
    assert [one.gain for one in found] == pytest.approx([score - error for score in without], abs=1e-8)
    assert found[0].gain > 0.1


def test_one_path_is_evaluated_like_a_list_of_one(tmp_path):
    config = write_orchards(tmp_path)
    for path in (config, str(config)):
        assert [summary["metrics"] for summary in psl_lsp.evaluate(path)] == [psl_lsp.infer(config).metrics]


def test_a_negative_number_of_steps_is_refused(tmp_path):
    with pytest.raises(psl_lsp.UsageError, match="steps"):
        psl_lsp.learn(write_orchards(tmp_path), steps=-1)
