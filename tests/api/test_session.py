import random

import numpy as np
import pytest

import psl_lsp
from psl_lsp import InfeasibleError, ModelError, Session, UsageError
from psl_lsp.lint.data_stage import check_result
from tests.fixtures import write_model

RULES = """
/// @rule evidence: Evidence counts.
1: Seen(X) -> Is(X) ^2
/// @rule prior: Most things are not.
1: !Is(X) ^2
/// @rule spread: It spreads.
2: Next(X, Y) & Is(X) -> Is(Y) ^2
"""
OBSERVED = {"Seen/1": "a 1; c 0.6", "Next/2": "a b"}
TARGETS = {"Is/1": "a; b; c"}
# With the data above, by setting the derivatives to zero.
FREE = {"a": 0.375, "b": 0.25, "c": 0.3}


def session_on(folder, rules=RULES, observed=OBSERVED, targets=TARGETS, options=None):
    return Session(write_model(folder, rules, observed, targets, options))


def beliefs(result, predicate="Is"):
    return pytest.approx({" ".join(atom): value for atom, value in result.beliefs(predicate).items()}, abs=1e-6)


def listed(session):
    return list(map(str, session.decisions))


def test_a_misspelt_kind_of_decision_never_reaches_the_store(tmp_path):
    session = session_on(tmp_path)
    with pytest.raises(UsageError, match="`fixed` is no kind of decision"):
        session.decide("fixed", "Is(a)", 1)
    assert not session.store_path.exists()


def test_a_fix_moves_its_neighbours_and_a_release_brings_them_back(tmp_path):
    session = session_on(tmp_path)
    assert beliefs(session.infer()) == FREE
    assert not session.store_path.exists()
    assert beliefs(session.fix('Is("a")', 0.9)) == {"a": 0.9, "b": 0.6, "c": 0.3}
    assert [(atom, round(old, 3), round(new, 3)) for atom, old, new in session.moved().moves()] == [
        ('Is("a")', 0.375, 0.9),
        ('Is("b")', 0.25, 0.6),
    ]
    assert beliefs(session.release("is(a)")) == FREE
    assert (listed(session), session.current.summary["decisions"]) == ([], 0)


def test_running_again_keeps_the_comparison_with_the_last_real_change(tmp_path):
    session = session_on(tmp_path)
    first = session.infer()
    session.fix('Is("a")', 0.9)
    session.infer()
    assert session.previous is first
    assert [move.atom for move in session.moved().moves()] == ['Is("a")', 'Is("b")']

    session_on(tmp_path, RULES.replace("2: Next", "3: Next"))
    fixed = session.current
    session.infer()
    session.infer()
    assert session.previous is fixed


def test_every_way_to_a_model_finds_its_decisions_even_after_a_move(tmp_path):
    session_on(tmp_path / "here").reject("Is(c)")
    (tmp_path / "here").rename(there := tmp_path / "a folder #2?")
    for name in ("model.psl", "config.json"):
        result = psl_lsp.infer(there / name)
        assert (beliefs(result), result.summary["decisions"]) == (FREE | {"c": 0}, 1)
    result = psl_lsp.infer(there / "model.psl", decisions=False)
    assert (beliefs(result), result.summary["decisions"]) == (FREE, 0)


def test_the_last_decision_on_an_atom_wins(tmp_path):
    session = session_on(tmp_path)
    session.fix("Is(c)", 0.1)
    assert beliefs(session.fix("Is(*)", 0.5)) == {"a": 0.5, "b": 0.5, "c": 0.5}
    assert beliefs(session.reject("Is(b)")) == {"a": 0.5, "b": 0, "c": 0.5}
    assert beliefs(session.release("Is(c)")) == {"a": 0.5, "b": 0, "c": 0.3}
    assert listed(session) == ["fix Is(*) = 0.5", 'reject Is("b")', 'release Is("c")']
    assert session.effect().reach.tolist() == [1, 1, 1]
    assert beliefs(session.release("Is(*)")) == FREE
    assert listed(session) == []


def test_a_preference_is_weighed_against_the_rules(tmp_path):
    # (0.6 - c)² + c² + 2 (1 - c)² is least above 0.6, where the first term is gone.
    assert beliefs(session_on(tmp_path).prefer("Is(c)")) == FREE | {"c": 2 / 3}


def test_a_fix_without_a_value_holds_the_present_beliefs(tmp_path):
    session = session_on(tmp_path)
    session.fix("Is(*)")
    assert beliefs(session.fix("Is(a)", 1)) == FREE | {"a": 1}


def test_an_observation_is_overridden_by_name_but_spared_by_a_pattern_among_targets(tmp_path):
    session = session_on(tmp_path, observed=OBSERVED | {"Is/1": "d 0.7"})
    assert session.fix("Seen(c)", 0.2).value("Is(c)") == pytest.approx(0.1)
    assert session.reject("Is(*)").value("Is(d)") == 0.7
    assert session.reject("Is(d)").value("Is(d)") == 0
    assert session.reject("Seen(*)").value("Seen(a)") == 0


def test_added_atoms_may_bring_new_constants(tmp_path):
    session = session_on(tmp_path)
    with pytest.raises(ModelError, match=r"Is.*Your decisions have changed the data"):
        session.add("Seen(aa)", 0.8)
    session.add("Is(aa)")
    assert beliefs(session.add("Seen(aa)", 0.8)) == FREE | {"aa": 0.4}
    assert session.moved().moves() == [('Seen("aa")', None, 0.8), ('Is("aa")', pytest.approx(0), pytest.approx(0.4))]
    session.fix("Is(aa)", 1)
    assert beliefs(session.release("Is(aa)")) == FREE | {"aa": 0.4}
    assert beliefs(session.remove(["Seen(*)", "Is(aa)"])) == FREE


def test_findings_on_added_atoms_point_only_to_real_files(tmp_path):
    session = session_on(tmp_path, "1: Seen(X) -> Is(X)", {"Seen/1": "a 1"}, {"Is/1": "a"})
    session.add(["Is(untouched)", "Is(wide)"])
    result = session.add("Seen(wide)", 0.5)
    findings = [*result.diagnostics, *check_result(result.run.inference)]
    assert [found.code for found in findings].count("undecided-target") == 2
    assert all(place.location.path.exists() for found in findings for place in (found, *found.related))


def test_a_rejected_pattern_covers_atoms_that_come_later(tmp_path):
    session_on(tmp_path).reject("Is(*)")
    session = session_on(tmp_path, observed=OBSERVED | {"Seen/1": "z 1"}, targets={"Is/1": "a; b; z"})
    assert session.infer().value("Is(z)") == pytest.approx(0, abs=1e-6)


def test_undo_and_redo_go_step_by_step_and_a_new_step_ends_redo(tmp_path):
    session = session_on(tmp_path)
    session.fix({"Is(a)": 0.9, "Is(c)": 1})
    session.clear()
    assert beliefs(session.undo()) == {"a": 0.9, "b": 0.6, "c": 1}
    assert beliefs(session.undo()) == FREE
    with pytest.raises(UsageError, match="no decision to undo"):
        session.undo()
    assert beliefs(Session(session.source).redo()) == {"a": 0.9, "b": 0.6, "c": 1}
    session.reject("Is(c)")
    with pytest.raises(UsageError, match="no decision to redo"):
        session.redo()


def test_a_contradiction_names_its_conflict_and_changes_nothing(tmp_path):
    session = session_on(tmp_path, RULES + "Is('a') + Is('c') <= 1 .\nIs('b') <= 0.9 .\n")
    good = session.fix("Is(a)", 0.8)
    with pytest.raises(InfeasibleError) as raised:
        session.fix("Is(c)", 0.7)
    [conflict] = raised.value.diagnostics
    assert all(part in conflict.message for part in ("Is('a') + Is('c') <= 1", "0.8", "0.7"))
    assert "<= 0.9" not in conflict.message
    assert all(place.location.path.exists() for place in (conflict, *conflict.related))
    assert (session.current, listed(session)) == (good, ['fix Is("a") = 0.8'])


def test_decisions_that_an_edit_has_made_impossible_can_be_taken_back(tmp_path):
    session_on(tmp_path).fix("Is(a)", 0.8)
    session = session_on(tmp_path, RULES + "Is(X) <= 0.5 .\n")
    with pytest.raises(InfeasibleError):
        session.infer()
    assert beliefs(session.undo()) == FREE
    with pytest.raises(InfeasibleError):
        session.redo()
    assert listed(session) == []


def test_a_decision_outlives_its_atom_and_its_predicate(tmp_path):
    session = session_on(tmp_path)
    session.fix("Is(c)", 1)
    session.fix("Next(a, b)", 0.5)
    session.add("Seen(b)", 0.1)
    smaller = session_on(tmp_path, "1: Seen(X) -> Is(X) ^2", {"Seen/1": "a 1; b 1"}, {"Is/1": "a; b"}).infer()
    assert (beliefs(smaller), smaller.summary["decisions"]) == ({"a": 1, "b": 1}, 0)
    assert set(smaller.run.effect.unmatched) == set(session.decisions)
    session.release("Next(a, b)")
    assert session_on(tmp_path).infer().value("Is(c)") == pytest.approx(1)


def test_a_fix_is_neither_relaxed_nor_taken_for_a_rule_of_the_model(tmp_path):
    rules = RULES + "Is(X1) = Fixed_Is(X1) .\n"
    session = session_on(tmp_path, rules, OBSERVED | {"Fixed_Is/1": "c 0"}, options={"inference.relax": True})
    before = session.infer()
    after = session.fix("Is(c)", 1)
    assert (before.value("Is(c)") < 0.01, after.value("Is(c)")) == (True, pytest.approx(1))
    assert after.diagnostics == before.diagnostics


def test_typed_constants_are_matched_by_value(tmp_path):
    options = {"runtime.db.intids": True}
    session = session_on(tmp_path, "1: !Is(X) ^2", {}, {"Is/1": "7; 10"}, options)
    session.fix('Is("007")', 0.2)
    assert beliefs(session.fix("Is(7)", 0.4)) == {"7": 0.4, "10": 0}
    assert listed(session) == ['fix Is("7") = 0.4']


def test_a_star_in_quotes_is_a_constant(tmp_path):
    session = session_on(tmp_path, "1: !Is(X) ^2", {}, {"Is/1": "*; a"})
    assert beliefs(session.fix('Is("*")', 1)) == {"*": 1, "a": 0}


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (("fix", "Is(X)", 1), r"No atom holds `\"X\"`.*`\*` stands for any"),
        (("fix", "Iss(a)", 1), "Did you mean `Is`"),
        (("fix", "Is(a, b)", 1), "takes 1 argument, not 2"),
        (("fix", "Is(a", 1), "is no atom"),
        (("fix", "Is(a)", 1.5), "between 0 and 1"),
        (("fix", "Is(a)", float("nan")), "between 0 and 1"),
        (("fix", "Next(b, *)", None), "No target matches"),
        (("prefer", "Seen(a)", None), "is observed"),
        (("add", "Is(a)", None), "already"),
        (("add", "Is(*)", None), "many atoms"),
        (("add", "Seen(b)", None), "needs a value"),
        (("release", "Is(a)", None), "nothing to release"),
        (("remove", "Is(a)", None), "nothing to remove"),
        (("reject", "Is(a)", 0.5), "takes no value"),
    ],
)
def test_a_step_that_makes_no_sense_says_why_and_creates_no_store(tmp_path, step, message):
    session = session_on(tmp_path)
    with pytest.raises(UsageError, match=message):
        session.decide(*step)
    assert not session.store_path.exists()


@pytest.mark.parametrize(
    ("trial", "rules", "observed"),
    [
        ({"weights": {"evidence": 3}}, RULES.replace("1: Seen", "3: Seen"), OBSERVED),
        ({"weights": {2: 1e20}}, RULES.replace("1: !Is", "1e20: !Is"), OBSERVED),
        ({"off": ["spread"]}, RULES[: RULES.index("/// @rule spread")], OBSERVED),
        ({"values": {"Is(b)": 0.1}}, RULES + "Is('b') = 0.1 .", OBSERVED),
        ({"values": {"Seen(a)": 0.5}}, RULES, OBSERVED | {"Seen/1": "a 0.5; c 0.6"}),
        ({"values": {"Next(c, b)": 1}}, RULES, OBSERVED | {"Next/2": "a b; c b"}),
    ],
)
def test_a_trial_gives_what_an_edit_would_and_keeps_nothing(tmp_path, trial, rules, observed):
    session = session_on(tmp_path / "tried")
    result = session.what_if(**trial)
    edited = session_on(tmp_path / "edited", rules, observed).infer()
    assert beliefs(result) == {atom: value for (atom,), value in edited.beliefs("Is").items()}
    assert (beliefs(session.current), session.store_path.exists()) == (FREE, False)


def test_a_constraint_that_is_switched_off_does_not_take_its_weighted_twin_along(tmp_path):
    session = session_on(tmp_path, "Is(+X) <= 0.1 . {X: Seen(X)}\n" + RULES)
    assert beliefs(session.what_if(off=[1])) == FREE
    twins = session_on(tmp_path, "Is(X) >= 0.9 .\n9: Is(X) >= 0.9\n1: !Is(X)\n")
    assert beliefs(twins.what_if(off=[1])) == dict.fromkeys("abc", 0.9)


def test_undecided_atoms_are_never_shown_as_having_moved(tmp_path):
    rules = "Is(+X) = 1 .\n1: Is('c') = 0.2 ^2\n"
    session = session_on(tmp_path, rules)
    before, after = session.infer(), session.fix("Is(c)", 0.8)
    assert before.value("Is(a)") - after.value("Is(a)") == pytest.approx(0.3)
    assert ([move.atom for move in session.moved().moves()], session.moved().undecided) == (['Is("c")'], 2)


@pytest.mark.parametrize(("seed", "size"), [*((seed, 8) for seed in range(6)), (6, 130)])
def test_a_warm_run_agrees_with_a_cold_one(tmp_path, seed, size):
    """The last case has too many ground rules for the exact solver."""
    chance = random.Random(seed)
    things, labels = [f"t{number}" for number in range(size)], ["x", "y", "z"]
    atoms = [(thing, label) for thing in things for label in labels]
    observed = {
        "Hint/2": ";".join(f"{a} {b} {chance.random():.2f}" for a, b in atoms if chance.random() < 0.5 or a == "t0"),
        "Link/2": ";".join(f"{a} {b}" for a in things for b in things if a != b and chance.random() < 0.3),
    }
    targets = {"Has/2": ";".join(map(" ".join, atoms))}

    def write():
        weights = [chance.choice([0.1, 1, 5]) for _ in range(3)]
        rules = (
            "{0}: Hint(A, L) -> Has(A, L) ^2\n{1}: Link(A, B) & Has(A, L) -> Has(B, L) {3}\n"
            "{2}: Link(A, B) & Has(B, L) -> Has(A, L) ^2\nHas(A, +L) = 1 .\n"
        )
        return write_model(tmp_path, rules.format(*weights, "^2" * (seed % 2 == 0)), observed, targets)

    session = Session(path := write())
    session.infer()
    for thing in chance.sample(things, 4):
        atom = f"Has({thing}, {chance.choice(labels)})"
        warm = chance.choice(
            [
                lambda atom=atom: session.fix(atom, round(chance.random(), 2)),
                lambda atom=atom: session.prefer(atom),
                lambda thing=thing: session.add([f"Has(new_{thing}, {label})" for label in labels]),
                lambda: session.fix("Hint(t0, x)", chance.random()),
                lambda: write() and session.infer(),
            ]
        )()
        cold = psl_lsp.infer(path)
        assert (warm.status, cold.status) == ("optimal", "optimal")
        assert warm.objective == pytest.approx(cold.objective, rel=2e-4, abs=1e-7)
        assert cold.compare(warm).moves() == []
        if size < 100:
            np.testing.assert_allclose(warm.run.inference.values, cold.run.inference.values, atol=1e-4)
