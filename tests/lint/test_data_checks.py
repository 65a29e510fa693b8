"""The checks that read the data, apart from those that stop a run."""

import random
from itertools import product

import pytest

from psl_lsp.lint.data_stage import ground_sound_rules
from psl_lsp.lint.precedence import without_repeats
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from tests.fixtures import write_model
from tests.lint.harness import check, findings
from tests.lint.random_constraints import ARITIES, random_constraint

ROLES = {"Role/2": "ann manager; bob clerk"}
PEOPLE = {"T/1": "ann; bob"}
EMPTY = ["no-groundings", "unknown-constant", "disjoint-columns"]


def codes(folder, *model):
    return [found.code for found in without_repeats(findings(write_model(folder, *model)))]


def test_no_groundings_names_the_atom_join_or_comparison():
    check(
        """
        1: F(A, A) -> T(A)
           ^^^^^^^ no-groundings: no row of `F` matches `F(A, A)`
        1: Zero(A) -> T(A)
           ^^^^^^^ no-groundings: every listed `Zero(A)` is observed at 0
        1: F(A, B) & F(B, A) -> T(A)
                     ^^^^^^^ no-groundings: no listed `F(B, A)` agrees on `B` and `A` with any match of `F(A, B)`.
        1: Last(A) & Half(A) -> T(A)
                     ^^^^^^^ no-groundings: apart from atoms that are observed at 0
        1: F(A, B) & (A != B) & (B % A) -> T(A)
                                 ^^^^^ no-groundings: `B % A` is false for every match of `F(A, B)` that passes
        1: F(A, B) -> T(A) | (A != B)
                              ^^^^^^ no-groundings: `A != B` is true for every match
    """,
        {"F/2": "a b; b c", "Zero/1": "a 0", "Last/1": "c", "Half/1": "a 1; b 1; c 0"},
        {"T/1": "a; b; c"},
        only=EMPTY,
    )


def test_no_groundings_names_why_they_are_dropped():
    check(
        """
        1: O(A) -> T(A)
        ^^^^^^^^^^^^^^^ no-groundings: in its only match, all atoms are observed, as in `O("a") -> T("a")`
        1: U(A) -> O(A)
        ^^^^^^^^^^^^^^^ no-groundings: the beliefs are, as in `U("a") -> O("a")`, where `O("a")` is observed at 1
        1: U(+A) = 1 {A: !O(A)}
        ^^^^^^^^^^^^^^^^^^^^^^^ no-groundings: the filter leaves no summand
    """,
        {"O/1": "a", "T/1": "a 0.5"},
        {"T/1": "b", "U/1": "a"},
        only=EMPTY,
    )


def test_no_groundings_in_a_join_that_is_only_sampled():
    rows = ";".join(f"n{number:03}" for number in range(300))
    check(
        """
        1: O(A) & O(B) & (A % B) & (B % A) -> T(A)
                                    ^^^^^ no-groundings
        1: O(A) & O(B) & (A == "n007") & (A == B) -> T(A)
    """,
        {"O/1": rows},
        {"T/1": rows},
        only=EMPTY,
    )


def test_an_empty_predicate_is_one_finding():
    [found] = check(
        """
        1: E(A) -> T(A)
           ^^^^ no-groundings: This rule and 1 other have no groundings: `E` has no rows
        1: E("x") & T(A) -> !T(A)
        1: T(A) -> E(A)
    """,
        {"E/1": ""},
        PEOPLE,
        only=EMPTY,
    )
    assert [(link.location.path.name, link.location.line) for link in found.related][1:] == [("model.psl", 1)]


def test_unknown_constant():
    check(
        """
        1: Role(P, "Manager") -> T(P)
                   ^^^^^^^^^ unknown-constant: so this rule has no groundings. Did you mean `"manager"`?
        1: Role("clerk", P) -> T(P)
                ^^^^^^^ unknown-constant: It does occur in argument 2.
        1: T(P) -> Role(P, "boss")
                           ^^^^^^ unknown-constant: this atom is always 0. The data has `"clerk"`, `"manager"` there.
        1: Role(P, R) & (R != "x") & (R % "y") -> T(P)
                              ^^^ unknown-constant: this comparison is always true
        1: Role(P, "clerk") -> T(P)
    """,
        ROLES,
        PEOPLE,
        only=EMPTY,
    )


def test_another_number_is_no_misspelling():
    [found] = check(
        """
        1: T("user3") = 1
             ^^^^^^^ unknown-constant
    """,
        {},
        {"T/1": "user1; user2"},
        only=EMPTY,
    )
    assert not found.fixes


def test_disjoint_columns():
    check(
        """
        1: Role(R, P) & T(P) -> !T(P)
                          ^ disjoint-columns: so this rule has no groundings. Did you mean argument 1 of `Role`?
        1: Role(P, R) & T(P) -> Role(R, P)
                                        ^ disjoint-columns: so this atom is always 0
        1: T(+P) <= 1 {P: Job(P)}
                              ^ disjoint-columns
        1: Role(P, R) & Job(R) -> T(P)
    """,
        ROLES | {"Job/1": "clerk"},
        PEOPLE,
        only="disjoint-columns",
    )


def test_ungrounded_sum():
    check(
        """
        Inherited(W, +P) + Loan(W, +D) + Unknown(W) = 1 .
                           ^^^^^^^^^^^ ungrounded-sum: 1 other case, because no atom matches `Loan("hand", +D)`
                                         ^^^^^^^^^^ ungrounded-sum: `W = "toe"`, because `Unknown("toe")` is not listed
        Inherited(W, +P) = 1 . {P: Old(P)}
                               ^^^^^^^^^^^ ungrounded-sum: `W = "hand"` and 1 other case, because the filter leaves
    """,
        {"Old/1": "y"},
        {"Inherited/2": "hand x; sky y; toe z", "Loan/2": "sky n", "Unknown/1": "hand; sky"},
        only="ungrounded-sum",
    )


@pytest.mark.parametrize(
    "rule",
    [
        "1: S(X, +Y) + U(X) = 1",
        "S(X, +Y) + U(X) <= 1 .",
        'S(X, +Y) + U(X) + (X == "a") = 1 .',
        "S(X, +Y) + 0 * Picked(X) = 1 .",
        "S(X, +Y) = 1 . {Y: Picked(X)}",
        'S(X, +Y) <= 1 . {Y: Y == "x"}',
    ],
)
def test_sums_that_lose_nothing(rule):
    check(rule, {"Picked/1": "a"}, {"S/2": "a x; b y", "U/1": "a; c"}, only="ungrounded-sum")


def test_a_mean_over_a_closed_predicate():
    scores = {"Score/2": "ann x 0.5; ann y 1; bob x 1", "Fair/1": "x"}
    check(
        """
        1: Score(P, +J) / |J| = T(P)
                          ^^^ linqs-differs: is 1, the number of listed `Score("bob", +J)`. LINQS makes it 2
        1: Score(P, +J) / |J| <= T(P) {J: Score(P, J)}
        1: Score(P, +J) / |J| >= T(P) {J: Fair(J)}
        1: Score(P, +J) = T(P)
        1: Score(+P, +J) / |J| = T("ann")
                           ^^^ linqs-differs: `|J|` is 3, the number of listed `Score(+P, +J)`. LINQS makes it 4
    """,
        scores,
        PEOPLE,
        only="linqs-differs",
    )


def test_groundings_that_linqs_discards():
    check(
        """
        1: S(X, Y) = S(X, +Z) / |Z|
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^ linqs-differs: 2 groundings of this rule, such as `S("b", "a") = S("b", +Z) / |Z|`
        S(X, Y) = S(X, +Z) / |Z| .
        1: S(X, Y) = S(Y, X)
        1: S(X, Y) + S(Y, Z) - S(X, Z) <= 1
        2 S(X, +Y) <= 1 .
        ^^^^^^^^^^^^^^^^^ linqs-differs: LINQS discards `2 S("a", +Y) <= 1`
    """,
        {},
        {"S/2": "a b; b a; b b"},
        only="linqs-differs",
    )


def test_targets_that_no_rule_holds():
    [found] = check(
        """
        1: O(X) -> T(X)
                   ^^^^ undecided-target: No ground rule holds 2 of the 3 targets of `T`: `T("b")` and `T("c")`
    """,
        {"O/1": "a"},
        {"T/1": "a; b; c"},
        only="undecided-target",
    )
    assert [link.location.line for link in found.related] == [1, 2]


def test_too_many_groundings_names_the_join(tmp_path):
    rows = ";".join(f"p{number} town" for number in range(10_000))
    check(
        """
        1: In(A, G) & In(B, G) & In(C, G) -> Busy(G)
                      ^^^^^^^^ too-many-groundings: 1 trillion groundings, and `max-groundings` is 10,000,000. Joining
        1: In(A, G) & In(B, H) -> Busy(G)
                      ^^^^^^^^ too-many-groundings: `In(B, H)` shares no variable with `In(A, G)`
        1: In(A, G) + In(+B, G) <= Busy(G)
                      ^^^^^^^^^ too-many-groundings: Each grounding adds up about 10,000 atoms
        1: In(A, G) -> Busy(G)
    """,
        {"In/2": rows + ";q town"},
        {"Busy/1": "town"},
        only="too-many-groundings",
    )


@pytest.mark.parametrize(
    ("rules", "targets", "code"),
    [
        ('1: Role(P, "manger") -> T(P)', PEOPLE, "unknown-constant"),
        ('1: Role(P, R) & (R == "x") -> T(P)', PEOPLE, "unknown-constant"),
        ("1: Role(R, P) & T(P) -> Role(P, R)", PEOPLE, "disjoint-columns"),
        ("1: Role(P, R) -> T(P)", {"T/1": "cy"}, "missing-target"),
        ("1: Role(P, R) & T(P) -> T(P)", PEOPLE, "tautology"),
        ("Role(P, +R) + T(P) = 1 .", {"T/1": "ann; bob; cy"}, "ungrounded-sum"),
        ("T(P) >= 0.8 .\nT(P) <= 0.1 .\n1: Role(P, R) -> T(P)", PEOPLE, "constraint-conflict"),
    ],
)
def test_one_cause_gives_one_finding(rules, targets, code, tmp_path):
    assert [found for found in codes(tmp_path, rules, ROLES, targets) if found != "one-sided-target"] == [code]


def test_a_missing_file_silences_what_depends_on_it(tmp_path):
    path = write_model(tmp_path, '1: Role(P, "x") -> T(P)\n1: Role(P, R) -> !T(R)', ROLES, PEOPLE)
    (tmp_path / "Role_observations.txt").unlink()
    assert [found.code for found in findings(path)] == ["missing-file"]


def test_a_rule_is_reported_as_empty_just_if_it_is(tmp_path):
    rng = random.Random(3)
    empty = 0
    for number in range(60):
        rules = [random_constraint(rng) for _ in range(4)]
        text = "\n".join(rng.choice([rule, "1: " + rule.replace(" .", "")]) for rule in rules)
        path = write_model(tmp_path / str(number), text, *random_data(rng))
        found = without_repeats(findings(path))
        model = load_model(path)
        for rule in ground_sound_rules(check_text(model)[0], load_facts(model)).grounding.rules:
            line = (path, rule.statement.location.line)
            own = [finding for finding in found if finding.location[:2] == line]
            if rule.row_count:
                assert not any("no groundings" in finding.message for finding in own), text
            else:
                assert own or any(link.location[:2] == line for finding in found for link in finding.related), text
                empty += 1
    assert empty > 40


def random_data(rng):
    observed, targets = {}, {}
    for name, arity in (ARITIES | {"F": 1}).items():
        density = rng.choice([0, 0.2, 0.5, 0.9, 1])
        rows = [" ".join(row) for row in product("abcd", repeat=arity) if rng.random() < density]
        unknown = [row for row in rows if name not in "OF" and rng.random() < 0.7]
        observed[f"{name}/{arity}"] = ";".join(f"{row} {rng.choice([0, 0.4, 1])}" for row in rows if row not in unknown)
        if name not in "OF":
            targets[f"{name}/{arity}"] = ";".join(unknown)
    return observed, targets


@pytest.mark.parametrize("spelling", ["Zoé", "zoé,", "'zoé'"])
def test_a_missing_target_names_its_lookalike(spelling):
    rule = "1: O(X) -> T(X)\n           ^^^^ missing-target: is listed, but letter case and every character count"
    [found] = check(rule, {"O/1": "ann; zoé"}, {"T/1": f"ann; {spelling}"}, only="missing-target")
    assert (found.related[-1].location.path.name, found.related[-1].location.line) == ("T_targets.txt", 1)


def test_a_variable_that_is_named_like_a_constant():
    check(
        """
        1: Role(P, manager) & Role(Q, manager) -> T(P)
                   ^^^^^^^ unquoted-constant: Did you mean the constant `'manager'`?
        1: Role(P, job) & Grade(P, A) -> T(P)
        1: Role(P, +clerk) <= T(P) {clerk: Role(P, clerk)}
        """,
        {**ROLES, "Grade/2": "ann A"},
        PEOPLE,
        only="unquoted-constant",
    )


def test_among_many_constants_only_a_variable_in_lower_case_is_suspect():
    words = "ann Word; ann tree; " + "; ".join(f"bob w{number}" for number in range(100))
    fixture = """
        1: Says(P, Word) -> T(P)
        1: Says(P, tree) -> T(P)
                   ^^^^ unquoted-constant
    """
    check(fixture, {"Says/2": words}, PEOPLE, only="unquoted-constant")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("ann; bob", "Ann; bob", ["lookalike-constants"]),
        ("ann; bob", "Ann; Bob", ["lookalike-constants"]),
        ("7; 80", "7.0; 80", ["lookalike-constants"]),
        ("7; 80", "007; 80", ["lookalike-constants"]),
        ("7; 80", "70; 80", []),
        ("s; S; t", "S; T; t", []),
        ("pʰ; t", "ph; t", []),
    ],
)
def test_lookalike_constants_are_reported_once(tmp_path, first, second, expected):
    rules = "1: Cold(A) & !Warm(A) -> T(A)\n1: T(A) -> Warm(A)\n1: !T(A)\n"
    found = codes(tmp_path, rules, {"Cold/1": first, "Warm/1": second}, {"T/1": first})
    assert [code for code in found if code != "disjoint-columns"] == expected


def test_a_missing_target_names_the_likely_slip():
    check(
        """
        1: Same(A, B) & Same(B, C) -> Same(A, C)
                                      ^^^^^^^^^^ missing-target: Does the body lack the guard `(A != C)`?
        1: Id(A) -> Same(A, 'xy')
                    ^^^^^^^^^^^^^ missing-target: Is `"xy"` a slip? The data has `"1"`, `"2"` there.
        1: Float(A) -> Same(A, '2')
                       ^^^^^^^^^^^^ missing-target: `Same("1", "2")` is listed, but
        """,
        {"Id/1": "1", "Float/1": "1.0"},
        {"Same/2": "1 2; 2 1"},
        only="missing-target",
    )


def test_no_other_argument_is_suggested_where_it_is_the_same_column():
    [found] = check(
        """
        1: F(A, B) & F(B, A) -> T(A)
                          ^ disjoint-columns
        """,
        {"F/2": "ann bob"},
        PEOPLE,
        only="disjoint-columns",
    )
    assert "Did you mean" not in found.message


def test_an_atom_that_excludes_itself():
    check(
        """
        Is(X, A) + Is(X, B) <= 1 .
                   ^^^^^^^^ self-exclusion: as in `Is("x", "a") + Is("x", "a") <= 1`. Add the guard `(A != B)`.
        1: Is(X, A) & Kind(A) & Kind(B) -> !Is(X, B)
                                            ^^^^^^^^ self-exclusion
        1: Is(X, A) & (A % B) -> !Is(X, B)
        1: Is(X, A) & Clash(A, B) -> !Is(X, B)
        1: Is(X, A) & Kind(A) & Other(B) -> !Is(X, B)
        1: Is(X, A) & Kind(B) -> Is(X, B)
        1: Is(X, A) & Kind(B) & Kind(C) -> !Other(C)
        """,
        {"Kind/1": "a", "Other/1": "b", "Clash/2": "a a; a b"},
        {"Is/2": "x a; x b"},
        only="self-exclusion",
    )
