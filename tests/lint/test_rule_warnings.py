"""What the rules alone show to be useless or unintended."""

import pytest

from tests.lint.harness import check

LIKES = {"Likes/2": "ann bob"}
KNOWS = {"Knows/2": "ann bob; bob ann"}


def test_zero_weights_are_reported_once_if_all_are_zero():
    check("1: !T(X)\n0.0: !U(X)\n^^^ zero-weight: no effect\n")
    check("0: !T(X)\n^ zero-weight: All 2 weights are 0\n0: !U(X)\n", only="zero-weight")


def test_duplicates_differ_only_in_weight_spelling_and_order():
    check(
        """
        1: A(X) & B(X) -> T(X)
        2: t(X) | ~B(X) || !A(X)
        ^^^^^^^^^^^^^^^^^^^^^^^^ duplicate-rule: repeats the one on line 1. It is skipped, and its weight is not added.
        1: A(X) & B(X) -> T(X) ^2
        A(X) & B(X) -> T(X) .
        1: S(X, +Y) <= 0.5 {Y: A(Y) & B(Y)}
        1: 1 * S(X, +Y) <= 1 / 2 {Y: B(Y) & A(Y)}  // kept
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ duplicate-rule
        """
    )
    check("1: !T(X)\n  2: !T(X)\n  ^^^^^^^^ duplicate-rule\n1: !U(X)\n", fixed="1: !T(X)\n1: !U(X)\n")
    [described] = check("1: !T(X)\n/// Again.\n2: !T(X)\n^^^^^^^^ duplicate-rule\n")
    assert not described.fixes


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("m.json", '{"rules": ["1: !T(X)", "2: !T(X)"],', '{"rules": ["1: !T(X)"],'),
        (
            "m.json",
            '{"rules": [\n "1: !T(X)",\n "2: !T(X)",\n "1: !U(X)"],',
            '{"rules": [\n "1: !T(X)",\n "1: !U(X)"],',
        ),
        ("m.yaml", "rules:\n- '1: !T(X)'\n- '2: !T(X)'", "rules:\n- '1: !T(X)'"),
        ("m.yaml", "rules:\n- '1: !T(X)'\n- >\n  2: !T(X)", "rules:\n- '1: !T(X)'"),
    ],
)
def test_a_duplicate_leaves_a_config_with_its_list_item(name, before, after):
    predicates = '"predicates": {"T/1": {}, "U/1": {}}' + "}" * name.endswith("json")
    lines = before.split("\n")
    [at] = [number for number, line in enumerate(lines) if "2:" in line]
    lines.insert(at + 1, " " * lines[at].index("2:") + "^^^^^^^^ duplicate-rule")
    fixture = "\n".join([f"//- {name}", *lines, predicates, ""])
    check(fixture, only="duplicate-rule", fixed=f"//- {name}\n{after}\n{predicates}\n")


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("F(A, B) & S(A) -> S(B)", "F(B, A) & S(B) -> S(A)", "with `A` and `B` swapped"),
        ("J(U, G) & J(V, G) & I(V) -> I(U)", "J(U, G) & J(V, G) & !I(V) -> !I(U)", "`U` and `V` swapped"),
        ("!T(X)", "!T(Y)", "with `Y` for `X`. Both count"),
        ("O(X) & P(X) -> T(X)", "O(X) + P(X) - 1 <= T(X)", "wherever all their atoms are listed"),
        ("T(X) + U(X) <= 1", "U(X) + T(X) <= 1", "line 1. Both count"),
        ("T(X) = U(X)", "3 U(X) = 3 T(X)", ""),
        ("R(X, Y) & (X != Y) -> T(X)", "R(X, Y) -> T(X) | (Y == X)", ""),
        ("S(X, +Y) / |Y| = T(X) {Y: O(Y)}", "S(A, +B) / |B| = T(A) {B: O(B)}", ""),
    ],
)
def test_equivalent_rules(first, second, words):
    check(f"1: {first}\n2: {second}\n{'^' * (len(second) + 3)} equivalent-rule: {words}\n")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("F(A, B) & S(A) -> S(B)", "F(A, B) & S(B) -> S(A)"),
        ("!S(X, Y)", "!S(X, X)"),
        ("!T(X)", "!T(Y) ^2"),
        ("!S(X, 'a')", "!S(X, 'b')"),
        ("T(X) <= U(X)", "T(X) = U(X)"),
        ("R(X, Y) & (X % Y) -> T(X)", "R(X, Y) & (Y % X) -> T(X)"),
        ("S(X, +Y) <= 1", "S(X, Y) <= 1"),
        ("S(X, +Y) <= 1 {Y: O(Y)}", "S(X, +Y) <= 1 {Y: O(X)}"),
        ("S(X, +Y) / |Y| <= T(+Z)", "S(X, +Y) / |Z| <= T(+Z)"),
    ],
)
def test_different_rules(first, second):
    check(f"1: {first}\n2: {second}\n", only=["equivalent-rule", "duplicate-rule"])


def test_tautologies():
    check(
        """
        1: A(X) & T(X) -> T(X)
           ^^^^^^^^^^^^^^^^^^^ tautology: because `T(X)` is on both sides
        A(X) + T(X) <= 2 .
        ^^^^^^^^^^^^^^^^ tautology: atoms lie between 0 and 1
        S(X, +Y) >= 0 .
        ^^^^^^^^^^^^^ tautology
        1: S(X, Y) & (X != X) -> T(Y)
                      ^^^^^^ tautology: `X != X` is always false, so this rule never applies.
        1: S(X, Y) -> S(Y, X)
        1: T(X) = 1
        S(X, +Y) <= 100 .
        1: S(X, +Y) / |Y| <= 0.5
        """
    )


def test_impossible_constraints():
    check(
        """
        A(X) >= 2 .
        ^^^^^^^^^ impossible-constraint: its left side is too small by at least 1.
        B(X) + C(X) = 2.5 .
        ^^^^^^^^^^^^^^^^^ impossible-constraint: too small by at least 0.5.
        S(X, +Y) + 1.25 <= D(X) .
        ^^^^^^^^^^^^^^^^^^^^^^^ impossible-constraint: too large by at least 0.25.
        R(X, +Y) = 100 .
        1: E(X) >= 1
        0.1 * F(X) + 0.7 * G(X) >= 0.8 .
        """,
        only="impossible-constraint",
    )


def test_misspelt_variables():
    check(
        """
        1: Likes(Reader, Book) & Sequel(book, Next) -> Likes(Reader, Next)
                                        ^^^^ misspelt-variable: Did you mean `Book`?
        """,
        fixed="1: Likes(Reader, Book) & Sequel(Book, Next) -> Likes(Reader, Next)\n",
    )
    check("1: Old(Preson) & Wise(Person) -> Sage(Person)\n       ^^^^^^ misspelt-variable\n")


@pytest.mark.parametrize(("one", "other"), [("User1", "User2"), ("UserA", "UserB"), ("Item", "Item2"), ("Src", "Dst")])
def test_variables_that_differ_on_purpose(one, other):
    check(f"1: R({one}, X) & R({other}, X) -> T({one})\n")


def test_cross_products():
    check(
        """
        1: Likes(R, Book) & Sequel(First, Next) -> Likes(R, Next)
                            ^^^^^^^^^^^^^^^^^^^ cross-product: `Book` and `First` occur only once.
        1: A(X) & B(Y) & C(Y) -> T(X)
                  ^^^^ cross-product: No variable joins `B(Y)` with `A(X)`
        1: T(X) <= U(Y)
                   ^^^^ cross-product
        1: Reader(R) & Book(B) -> Likes(R, B)
        1: A(X) & B(Y) & (X == Y) -> T(X)
        1: A(X) & Prior('0') -> T(X)
        1: T(+Y) / |Y| <= U(X)
        """
    )


def test_a_rule_needs_an_open_predicate_in_some_split():
    check(
        """
        1: A(X) -> B(X)
           ^^^^^^^^^^^^ rule-without-target: `A` and `B` are closed.
        1: A(X) -> Learned(X)
        1: A(X) -> Neural(X)
        //- model.json
        {"predicates": {"A/1": {}, "B/1": {}, "Learned/1": {"targets": {"learn": [["a"]]}},
          "Neural/1": {"type": "DeepPredicate"}}}
        """,
        only="rule-without-target",
    )


def test_unused_predicates():
    config = "//- model.data\npredicates:\n  T/1: open\n  Spare/1: closed\n"
    check(
        f"1: !T(X)\n{config}  ^^^^^ unused-predicate: No rule in `model.psl` uses `Spare`.\n", only="unused-predicate"
    )
    check(f"1: !T(X)\n1: Spare(X) ->\n{config}", only="unused-predicate")
    check(f"//- variant.psl\n1: !T(X)\n//- model.psl\n1: Spare(X) -> T(X)\n{config}", only="unused-predicate")


def test_one_sided_targets():
    check(
        """
        1: Likes(A, B) -> Knows(A, B)
                          ^^^^^ one-sided-target: No rule can lower `Knows`
        """,
        LIKES,
        KNOWS,
        only="one-sided-target",
        fixed="1: Likes(A, B) -> Knows(A, B)\n0.1: !Knows(A, B) ^2\n",
    )
    raising = "Knows(A, +B) <= 1 .\n^^^^^ one-sided-target: No rule can raise `Knows`\n"
    check(raising, {}, KNOWS, only="one-sided-target")


@pytest.mark.parametrize("other", ["1: !Knows(A, B)", "Knows(A, +B) = 1 .", "1: !Knows(A, B", "1: !Knwos(A, B)"])
def test_a_target_that_some_rule_may_lower(other):
    check(f"1: Likes(A, B) -> Knows(A, B)\n{other}\n", LIKES, KNOWS, only="one-sided-target")


def test_scaled_guard():
    check(
        """
        1: S(X, Y) + 2 * (X != Y) <= 0.5
                     ^^^^^^^^^^^^ scaled-guard: its coefficient is ignored
        """,
        fixed="1: S(X, Y) + (X != Y) <= 0.5\n",
    )


def test_a_constraint_on_observations_alone_is_a_hint():
    [found] = check(
        "A(X) <= 1 - B(X) .\n^^^^^^^^^^^^^^^^ rule-without-target: only tests",
        {"A/1": "a 0", "B/1": "a"},
        only="rule-without-target",
    )
    assert found.severity == "hint"


def test_equivalent_rules_that_differ_only_in_constants_are_one_finding():
    [found] = check(
        """
        1: Is(A, 'x') & Near(A, B) -> !Is(B, 'x')
        1: Is(A, 'y') & Near(A, B) -> !Is(B, 'y')
        2: Is(A, 'x') & Near(B, A) -> !Is(B, 'x')
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ equivalent-rule: The same goes for 1 more rule like it
        3: Is(A, 'y') & Near(B, A) -> !Is(B, 'y')
        """
    )
    assert [note.location.line for note in found.related] == [0, 3]


def test_an_open_predicate_without_targets_is_not_one_sided():
    check(
        """
        1: Near(A) -> Frost(A)
        1: !Frost(A)
        //- model.yaml
        predicates:
          Near/1: {force-open: true, observations: [[hill]]}
          Frost/1: {targets: [[hill]]}
        """
    )


def test_a_weighted_rule_that_can_never_hold_is_a_hint():
    [found] = check(
        """
        1: Good(A) >= 50
           ^^^^^^^^^^^^^ impossible-constraint: This rule can never hold
        1: Good(A) >= 1
        """,
        only="impossible-constraint",
    )
    assert found.severity == "hint"
