"""`constraint-conflict` from the rules alone."""

import random
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array

from psl_lsp.lint.conflicts import search
from psl_lsp.lint.conflicts.terms import Summed, Unknown
from psl_lsp.lint.data_stage import ground_sound_rules
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from psl_lsp.source import Source
from psl_lsp.syntax.parser import parse_file
from tests.fixtures import write_model
from tests.lint.harness import check
from tests.lint.random_constraints import ARITIES, CONSTANTS, random_constraint

CODE = "constraint-conflict"


def rules_of(text, folder):
    document = parse_file(Source(folder / "model.psl", text.replace(";", "\n")))
    assert document.errors == []
    return tuple(statement.rule for statement in document.statements)


def test_names_the_bounds_the_rules_and_the_assumption():
    [found] = check(
        """
        A(X) + B(X) = 1 .
        A(X) >= 0.8 .
        B(Y) >= 0.5 .
        ^^^^^^^^^^^^^ constraint-conflict
    """,
        only=CODE,
    )
    assert found.severity == "warning"
    assert found.message == (
        "This constraint needs `B(X)` to be at least 0.5, but `A(X) + B(X) = 1` (line 1) and `A(X) >= 0.8` (line 2) "
        "keep it at or below 0.2. The conflict arises wherever `A(X)` and `B(X)` are listed."
    )
    assert [related.location.line for related in found.related] == [0, 1]


def test_the_bound_allows_for_a_rule_that_is_used_twice():
    check(
        """
        A(X) + B(X) = 1 .
        A(X) = B(X) .
        A("k") <= 0.3 .
        ^^^^^^^^^^^^^^^ constraint-conflict: keep it at or above 0.5. The conflict arises wherever `A("k")` and `B("k")`
    """,
        only=CODE,
    )


def test_a_guard_is_part_of_the_assumption():
    check(
        """
        S(X, Y) - S(Y, X) + (X != Y) >= 0.5 .
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ constraint-conflict: `S(X, Y)` and `S(Y, X)` are listed, with `X != Y`.
    """,
        only=CODE,
    )


@pytest.mark.parametrize(
    "rules",
    [
        "A(X) >= 0.8 .; A(X) -> B(X) .; B(Y) -> C(Y) .; !C(Z) .",
        "A(X) = 1 .; B(X) = 1 .; A(X) & B(Y) -> C(X, Y) | D(X) .; C(X, Y) <= 0.4 .; D(X) <= 0.5 .",
        'S(X, +Y) <= 1 .; S(X, "a") >= 0.6 .; S(X, "b") >= 0.6 .',
        'S(X, +Y) = 1 .; S(X, "a") >= 0.3 .; S(X, "b") >= 0.3 .; S(X, "c") + S(X, "d") >= 0.5 .',
        "S(X, +Y) <= 1 .; S(X, +Y) >= 2 .",
        "S(+X, +Y) <= 1 .; S(X, +Y) >= 2 .",
        'S(+X, +Y) <= 1 .; S("a", +Y) = 0.6 .; S("b", +Y) = 0.6 .',
        "S(X, +Y) <= 1 .; S(X, +Y) >= 2 . {Y: F(Y)}",
        "S(X, +Y) <= 1 . {Y: F(X, Y)}; S(A, +B) >= 2 . {B: G(B) & F(A, B)}",
        "S(X, +Y) <= 0.5 . {Y: Y != X}; S(X, Y) >= 0.6 .",
        "S(X, +Y) <= 1 .; S(X, Y) + S(X, Z) + (Y != Z) >= 1.5 .",
        "S(X, +Y) = 1 .; !S(X, Y) .",
        "S(X, +Y) / |Y| >= 0.8 .; S(X, Y) <= 0.3 .",
        "S(X, +Y) <= 0.3 * |Y| .; S(X, Y) >= 0.8 .",
        "S(X, +Y) / |Y| >= 0.8 .; S(X, +Y) <= 0.5 .",
        "S(X, Y) + S(Y, X) = 1 .; !S(X, X) .",
        'P(X, "a") >= 0.8 .; P("b", Y) <= 0.1 .',
        "S(X, Y) + (X % Y) >= 0.8 .; S(X, Y) + (X != Y) <= 0.1 .",
        "P0(X) >= 0.5 .; !P14(X) .;" + ";".join(f"P{n}(X) -> P{n + 1}(X) ." for n in range(14)),
    ],
)
def test_conflicts(rules, tmp_path):
    constraints = rules_of(rules, tmp_path)
    [found] = search.contradictions(constraints)
    assert set(found.rules) == set(constraints)


@pytest.mark.parametrize(
    "rules",
    [
        "A(X) + B(X) = 1 .; A(X) >= 0.8 .; B(Y) >= 0.2 .",
        "A(X) + B(X) + C(X) = 0.3 .; A(X) >= 0.1 .; B(X) >= 0.1 .; C(X) >= 0.1 .",
        "S(X, +Y) = 1 .; S(X, Y) <= 0.3 .",
        "S(X, +Y) = 1 .; S(X, Y) >= 0.6 .",
        'S(X, +Y) = 1 .; !S(X, "a") .',
        'S(X, +Y) <= 1 .; S(X, "1") >= 0.6 .; S(X, "01") >= 0.6 .',
        "S(X, +Y) <= 1 .; S(X, Y) + S(X, Z) >= 1.5 .",
        "S(X, +Y) <= 1 . {Y: F(Y)}; S(X, +Y) >= 2 .",
        "S(X, +Y) <= 1 . {Y: F(Y)}; S(X, +Y) >= 2 . {Y: !F(Y)}",
        'S(X, +Y) <= 0.5 . {Y: Y != "a"}; S(X, "a") >= 0.6 .',
        'S(X, +Y) <= 1 . {Y: X != "a"}; S(X, +Y) >= 2 . {Y: X == "a"}',
        "S(X, +Y) >= 0.6 . {Y: F(X)}; T(X, +Y) >= 0.6 . {Y: !F(X)}; S(X, +Y) + T(X, +Z) <= 1 .",
        "S(X, +Y) / |Y| <= 0.3 .; S(X, +Y) >= 2 .",
        "S(X, +Y) / |Y| <= 0.3 .; S(X, +Y) / |Y| >= 0.8 . {Y: F(Y)}",
        "S(X, +Y) / @Min[|Y|, 3] >= 0.8 .; S(X, Y) <= 0.3 .",
        'A("a") >= 0.8 .; A("b") <= 0.1 .',
        "S(X, X) = 1 .; S(X, Y) + (X != Y) <= 0.1 .",
        "S(X, Y) + (X % Y) >= 0.8 .; S(X, Y) + (Y % X) <= 0.1 .",
        'A(X) + (X % "5") >= 0.8 .; A(X) + ("4" % X) <= 0.1 .',
        "Person(X) -> A(X) .; Person(X) -> !A(X) .",
        "0 * Cat(X) + A(X) >= 0.8 .; 0 * Dog(X) + A(X) <= 0.1 .",
        "A(X) >= 2 .; A(X) <= 0.5 .",
        "Same(X, X) = 1 .; Same(X, Y) = Same(Y, X) .; Same(X, Y) & Same(Y, Z) -> Same(X, Z) .; Same(X, +Y) <= 3 .",
    ],
)
def test_no_conflict(rules, tmp_path):
    assert search.contradictions(rules_of(rules, tmp_path)) == []


def test_a_rule_that_is_not_needed_is_not_named(tmp_path):
    text = 'S("b", X) + A(X) = 0.4 .; A("d") = 0.6 .; S(+W, +Z) / |Z| + A(X) = 0.6 . {Z: F(Z)}'
    rules = rules_of(text, tmp_path)
    assert {frozenset(found.rules) for found in search.contradictions(rules)} == {frozenset(rules[:2])}


def test_silent_on_weighted_relaxed_and_closed_rules():
    check("A(X) >= 0.8 .\n9: A(X) <= 0.1", only=CODE)
    check("A(X) >= 0.8 .\nA(X) <= 0.1 .", {}, {"A/1": "a"}, options={"inference.relax": True}, only=CODE)
    check("A(X) >= 0.8 .\nA(X) <= 0.1 .", {"A/1": ""}, only=CODE)


def test_finds_one_conflict_among_thousands_of_constraints(tmp_path):
    facts = "".join(f'T("c{number}") = 0.5 .;' for number in range(2000))
    [found] = search.contradictions(rules_of(facts + 'T("c1999") <= 0.2 .', tmp_path))
    assert len(found.uses) == 2


def test_an_edit_searches_only_the_rules_that_it_is_connected_to(tmp_path, monkeypatch):
    first, second, third, edited = rules_of("K(X) >= 0.8 .; K(X) <= 0.1 .; L(X) >= 0.8 .; L(X) >= 0.7 .", tmp_path)
    before = search.contradictions((first, second, third))
    searched = []
    monkeypatch.setattr(search, "_search", lambda group: searched.append(group) or [])
    assert search.contradictions((first, second, edited)) == before != []
    assert searched == [(edited,)]


def test_whatever_is_reported_is_infeasible_on_data(tmp_path):
    rng = random.Random(1)
    reported = 0
    for number in range(600):
        text = "\n".join(dict.fromkeys(random_constraint(rng) for _ in range(rng.randint(2, 5))))
        rules = rules_of(text, tmp_path)
        for position, found in enumerate(search.contradictions(rules)):
            used = set(found.rules)
            named = "\n".join(line for line, rule in zip(text.split("\n"), rules, strict=True) if rule in used)
            observed, targets = data_for(found, rng)
            path = write_model(tmp_path / f"{number}-{position}", named, observed, targets)
            assert not is_feasible(path), (named, observed, targets)
            reported += 1
    assert reported > 60


def test_finds_nearly_every_conflict_on_one_variable(tmp_path):
    rng = random.Random(2)
    infeasible = missed = 0
    for _ in range(150):
        rows = [[rng.choice([0, 0, 1, -1, 2]) for _ in "ABCD"] for _ in range(5)]
        rows = [(row, rng.choice([-0.7, -0.2, 0.3, 0.6, 1.2])) for row in rows if any(row)]
        rows = [(row, bound) for row, bound in rows if sum(min(size, 0) for size in row) <= bound]
        sides = [
            " + ".join(f"({size}) * {name}(X)" for size, name in zip(row, "ABCD", strict=True) if size)
            for row, _ in rows
        ]
        text = ";".join(f"{side} <= {bound} ." for side, (_, bound) in zip(sides, rows, strict=True))
        expected = bool(rows) and linprog([0] * 4, *zip(*rows, strict=True), bounds=(0, 1)).status == 2
        found = bool(search.contradictions(rules_of(text, tmp_path)))
        assert expected or not found, text
        infeasible += expected
        missed += expected and not found
    assert infeasible > 30
    assert missed <= infeasible // 20


def data_for(derivation, rng):
    """Lists the atoms of a derivation under any constants that pass its guards, and some others."""
    quantities = [quantity for use in derivation.uses for quantity, _ in use.inequality.addends]
    terms = (derivation.resolved(term) for quantity in quantities for term in quantity.arguments)
    unknowns = list(dict.fromkeys(term for term in terms if isinstance(term, Unknown)))
    tests = {"!=": str.__ne__, "<": str.__lt__, "<=": str.__le__}
    for _ in range(10_000):
        chosen = {unknown: rng.choice(CONSTANTS) for unknown in unknowns}
        if all(tests[shape](*map(chosen.get, sides, sides)) for shape, sides in derivation.guards):
            break
    else:
        raise AssertionError(f"The guards cannot hold: {derivation.guards}")
    rows = {name: set() for name in ARITIES}
    for quantity in quantities:
        resolved = map(derivation.resolved, quantity.arguments)
        # The summand `z` passes every filter.
        rows[quantity.predicate].add(
            tuple("z" if isinstance(term, Summed) else chosen.get(term, term) for term in resolved)
        )
    density = rng.choice([0, 0, 0.1, 0.6])
    for name, arity in ARITIES.items():
        rows[name].update(row for row in product(CONSTANTS, repeat=arity) if rng.random() < density)
    observed = {
        "O/1": ";".join(f"{constant} {rng.choice([0, 0.3, 1])}" for (constant,) in sorted(rows.pop("O"))),
        "F/1": ";".join(["z", *rng.sample(CONSTANTS, 3)]),
    }
    return observed, {f"{name}/{ARITIES[name]}": ";".join(map(" ".join, sorted(found))) for name, found in rows.items()}


def is_feasible(path):
    model = load_model(path)
    sound, _ = check_text(model)
    assert sound.is_whole
    problem = ground_sound_rules(sound, load_facts(model)).grounding.problem
    shape = (problem.row_count, problem.atom_count)
    matrix = csr_array((problem.coefficients, problem.atoms, problem.row_starts), shape=shape).toarray()
    left = np.vstack([matrix, -matrix[problem.equality]])
    right = np.concatenate([-problem.constants, problem.constants[problem.equality]])
    return linprog(np.zeros(problem.atom_count), left, right, bounds=(0, 1)).status != 2
