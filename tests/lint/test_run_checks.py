"""The data checks that stop a run, and the checks on its result."""

from dataclasses import replace

import pytest

from psl_lsp.api.run import InfeasibleError, run
from psl_lsp.diagnostics import ModelError
from psl_lsp.lint import data_stage
from psl_lsp.lint.data_stage import check_result
from psl_lsp.lint.fixing import apply_fixes
from psl_lsp.model.data import load_facts
from psl_lsp.model.decisions import Decision, Pattern
from psl_lsp.model.loading import load_model
from tests.fixtures import write_files, write_model
from tests.lint.harness import check, findings

CONFLICT = "constraint-conflict"


def errors_of(path, **arguments):
    with pytest.raises(ModelError) as raised:
        run(load_model(path), **arguments)
    return raised.value.diagnostics


def test_missing_targets_are_reported_and_added_all_at_once():
    check(
        """
        1: F(A, B) & T(A) -> T(B)
                             ^^^^ missing-target: `T("d")`, `T("e")` and 1 more. Add them to `T_targets.txt`.
        1: F(A, "c") -> T("c")
                        ^^^^^^ missing-target: needs `T("c")`, which is neither
    """,
        {"F/2": "a b; a c; b c; a d; a e; a f"},
        {"T/1": "a; b"},
        only="missing-target",
        fixed="""
        //- T_targets.txt
        a
        b
        c
        d
        e
        f
    """,
    )


def test_a_slip_in_the_atom_is_suspected_first():
    misspelt, _ = check(
        """
        1: Word(W, L) -> Tag(W, "nuon")
                         ^^^^^^^^^^^^^^ missing-target: Did you mean `"noun"` for `"nuon"`? If not, add it
        1: Word(W, L) -> Tag(L, W)
                         ^^^^^^^^^ missing-target: Are the arguments in the wrong order?
    """,
        {"Word/2": "tree noun"},
        {"Tag/2": "tree noun"},
        only="missing-target",
    )
    assert misspelt.fixes[0].title == 'Change to `"noun"`'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "a\tx\nb c\ty\n"),
        ("a\tx", "a\tx\nb c\ty\n"),
        ("a\tx\t0.5\r\n\r\n", "a\tx\t0.5\r\nb c\ty\t1\r\n"),
        ("a,x\nd,x\n", "a,x\nd,x\nb c,y\n"),
        ("a x\nd x\n", 'a x\nd x\n"b c" y\n'),
    ],
)
def test_added_targets_follow_the_layout_of_the_file(before, after, tmp_path):
    path = write_model(tmp_path, "1: F(A, B) -> T(A, B)", {"F/2": ""}, {"T/2": ""})
    (tmp_path / "F_observations.txt").write_text("a\tx\nb c\ty\n")
    (tmp_path / "T_targets.txt").write_text(before, newline="")
    [found] = errors_of(path)
    assert apply_fixes(found.fixes).texts == {tmp_path / "T_targets.txt": after}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (' [["a"]]\n', ' [["a"], ["010"], ["b"]]\n'),
        (" [\n      [a],\n    ]\n", ' [\n      [a],\n      ["010"],\n      ["b"],\n    ]\n'),
        ("\n    - [a]  # first\n", '\n    - [a]  # first\n    - ["010"]\n    - ["b"]\n'),
        ("\n    - - a\n", '\n    - - a\n    - ["010"]\n    - ["b"]\n'),
    ],
)
def test_targets_are_added_to_an_inline_list(before, after, tmp_path):
    start = '//- model.yaml\nrules: ["1: F(A) -> T(A)"]\npredicates:\n  T/1:\n    targets:'
    end = '  F/1: {observations: [[a], [b], ["010"]]}\n'
    path = write_files(tmp_path, start + before + end)
    [found] = errors_of(path)
    assert apply_fixes(found.fixes).texts == {path: (start + after + end).split("\n", 1)[1]}


def test_no_targets_are_added_to_a_file_with_another_use(tmp_path):
    path = write_files(
        tmp_path,
        """
        //- model.yaml
        rules: ["1: F(A) -> T(A)"]
        predicates: {F/1: {observations: [[b]]}, T/1: {targets: [ids.txt]}, Id/1: {observations: [ids.txt]}}
        //- ids.txt
        a
    """,
    )
    [found] = errors_of(path)
    assert (found.code, found.fixes) == ("missing-target", ())


def test_missing_targets_only_warn_without_pam_throw(tmp_path):
    path = write_model(tmp_path, "1: F(A) -> T(A)", {"F/1": "a; b"}, {"T/1": "a"}, {"pam.throw": False})
    result = run(load_model(path))
    assert result.summary["ground_rules"] == 1
    assert [found.severity for found in result.diagnostics if found.code == "missing-target"] == ["warning"]


def test_a_run_refuses_a_rule_that_does_not_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(data_stage, "available_memory", lambda: 2 * 10**9)
    rows = ";".join(f"p{number} town" for number in range(10_000))
    [found] = errors_of(write_model(tmp_path, "1: In(A, G) & In(B, G) -> Busy(G)", {"In/2": rows}, {"Busy/1": "town"}))
    assert found.code == "too-many-groundings"
    assert "about 100 million groundings" in found.message
    assert "and 2.0 GB is left. Joining `In(B, G)` with `In(A, G)` on `G`" in found.message


def test_a_run_never_leaves_out_a_rule_for_want_of_data(tmp_path):
    path = write_model(tmp_path, "1: F(A) -> T(A)\n1: !T(A)", {"F/1": "a"}, {"T/1": "a"})
    facts = load_facts(load_model(path))
    partial = replace(facts, tables=facts.tables | {"F": replace(facts.tables["F"], complete=False)})
    [found] = errors_of(path, facts=partial)
    assert found.message == "The data of `F` could not be read in full, so this rule cannot be grounded."


def test_a_conflict_is_minimal_and_links_to_rules_and_rows():
    [found] = check(
        """
        A(X) + B(X) = 1 .
        A(X) >= O(X) .
        A(X) >= 0.1 .
        B(Y) >= 0.5 .
        ^^^^^^^^^^^^^ constraint-conflict
    """,
        {"O/1": "c 0.1; a 0.9; b 0.8"},
        {"A/1": "a; b; c", "B/1": "a; b; c"},
        only=CONFLICT,
    )
    assert found.severity == "error"
    assert found.message == (
        '`A("a") + B("a") = 1`, `A("a") >= O("a")` and `B("a") >= 0.5` cannot hold together, given `O("a")` = 0.9. '
        "The same conflict arises in 1 more place."
    )
    places = [(link.location.path.name, link.location.line) for link in found.related]
    assert places == [("model.psl", 0), ("model.psl", 1), ("model.psl", 3), ("O_observations.txt", 1)]


def test_many_copies_of_a_conflict_do_not_hide_another(tmp_path):
    rows = ";".join(f"n{number}" for number in range(200))
    rules = "O(X) -> A(X) .\nA(X) -> P(X) .\nS(+X) = 3 .\nS(X) <= 0.5 ."
    path = write_model(tmp_path, rules, {"O/1": rows, "P/1": "z"}, {"A/1": rows, "S/1": "a; b; c"})
    with pytest.raises(InfeasibleError) as raised:
        run(load_model(path))
    many, other = sorted(raised.value.diagnostics, key=lambda found: found.location)
    assert '`P("n0")` = 0 (unlisted). The same conflict arises in at least' in many.message
    assert other.message == '`S(+X) = 3` and `S("a") <= 0.5` cannot hold together.'


def test_a_decision_in_a_conflict_is_named_as_one(tmp_path):
    path = write_model(tmp_path, "T(X) <= 0.5 .", {}, {"T/1": "a"})
    [found] = errors_of(path, decisions=[Decision("fix", Pattern("T", ("a",)), 0.8)])
    assert found.message == '`T("a") <= 0.5` and your decision `T("a")` = 0.8 cannot hold together.'
    assert found.location.path == path


def test_observations_that_break_a_constraint_only_warn(tmp_path):
    model = ("S(X, +Y) = 1 .", {"S/2": "a x 0.7; a y 0.6"}, {"S/2": "b x"})
    [found] = run(load_model(write_model(tmp_path, *model))).diagnostics
    assert (found.code, found.severity) == (CONFLICT, "warning")
    assert '`S("a", +Y) = 1` fails, given `S("a", "x")` = 0.7 and `S("a", "y")` = 0.6.' in found.message
    assert findings(write_model(tmp_path / "relaxed", *model, {"inference.relax": True})) == []


def test_a_run_reports_targets_that_no_rule_holds(tmp_path):
    result = run(load_model(write_model(tmp_path, '1: O("x") & O(X) -> T(X)', {"O/1": "a"}, {"T/1": "a"})))
    [found] = [found for found in result.diagnostics if found.code == "undecided-target"]
    assert 'No ground rule holds the target `T("a")`' in found.message
    assert check_result(result.inference) == []


def test_undecided_targets_and_inactive_rules(tmp_path):
    rules = "1: Up(X) -> T(X)\n1: Down(X) -> !T(X)\n5: Faint(X) -> T(X)"
    observed = {"Up/1": "a 0.7; b 0.9; c 0.5", "Down/1": "a 0.8; b 0.5; c 0.5", "Faint/1": "a 0.1; c 0.2"}
    result = run(load_model(write_model(tmp_path, rules, observed, {"T/1": "a; b; c"})))
    inactive, undecided = check_result(result.inference)
    assert (inactive.code, inactive.location.line) == ("inactive-rule", 2)
    assert 'The closest of its 2 groundings, `Faint("a") -> T("a")`, holds with 0.1 to spare' in inactive.message
    assert (
        '2 of the 3 targets of `T` undecided. Any value from 0.2 to 0.7 is equally good for `T("a")`'
        in undecided.message
    )
