"""What must hold in any model, checked against plain recomputation and an exact solver."""

import json
import pickle
import re
from dataclasses import asdict

import numpy as np
import pytest
from scipy.optimize import linprog

from psl_lsp.explain.views import plain
from psl_lsp.model.lookup import find_atom
from tests.explain.models import atoms_of, random_result, reasons_of


@pytest.fixture(scope="module", params=range(12))
def result(request, tmp_path_factory):
    return random_result(tmp_path_factory.mktemp("model"), request.param)


def distance_with(result, row, atom, value):
    """From the terms of the ground rule, not from the rows that the solver saw."""
    inference = result.run.inference
    values = inference.values.copy()
    values[find_atom(inference.facts, atom)] = value
    ground = inference.grounding.ground_rule(row)
    excess = ground.constant + sum(term.coefficient * values[term.atoms].sum() for term in ground.terms)
    return abs(excess) if ground.form.equality else max(excess, 0)


def test_forces_balance(result):
    for atom in atoms_of(result, "targets"):
        explanation = result.explain(atom.atom, per_group=1000)
        down, up = explanation.down, explanation.up
        assert down.force + down.bound_force == pytest.approx(up.force + up.bound_force, abs=1e-5)
        assert down.bound_force == 0 or atom.value > 0.999
        assert up.bound_force == 0 or atom.value < 0.001
        for side in (down, up):
            forces = [reason.force for group in side.groups for reason in group.reasons]
            assert sum(forces) == pytest.approx(side.force)
            assert min(forces, default=0) >= 0
            assert [group.force for group in side.groups] == sorted((one.force for one in side.groups), reverse=True)


def test_a_violated_rule_pushes_with_the_slope_of_its_cost(result):
    for atom in atoms_of(result, "targets"):
        forces, slopes = 0.0, 0.0
        for reason in reasons_of(result, atom.atom):
            rule, sign = reason.ground.rule, 1 if reason.direction == "up" else -1
            if reason.ground.state == "slack":
                assert reason.force < 1e-6
            elif reason.ground.state == "violated":
                moved = distance_with(result, reason.ground.row, atom.atom, atom.value - sign * 1e-5)
                power = 1 + rule.squared
                slopes += sign * max(rule.weight * (moved**power - reason.ground.distance**power) / 1e-5, 0)
                forces += sign * reason.force
        assert forces == pytest.approx(slopes, abs=5e-3)


def test_activity_agrees_with_moving_the_atom(result):
    for atom in atoms_of(result, "all"):
        for reason in reasons_of(result, atom.atom):
            ground, against = reason.ground, 1 if reason.direction == "down" else -1
            assert ground.distance == pytest.approx(distance_with(result, ground.row, atom.atom, atom.value), abs=1e-9)
            # The coefficients of these models lie between 1/9 and 3.
            if ground.active:
                assert distance_with(result, ground.row, atom.atom, atom.value + against * 0.01) > 0
            else:
                assert distance_with(result, ground.row, atom.atom, atom.value + against * 3e-4) == 0


def test_every_ground_rule_that_holds_an_atom_is_a_reason(result):
    inference = result.run.inference
    grounds = [inference.grounding.ground_rule(row) for row in range(inference.problem.row_count)]
    for atom in atoms_of(result, "all"):
        number = find_atom(inference.facts, atom.atom)
        expected = set()
        for row, ground in enumerate(grounds):
            net = sum(term.coefficient for term in ground.terms if number in term.atoms)
            if abs(net) > 1e-9:
                directions = ("up", "down") if ground.form.equality else ("down" if net > 0 else "up",)
                expected |= {(row, direction) for direction in directions}
        assert sorted((one.ground.row, one.direction) for one in reasons_of(result, atom.atom)) == sorted(expected)


def test_a_stated_limit_is_where_the_rule_starts_to_be_violated(result):
    for atom in atoms_of(result, "all"):
        for reason in reasons_of(result, atom.atom):
            sentence, row = plain(reason.particulars), reason.ground.row
            against = 1 if reason.direction == "down" else -1
            if stated := re.search(r"(?:must|should) be (?:at most |at least )?([\d.]*\d)", sentence):
                limit = float(stated[1])
                assert distance_with(result, row, atom.atom, limit) < 0.02, sentence
                assert distance_with(result, row, atom.atom, limit + against * 0.02) > 0, sentence
            elif "even at" in sentence:
                assert min(distance_with(result, row, atom.atom, value) for value in (0, 1)) > 0, sentence
            elif "within" not in sentence:
                assert max(distance_with(result, row, atom.atom, value) for value in (0, 1)) < 0.002, sentence


def test_ranges_agree_with_an_exact_solver(result):
    """With the distances of squared rules fixed, the optima are those of a linear program in beliefs and distances."""
    inference = result.run.inference
    problem, width, height = inference.problem, inference.problem.atom_count, inference.problem.row_count
    matrix = np.zeros((height, width))
    matrix[problem.entry_rows(), problem.atoms] = problem.coefficients
    linear = np.where(problem.hard | problem.squared, 0.0, problem.weights)
    left = np.vstack(
        [
            np.hstack([matrix, -np.eye(height)]),
            np.hstack([-matrix, -np.eye(height)])[problem.equality],
            np.append(np.zeros(width), linear),
        ]
    )
    right = np.concatenate([-problem.constants, problem.constants[problem.equality], [linear @ inference.distances]])
    is_fixed = problem.hard | (problem.squared & (problem.weights > 0))
    bounds = [(0, 1)] * width + [(0, top) for top in np.where(is_fixed, inference.distances, np.inf)]
    undecided = result.undecided()
    for target in range(0, width, 2):
        unit = np.eye(width + height)[target]
        low, high = (sign * linprog(sign * unit, left, right + 1e-8, bounds=bounds).fun for sign in (1, -1))
        atom = inference.facts.text_of(inference.facts.target_atoms[target])
        explanation = result.explain(atom)
        assert (explanation.range.low, explanation.range.high) == pytest.approx((low, high), abs=1e-3)
        assert explanation.atom.undecided == (high - low > 0.01) == (atom in undecided)
        assert ("undecided" in explanation.sentence) == explanation.atom.undecided


def test_each_link_of_a_chain_resists_the_rule_before_it(result):
    for atom in atoms_of(result, "targets"):
        explanation, chains = result.explain(atom.atom), result.chains(atom.atom)
        pushing = [side.direction for side in (explanation.up, explanation.down) if side.force]
        assert [chain.direction for chain in chains] == pushing
        for chain in chains:
            assert (chain.links[0].atom.atom, chain.links[0].reason.direction) == (atom.atom, chain.direction)
            for link, following in zip(chain.links, chain.links[1:], strict=False):
                pushes = [one for one in reasons_of(result, following.atom.atom) if one.force]
                [felt] = [one for one in pushes if one.ground.row == link.reason.ground.row]
                assert following.reason.force > 0
                assert following.reason.direction != felt.direction


def test_the_graph_agrees_with_the_reasons(result):
    for atom in atoms_of(result, "all")[::3]:
        graph = result.explainer.graph([atom.atom], per_atom=1000)
        edges = {(edge.row, edge.direction): edge.force for edge in graph.edges if edge.atom == atom.atom}
        reasons = {(one.ground.row, one.direction): one.force for one in reasons_of(result, atom.atom)}
        assert {row for row, _ in edges} == {row for row, _ in reasons}
        assert edges == pytest.approx({key: reasons[key] for key in edges})
        assert sum(edges.values()) == pytest.approx(sum(reasons.values()))


def test_answers_are_plain_data(result):
    explainer, atom = result.explainer, 'P("a")'
    for answer in (result.explain(atom), explainer.graph([atom]), *result.chains(atom), *result.rules()):
        assert pickle.loads(pickle.dumps(answer)) == answer
        json.dumps(asdict(answer), allow_nan=False)
