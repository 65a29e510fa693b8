"""The errors that keep a rule from being grounded."""

import pytest

from tests.lint.harness import check

PEOPLE = {"Likes/2": "ann bob", "Person/1": "ann; bob"}
KNOWS = {"Knows/2": "ann bob; bob ann"}


def test_unknown_predicate_suggests_the_nearest_name():
    check(
        """
        1: likes(A, B) -> Knwos(A, B)
                          ^^^^^ unknown-predicate: `Knwos` is not declared in `config.json`. Did you mean `Knows`?
        """,
        PEOPLE,
        KNOWS,
        only="unknown-predicate",
        fixed="1: likes(A, B) -> Knows(A, B)\n",
    )


def test_unknown_predicate_can_be_declared():
    check(
        """
        1: Met(A, B) & Met(B, A) -> Knows(A, B)
           ^^^ unknown-predicate
                       ^^^ unknown-predicate
        //- model.data
        predicates:
          Knows/2: open
        """,
        only="unknown-predicate",
        fixed="""
        //- model.data
        predicates:
          Knows/2: open
          Met/2: closed
        """,
    )


@pytest.mark.parametrize("config", ["", "//- model.data\npredicates:\n  Knows/2: open\n  Met/2: [\n"])
def test_unknown_predicate_needs_a_complete_config(config):
    check(f"1: Met(A, B) -> Knows(A, B)\n{config}", only="unknown-predicate")


def test_arity_is_set_by_the_config_or_the_first_use():
    fixture = """
        1: !Knows(A)
            ^^^^^^^^ arity-mismatch: `Knows` takes 2 arguments, but has 1 here.
        """
    check(fixture, PEOPLE, KNOWS, only="arity-mismatch")
    check("1: !Knows(A)\n")
    check("\n        1: !Knows(A, B)" + fixture)


def test_unbound_variable_says_why_its_atoms_do_not_bind():
    check(
        """
        1: !P(A, B) & Q(A, C) -> R(B, C)
                 ^ unbound-variable: `B` is unbound: `P(A, B)` is negated in the body and `R(B, C)` is in the head.
        1: Q(A, C) & (A != D) -> R(A, C)
                           ^ unbound-variable: it is only compared
        1: S(A) | T(A)
             ^ unbound-variable: `S(A)` is a head, and the rule has no body
        Q(A, +B) + (A != C) <= 1 . {B: P(B, D)}
                         ^ unbound-variable: it is only compared
                                            ^ unbound-variable: `P(B, D)` is in a filter
        """
    )


def test_negated_heads_and_double_negations_bind():
    check("1: !T(X)\n1: !O(X) -> !T(X)\n1: U(X) <- !!O(X)\n")


def test_unbound_variable_is_bound_by_a_new_existential_predicate():
    check(
        """
        1: !Voiced(S) & Stop(T) -> Sounds(S, T)
                   ^ unbound-variable: Add one like `ExistsVoiced(S)`.
        //- model.data
        predicates:
          Voiced/1: closed
          Stop/1: closed
          Sounds/2: open
        """,
        only="unbound-variable",
        fixed="""
        1: !Voiced(S) & Stop(T) & ExistsVoiced(S) -> Sounds(S, T)
        //- model.data
        predicates:
          Voiced/1: closed
          Stop/1: closed
          Sounds/2: open
          ExistsVoiced/1: closed
        """,
    )


def test_unbound_variable_is_bound_as_other_rules_bind_it():
    check(
        """
        1: Person(X) & Likes(Y, Z) -> Knows(Y, X)
        1: Person(A) & !Likes(A, B) -> Knows(A, B)
                                 ^ unbound-variable: Add one like `Person(B)` or `ExistsLikes(A, B)`.
        """,
        PEOPLE,
        KNOWS,
        only="unbound-variable",
        fix="Person(B)",
        fixed="1: Person(X) & Likes(Y, Z) -> Knows(Y, X)\n1: Person(A) & !Likes(A, B) & Person(B) -> Knows(A, B)\n",
    )


def test_unbound_variable_may_be_a_typo():
    check(
        """
        1: Reads(Person, Book) -> Owns(Persn, Book)
                                       ^^^^^ unbound-variable: Did you mean `Person`?
        """,
        fixed="1: Reads(Person, Book) -> Owns(Person, Book)\n",
    )


def test_arithmetic_is_offered_only_where_it_covers_the_same_atoms():
    check("1: T(X) ^2\n     ^ unbound-variable\n", fixed="1: T(X) >= 1 ^2\n")
    targets = {"T/1": "a", "U/1": "a"}
    check("T(X) | U(X).\n  ^ unbound-variable\n", {}, targets, only="unbound-variable", fixed="T(X) + U(X) >= 1 .\n")
    [found] = check("1: !O(X) -> T(X)\n      ^ unbound-variable\n", {"O/1": "a"}, targets, only="unbound-variable")
    assert not any("arithmetic" in fix.title for fix in found.fixes)


def test_rules_are_split_into_clauses():
    check(
        """
        2: A(X) & (B(X) | !C(X)) -> D(X) & E(X) ^2  // why
                        ^ disjunction-in-body
                                         ^ conjunction-in-head
        """,
        fixed="""
        2: A(X) & B(X) -> D(X) ^2  // why
        2: A(X) & !C(X) -> D(X) ^2
        2: A(X) & B(X) -> E(X) ^2
        2: A(X) & !C(X) -> E(X) ^2
        """,
    )
    check(
        "C(X) <- A(X) || B(X) .\r\n             ^^ disjunction-in-body\n", fixed="C(X) <- A(X) .\r\nC(X) <- B(X) .\r\n"
    )


def test_a_split_never_loses_a_comment_or_explodes():
    [commented] = check("1: A(X) /* | */ | B(X) -> C(X)\n                ^ disjunction-in-body\n")
    body = " & ".join(f"(A{number}(X) | B(X))" for number in range(40))
    [large] = check(f"1: {body} -> C(X)\n          ^ disjunction-in-body\n")
    assert commented.fixes == large.fixes == ()


def test_a_bare_conjunction_lacks_its_head():
    check("1: A(X) & B(X)\n        ^ conjunction-in-head: Add `->`\n")
    check("1: !A(X) & !B(X)\n         ^ conjunction-in-head\n", fixed="1: !A(X)\n1: !B(X)\n")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("m.json", '{"rules": ["1: A(X) -> B(X) & C(X)"],', '{"rules": ["1: A(X) -> B(X)", "1: A(X) -> C(X)"],'),
        (
            "m.json",
            '{"rules": [\n "1: D(X, \\"a\\") -> B(X) & C(X)"\n],',
            '{"rules": [\n "1: D(X, \\"a\\") -> B(X)",\n "1: D(X, \\"a\\") -> C(X)"\n],',
        ),
        ("m.yaml", "rules:\n- '1: A(X) -> B(X) & C(X)'", "rules:\n- '1: A(X) -> B(X)'\n- '1: A(X) -> C(X)'"),
        ("m.yaml", "rules:\n  - A(X) -> B(X) & C(X) .", "rules:\n  - A(X) -> B(X) .\n  - A(X) -> C(X) ."),
        (
            "m.yaml",
            "rules:\n  - |\n    1: A(X) -> B(X) & C(X)",
            "rules:\n  - |\n    1: A(X) -> B(X)\n  - |\n    1: A(X) -> C(X)",
        ),
    ],
)
def test_a_split_in_a_config_makes_list_items(name, before, after):
    predicates = '"predicates": {"A/1": {}, "B/1": {}, "C/1": {}, "D/2": {}}' + "}" * name.endswith("json")
    lines = before.split("\n")
    [at] = [number for number, line in enumerate(lines) if "&" in line]
    lines.insert(at + 1, " " * lines[at].index("&") + "^ conjunction-in-head")
    fixture = "\n".join([f"//- {name}", *lines, predicates, ""])
    check(fixture, only="conjunction-in-head", fixed=f"//- {name}\n{after}\n{predicates}\n")


def test_a_rule_has_a_weight_or_a_dot():
    check(
        """
        S(X, +Y) <= 1 {Y: O(Y)}
        ^^^^^^^^^^^^^^^^^^^^^^^ missing-weight
        """,
        fix="constraint",
        fixed="S(X, +Y) <= 1 . {Y: O(Y)}\n",
    )
    check("!T(X) ^2\n^^^^^^^^ missing-weight: exponent\n", fixed="1.0: !T(X) ^2\n")
    check("2: !T(X) ^2 .\n            ^ weighted-constraint\n", fixed="2: !T(X) ^2\n")
    check("2: !T(X) ^2 .\n            ^ weighted-constraint\n", fix="weight", fixed="!T(X) .\n")
    check("!T(X) ^2 .\n      ^^ squared-constraint\n", fixed="!T(X) .\n")


def test_numbers_are_quoted_like_their_neighbours():
    check("1: !R(X, -1.5)\n         ^^^^ unquoted-constant\n", fixed="1: !R(X, '-1.5')\n")
    check('1: R(X, "a") & X != 7 -> T(X)\n                    ^ unquoted-constant: Write `"7"`\n')


def test_quotes_are_escaped_in_a_config():
    config = "//- m.yaml\npredicates: {{R/2: {{}}}}\nrules:\n- '1: !R(X, {})'\n"
    check(
        config.format(3) + "            ^ unquoted-constant\n", only="unquoted-constant", fixed=config.format("''3''")
    )


def test_negative_weight():
    check("-2: A(X) -> B(X)\n^^ negative-weight\n", fixed="2: A(X) -> !B(X)\n")
    check("- 1: A(X) <= 0.5\n^^^ negative-weight\n")


@pytest.mark.parametrize(
    ("rule", "arithmetic"),
    [
        ("T('a')", "T('a') >= 1"),
        ("!T('a')", "T('a') <= 0"),
        ("A('a') & B('a') -> T('a') | U('b')", "A('a') + B('a') - 1 <= T('a') + U('b')"),
        ("!A('a') | !B('a')", "A('a') + B('a') <= 1"),
    ],
)
def test_a_rule_without_variables_becomes_arithmetic(rule, arithmetic):
    check(f"1: {rule}\n   {'^' * len(rule)} rule-without-variables\n", fixed=f"1: {arithmetic}\n")


def test_misused_summations():
    check(
        """
        1: S(X, +Y) -> T(X)
                ^^ misused-summation: needs an arithmetic rule
        S(X, +Y) = R(X, +Y) .
                        ^^ misused-summation: already summed
        S(X, +Y) + (X != Y) <= 1 .
                         ^ misused-summation: use a filter: `{Y: ...}`
        S(X, +Y) / |X| = 1 .
                    ^ misused-summation: no atom sums over `X`
        S(X, +Y) / |y| = 1 .
                    ^ misused-summation: Did you mean `|Y|`?
        S(X, +Y) = 1 . {Y: T(+Y)}
                             ^^ misused-summation: without the `+`
        """
    )


def test_misused_filters():
    check(
        """
        S(X, +Y) = 1 . {X: T(X)}
                        ^ misused-filter: The rule sums over `Y`.
        S(X, Y) = 1 . {Z: T(Z)}
                       ^ misused-filter: no atom has `+Z`
        S(+X, +Y) = 1 . {X: T(X)} {Y: R(X, Y)}
                                        ^ misused-filter: cannot use `X`
        """
    )


def test_open_predicate_in_a_filter():
    check(
        """
        Knows(A, +B) <= 1 . {B: Person(B) & !Knows(B, A)}
                                             ^^^^^^^^^^^ open-predicate-in-filter: `Knows` is open
        """,
        PEOPLE,
        KNOWS,
        only="open-predicate-in-filter",
    )


def test_constants_fit_their_columns():
    check(
        """
        1: R('007', '1e3', 'x') & R(X, Y, Z) & (X % '9') & (Z != 'z') -> T(X)
        1: R('a', 'b', Z) & R(X, Y, Z) & ('1.5' % X) -> T(X)
             ^^^ mistyped-constant: `'a'` is no whole number, but argument 1 of `R` has the type `UniqueIntID`.
                  ^^^ mistyped-constant: is no number
                                          ^^^^^ mistyped-constant
        //- model.json
        {"predicates": {"R": {"types": ["UniqueIntID", "Double", "String"]}, "T": {"types": ["UniqueIntID"]}}}
        """,
        only="mistyped-constant",
    )


def test_findings_follow_a_change_of_the_config():
    rules = "S(X, +Y) <= 1 . {Y: O(Y)}\n"
    check(rules, {"O/1": "b"}, {"S/2": "a b"}, only="open-predicate-in-filter")
    marked = rules + "                    ^^^^ open-predicate-in-filter\n"
    check(marked, {}, {"O/1": "b", "S/2": "a b"}, only="open-predicate-in-filter")


def test_a_negated_atom_is_not_offered_as_its_own_binder():
    check(
        """
        1: Rain(D) -> Wet(D)
        1: !Rain(D) -> Wet(D)
                 ^ unbound-variable: Add one like `ExistsRain(D)`.
        """
    )


def test_unbound_variable_may_have_the_wrong_number_or_lack_its_quotes():
    check(
        """
        1: Like(I1, I2) & Owns(P, I1) -> Owns(P, I3)
                                                 ^^ unbound-variable: Did you mean `I2`?
        1: Owns(P, I) & (I != cake) -> Glad(P)
                              ^^^^ unbound-variable: Did you mean the constant `'cake'`?
        1: Glad(P) -> Owns(P, Cake)
                              ^^^^ unbound-variable: A constant needs quotes.
        """,
        only="unbound-variable",
    )
