"""A key that is equal for rules that say the same, up to names, order, scale, and logic against arithmetic."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice, permutations, product
from typing import NamedTuple

from psl_lsp.lint.bounds import fixed_form
from psl_lsp.model.forms import Guard, LinearForm, Term, form_of, structure
from psl_lsp.model.model import Model
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import Constant, Expression, Node, Rule

# Terms that look alike are tried in every order, up to this many. Past that an equivalence may go unnoticed.
_MAX_ORDERS = 24
_NEGATIONS = {"==": "!=", "!=": "==", "%": "!%"}

_Scaled = tuple[str, Term]


class Meaning(NamedTuple):
    """Rules with one `key` are equivalent, and their `variables` then correspond in order."""

    key: str
    variables: tuple[str, ...]


@while_in_use
def meaning_of(rule: Rule) -> Meaning:
    form = form_of(rule)
    return min(_spelling(form, order, constant) for terms, constant in _scalings(form) for order in _orders(terms))


def has_equivalent(rule: Rule, model: Model) -> bool:
    """If so, a rewrite could turn one of the two into a duplicate, which would lose its weight."""
    return _meanings(model)[meaning_of(rule).key] > 1


@lru_cache(maxsize=1)
def _meanings(model: Model) -> Counter[str]:
    return Counter(meaning_of(statement.rule).key for document in model.documents for statement in document.statements)


def _scalings(form: LinearForm) -> Iterator[tuple[list[_Scaled], str]]:
    """The terms and the constant with the largest coefficient at 1; for an equality, also at -1."""
    fixed = fixed_form(form)
    if fixed is None:
        yield [("", term) for term in form.terms], ""
        return
    scale = max((abs(factor) for factor, _ in fixed.terms), default=0) or 1
    for divisor in (scale, -scale)[: 1 + form.equality]:
        terms = [(f"{factor / divisor + 0:.12g}", term) for factor, term in fixed.terms]
        yield terms, f"{fixed.constant / divisor + 0:.12g}"


def _orders(terms: list[_Scaled]) -> Iterator[list[_Scaled]]:
    alike = (list(group) for _, group in groupby(sorted(terms, key=_look), key=_look))
    choices = product(*(islice(permutations(group), _MAX_ORDERS) for group in alike))
    return ([term for group in choice for term in group] for choice in islice(choices, _MAX_ORDERS))


def _look(scaled: _Scaled) -> tuple[str, str, list[str]]:
    factor, term = scaled
    return term.atom.key, factor, [part.value if isinstance(part, Constant) else "" for part in term.atom.arguments]


def _spelling(form: LinearForm, terms: Sequence[_Scaled], constant: str) -> Meaning:
    """Variables are numbered as they first occur."""
    numbers: dict[str, int] = {}
    atoms = [_renamed(term.atom, numbers) for _, term in terms]
    factors = [factor or _coefficient(term.coefficient, numbers) for factor, term in terms]
    guards = sorted({_guard(guard, numbers) for guard in form.guards})
    filters = sorted(_renamed(condition, numbers) for condition in form.filters)
    frame = form.hard, form.rule.squared, form.equality, constant or _coefficient(form.constant, numbers)
    return Meaning(repr((atoms, factors, guards, filters, frame)), tuple(numbers))


def _guard(guard: Guard, numbers: dict[str, int]) -> str:
    comparison = guard.comparison
    sides = [_renamed(comparison.left, numbers), _renamed(comparison.right, numbers)]
    operator = comparison.operator if guard.wanted else _NEGATIONS[comparison.operator]
    return operator.join(sides if comparison.operator == "%" else sorted(sides))


def _coefficient(coefficient: Expression, numbers: dict[str, int]) -> str:
    value = fixed_value(coefficient)
    return _renamed(coefficient, numbers) if value is None else repr(value)


def _renamed(node: Node, numbers: dict[str, int]) -> str:
    return repr(structure(node, lambda name: numbers.setdefault(name, len(numbers))))
