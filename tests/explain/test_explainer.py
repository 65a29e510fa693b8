import gc
import weakref
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import psl_lsp
from psl_lsp.api.result import Result
from psl_lsp.api.run import run
from psl_lsp.explain.explainer import Explainer
from psl_lsp.explain.graphml import graphml
from psl_lsp.explain.views import AtomQuery, plain
from psl_lsp.model.decisions import Decision, Pattern
from tests.explain.models import atoms_of, said, solved
from tests.fixtures import write_files


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """600 votes for one atom, with many ties. The optimum has (0.7 + 0.8 + 0.9 + 1) - 4x = x."""
    votes = ";".join(f"v{number} {(number % 10 + 1) / 10}" for number in range(600))
    rules = "/// @rule votes\n1: Vote(V) & Topic(T) -> Wins(T) ^2\n60: !Wins(T) ^2"
    return solved(tmp_path_factory.mktemp("hub"), rules, {"Vote/1": votes, "Topic/1": "t"}, {"Wins/1": "t"})


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    rules = "4: Seed(X) -> On(X) ^2\n2: Next(X, Y) & On(X) -> On(Y) ^2\n0.5: !On(X) ^2"
    observed = {"Seed/1": "a", "Next/2": "a b; b c; c d"}
    return solved(tmp_path_factory.mktemp("line"), rules, observed, {"On/1": "a; b; c; d; lone"})


@pytest.mark.parametrize(
    ("first", "second", "similar", "distance", "state", "body"),
    [
        (0.9, 0.8, 0.9, 0, "slack", "0.7"),
        (0.9, 0.9, 0.7, 0.1, "violated", "0.8"),
        (0.9, 0.1, 0.4, 0, "slack", "0"),
    ],
)
def test_the_worked_distances_of_blaschke_et_al_2022(tmp_path, first, second, similar, distance, state, body):
    rules = f"2: From(X, Z) & From(Y, Z) & (X != Y) -> Alike(X, Y)\nAlike(X, Y) = {similar} ."
    result = solved(tmp_path, rules, {"From/2": f"x z {first}; y z {second}"}, {"Alike/2": "x y; y x"})
    [reason] = result.explainer.reasons("Alike(x, y)", 0, "up").items
    assert (reason.ground.distance, reason.ground.state) == (pytest.approx(distance), state)
    assert (reason.force, reason.ground.cost) == pytest.approx((2 * bool(distance), 2 * distance))
    assert plain(reason.ground.raw) == (
        f'From("x", "z") [{first}] & From("y", "z") [{second}] & ("x" != "y") -> Alike("x", "y") [{similar}]'
    )
    assert reason.ground.arithmetic.startswith(
        f"body = max(0, {first} + {second} − 1) = {body}; head = {similar}; "
        f"distance = max(0, {body} − {similar}) = {distance}"
    )


def test_the_raw_form_spells_out_sums_and_keeps_filters(tmp_path):
    rules = "3: 2 On(+X) >= 1 + Cap(C) ^2 {X: Ok(X)}\nOn(X) = 0.25 ."
    result = solved(tmp_path, rules, {"Cap/1": "c 0.5", "Ok/1": "a; b"}, {"On/1": "a; b; z"})
    [ground] = result.explainer.ground_rules(0).items
    assert plain(ground.raw) == '2 (On("a") [0.25] + On("b") [0.25]) >= 1 + Cap("c") [0.5] {X: Ok(X)}'
    assert ground.arithmetic == (
        "left − right = 2 × 0.5 − 0.5 − 1 = −0.5; distance = max(0, 0.5) = 0.5; cost = 3 × 0.5² = 0.75"
    )


def test_a_group_totals_all_groundings_and_pages_through_them(hub):
    [group] = hub.explain("Wins(t)").up.groups
    assert hub.value("Wins(t)") == pytest.approx(0.68)
    assert (group.count, group.active, group.violated, len(group.reasons)) == (600, 240, 240, 3)
    assert group.force == pytest.approx(81.6)
    pages = [hub.explainer.reasons("Wins(t)", 0, "up", offset, 70) for offset in range(0, 600, 70)]
    reasons = [reason for page in pages for reason in page.items]
    assert len({reason.ground.row for reason in reasons}) == pages[0].total == 600
    assert [reason.ground.active for reason in reasons] == [True] * 240 + [False] * 360
    votes = [reason.ground.atoms[0].value for reason in reasons]
    assert votes == sorted(votes, reverse=True)


def test_rules_are_summarised_and_list_their_most_violated_groundings_first(hub):
    votes, prior = hub.rules()
    assert (votes.rule.label, prior.rule.label, prior.rule.place.line) == ("votes", "rule 2", 3)
    assert (votes.groundings, votes.active, votes.violated) == (600, 240, 240)
    assert (votes.distance, votes.mean_distance) == pytest.approx((40.8, 40.8 / 600))
    assert votes.cost + prior.cost == pytest.approx(hub.objective)
    page = hub.explainer.ground_rules(0, offset=59, limit=2)
    assert [ground.distance for ground in page.items] == pytest.approx([0.32, 0.22])


def test_the_bound_takes_up_the_rest(tmp_path):
    result = solved(tmp_path, "3: !On(X)\n1: Seed(X) -> On(X)\n2: On(X) <= -1", {"Seed/1": "a"}, {"On/1": "a"})
    up = result.explain("On(a)").up
    assert (up.force, up.bound_force) == pytest.approx((1, 1))
    assert up.answer.startswith("It is at 0")


def test_an_observation_has_its_row_and_the_targets_that_it_pushes(line):
    explanation = line.explain("Next(b, c)")
    assert explanation.atom.place.path.endswith("Next_observations.txt")
    assert explanation.atom.place.line == 2
    force = 4 * (line.value("On(b)") - line.value("On(c)"))
    pushes = {(push.atom.atom, push.direction): push.force for push in explanation.pushes.items}
    assert pushes == pytest.approx({('On("b")', "down"): force, ('On("c")', "up"): force})


def test_a_chain_leads_back_to_the_observation(line):
    up, down = line.chains("On(d)")
    assert [link.atom.arguments[0] for link in up.links] == ["d", "c", "b", "a"]
    assert plain(up.ending) == 'It rests on the data: Seed("a") is 1.'
    assert len(up.observations) == 4
    assert plain(down.ending) == "It ends at rule 3, which holds no observation."
    assert line.chains("On(lone)") == line.chains("Seed(a)") == ()


def test_the_graph_is_bounded_and_grows_with_more_atoms(hub, line):
    graph = hub.explainer.graph(["Wins(t)"], per_atom=5)
    assert [ground.rule.label for ground in graph.ground_rules] == ["rule 2"] + ["votes"] * 4
    assert graph.omitted == {'Wins("t")': 596}
    small, large = (line.explainer.graph(atoms) for atoms in (["On(a)"], ["On(a)", "On(b)"]))
    assert set(small.edges) < set(large.edges)
    assert len(set(large.edges)) == len(large.edges)


def test_graphml_is_valid_for_any_constant(tmp_path):
    config = r"""{"rules": ["1: Seed(X) -> On(X)"], "predicates": {
        "Seed/1": {"observations": [["<a href='x'>&]]>\u0001\uffff"]]},
        "On/1": {"targets": [["<a href='x'>&]]>\u0001\uffff"]]}}}"""
    result = psl_lsp.infer(write_files(tmp_path, "//- model.json\n" + config))
    root = ElementTree.fromstring(graphml(result.explainer.graph([atoms_of(result, "targets")[0].atom])).encode())
    nodes = {node.get("id"): {data.get("key"): data.text for data in node} for node in root.iterfind(".//{*}node")}
    assert nodes["a0"]["atom"] == r"""On("<a href='x'>&]]>\x01\uffff")"""
    assert {(edge.get("source"), edge.get("target")) for edge in root.iterfind(".//{*}edge")} == {
        ("r0", "a0"),
        ("r0", "a1"),
    }
    assert {data.get("key") for data in root.iterfind(".//{*}data")} <= {
        key.get("id") for key in root.iterfind("{*}key")
    }


def test_the_telling_atoms_are_those_on_which_the_rule_acts_most(line):
    heads = line.explainer.telling_atoms(1, 2, limit=2)
    assert [glance.atom.atom for glance in heads] == ['On("b")', 'On("c")']
    assert (heads[0].up.ground.rule.number, heads[0].down.direction) == (1, "down")
    [seed] = line.explainer.telling_atoms(0, 0)
    assert (seed.atom.atom, seed.up, seed.down) == ('Seed("a")', None, None)


def test_answers_stay_the_same_once_the_index_is_built(line):
    targets = [atom.atom for atom in atoms_of(line, "targets")]
    incidence = line.explainer._narrator.incidence
    first = [line.explainer.explain(atom) for atom in targets]
    for _ in range(25):
        incidence.rows_of.cache_clear()
        assert [line.explainer.explain(atom) for atom in targets] == first
    assert "_index" in vars(incidence)


def test_an_explainer_lets_go_of_its_run_without_the_garbage_collector(line):
    inference = replace(line.run.inference)
    explainer, reference = Explainer(inference), weakref.ref(inference)
    gc.disable()
    try:
        explainer.explain("On(b)")
        explainer.chains("On(b)")
        explainer.telling_atoms(1, 1)
        explainer.atoms(AtomQuery("b"))
        del explainer, inference
        assert reference() is None
    finally:
        gc.enable()


def test_a_decision_is_named_as_one_and_has_no_place(line):
    result = Result(run(line.run.inference.model, decisions=[Decision("fix", Pattern("On", ("b",)), 0.9)]))
    [reason, *_] = result.explain("On(b)").up.groups[0].reasons
    assert (reason.ground.rule.label, reason.ground.rule.place) == ("your decision", None)
    assert said(result, "On(b)", "up", rule=3) == "This value must be 0.9, and your decision keeps it from falling."
    assert plain(result.chains("On(c)")[0].ending) == "It rests on your decision."


@pytest.mark.parametrize(
    "ask",
    [
        lambda explainer: explainer.explain("On(nobody)"),
        lambda explainer: explainer.ground_rules(3),
        lambda explainer: explainer.reasons("On(a)", -1, "up"),
        lambda explainer: explainer.atoms(AtomQuery(), offset=-1),
        lambda explainer: explainer.atoms(AtomQuery(predicate="Off")),
    ],
)
def test_a_question_about_nothing_is_a_usage_error(line, ask):
    with pytest.raises(psl_lsp.UsageError):
        ask(line.explainer)


def test_weaker_groups_can_come_without_their_reasons(tmp_path):
    explainer = solved(tmp_path, "1: Wet(D) >= 0.6 ^2\n3: Wet(D) >= 0.7 ^2\n9: !Wet(D)", {}, {"Wet/1": "mo"}).explainer
    whole, brief = (explainer.explain("Wet(mo)", worded_groups=count).up.groups for count in (None, 1))
    assert [(group.rule.number, len(group.reasons)) for group in brief] == [(1, 1), (0, 0)]
    assert [group.force for group in brief] == [group.force for group in whole]
    assert whole[1].reasons
