import json
import shutil
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import psl_lsp
from psl_lsp.engine.grounding import bindings, ground, ground_rule, join, size_rules
from psl_lsp.model.data import load_facts
from psl_lsp.model.forms import duplicates
from psl_lsp.model.loading import load_model
from tests.differential import reference
from tests.differential.models import RandomModel
from tests.differential.reference import Row
from tests.engine.problems import HARD, can_hold, exact_optimum, problem_of, row


def our_grounding(config):
    model = load_model(config)
    assert [error.message for document in model.documents for error in document.errors] == []
    return ground(size_rules(model.statements, load_facts(model)), model.options)


def name_of(facts, atom):
    return (facts.table_of(atom).predicate.name, facts.arguments_of(atom))


def rows_of(grounding, rule):
    problem = grounding.problem.select(np.arange(rule.rows.start, rule.rows.stop))
    names = [name_of(grounding.facts, atom) for atom in grounding.facts.target_atoms[problem.atoms]]
    entries = list(zip(names, problem.coefficients, strict=True))
    return [
        Row.of(entries[start:end], constant, equality)
        for (start, end), constant, equality in zip(
            pairwise(problem.row_starts), problem.constants, problem.equality, strict=True
        )
    ]


@pytest.fixture(params=["whole", "sampled and in batches"])
def _join_path(request, monkeypatch):
    if request.param != "whole":
        monkeypatch.setattr(join, "SAMPLE_SIZE", 2)
        monkeypatch.setattr(bindings, "BATCH_SIZE", 5)
        monkeypatch.setattr(join, "HUB_DEGREE", 0)


@pytest.mark.usefixtures("_join_path")
@pytest.mark.parametrize("seed", range(60))
def test_grounding_agrees_with_the_naive_reference(tmp_path, seed):
    model = RandomModel(seed)
    grounding = our_grounding(model.write(tmp_path))
    for rule, ours in zip(model.rules, grounding.rules, strict=True):
        rows, missing, broken = reference.ground(rule, model.values)
        assert sorted(rows_of(grounding, ours)) == sorted(rows), rule.text
        assert ours.block.broken.size == broken, rule.text
        lacking = {
            (atom.name, ground_rule(ours.statement, found, position).arguments_of(atom))
            for term, found in ours.block.missing.items()
            for atom in [ours.form.terms[term].atom]
            for position in range(found.size)
        }
        assert lacking == missing, rule.text
        if ours.size.exact and not missing:
            assert ours.size.groundings == len(rows), rule.text


@pytest.mark.parametrize("seed", range(10))
def test_each_row_leads_back_to_its_ground_rule(tmp_path, seed):
    grounding = our_grounding(RandomModel(seed).write(tmp_path))
    beliefs = np.random.default_rng(seed).random(grounding.problem.atom_count)
    values = grounding.facts.values.copy()
    values[grounding.facts.target_atoms] = beliefs
    rules = map(grounding.ground_rule, range(grounding.problem.row_count))
    excesses = [rule.constant + sum(t.coefficient * values[t.atoms].sum() for t in rule.terms) for rule in rules]
    assert excesses == pytest.approx(grounding.problem.excesses(beliefs))


@pytest.mark.parametrize("seed", range(40))
def test_inference_agrees_with_an_exact_solver_on_the_reference(tmp_path, seed):
    model = RandomModel(seed, hard=0.1)
    config = model.write(tmp_path)
    statements = load_model(config).statements
    targets = [atom for atom, value in model.values.items() if value is None]
    rows = [
        row(
            {targets.index(atom): coefficient for atom, coefficient in found.coefficients},
            found.constant,
            HARD if rule.weight is None else rule.weight,
            squared=rule.squared,
            equality=found.equality,
        )
        for rule, statement in zip(model.rules, statements, strict=True)
        if statement not in duplicates(statements)
        for found in reference.ground(rule, model.values)[0]
    ]
    problem = problem_of(len(targets), *rows)
    if not can_hold(problem, np.flatnonzero(problem.hard)):
        with pytest.raises(psl_lsp.ModelError) as raised:
            psl_lsp.infer(config)
        assert all("constraint" in diagnostic.code for diagnostic in raised.value.diagnostics)
        return
    result = psl_lsp.infer(config)
    assert result.status == "optimal"
    # The reference rounds its coefficients.
    assert result.objective == pytest.approx(exact_optimum(problem), rel=1e-3, abs=1e-3)
    assert result.beliefs("U") == psl_lsp.infer(model.write(tmp_path)).beliefs("U")


# In a process of its own, as a JVM cannot be unloaded.
GROUND_WITH_LINQS = """
import json, pathlib, sys
from pslpython.runtime import ground
for config in map(pathlib.Path, sys.argv[1:]):
    config.with_name("linqs.out").write_text(json.dumps(ground(json.loads(config.read_text()), str(config.parent))))
"""


def costly_sides(rows):
    """What matters to the objective: each inequality that some beliefs would break."""
    sides = [
        Row.of([(atom, sign * coefficient) for atom, coefficient in found.coefficients], sign * found.constant, False)
        for found in rows
        for sign in ((1, -1) if found.equality else (1,))
    ]
    return Counter(side for side in sides if side.constant + sum(max(c, 0) for _, c in side.coefficients) > 1e-3)


def linqs_rows(output):
    for rule in output["groundRules"]:
        sign = 1 if rule["operator"] in ("<=", "=") else -1
        atoms = [output["atoms"][str(atom)] for atom in rule["atoms"]]
        bound = 1 - rule["coefficients"].count(-1) if rule["operator"] == "|" else rule["constant"]
        entries = [(atom, sign * coefficient) for atom, coefficient in zip(atoms, rule["coefficients"], strict=True)]
        # This interface lists the guards of arithmetic rules as atoms, but inference passes over them.
        entries = [(atom, c) for atom, c in entries if rule["operator"] == "|" or atom["predicate"].isalpha()]
        constant = sum(c * atom["value"] for atom, c in entries if atom["observed"]) - sign * bound
        unknown = [((atom["predicate"], tuple(atom["arguments"])), c) for atom, c in entries if not atom["observed"]]
        if unknown:
            yield Row.of(unknown, constant, rule["operator"] == "=")


@pytest.mark.skipif(not shutil.which("java"), reason="LINQS needs Java")
def test_grounding_agrees_with_linqs(tmp_path):
    configs = []
    for seed in range(60):
        (tmp_path / str(seed)).mkdir()
        model = RandomModel(seed, portable=True, complete=True)
        # A predicate keeps its column types for the life of a JVM.
        configs.append((model.int_ids, model.write(tmp_path / str(seed))))
    for kind in (False, True):
        paths = [config for int_ids, config in configs if int_ids == kind]
        subprocess.run([sys.executable, "-c", GROUND_WITH_LINQS, *paths], check=True, timeout=300)
    for _, config in configs:
        grounding = our_grounding(config)
        skipped = duplicates(rule.statement for rule in grounding.rules)
        ours = [
            found for rule in grounding.rules if rule.statement not in skipped for found in rows_of(grounding, rule)
        ]
        theirs = linqs_rows(json.loads(config.with_name("linqs.out").read_text()))
        assert costly_sides(ours) == costly_sides(theirs), config.with_name("model.psl").read_text()
