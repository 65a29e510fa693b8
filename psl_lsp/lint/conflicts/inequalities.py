"""A constraint as linear inequalities that hold for any number of summands."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.lint.conflicts.quantities import Kind, Quantity
from psl_lsp.lint.conflicts.terms import COMPARISONS, Condition, Substitution, Summed, Term, Unknown
from psl_lsp.model.forms import LinearForm, form_of
from psl_lsp.syntax.coefficients import evaluate
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import (
    Argument,
    Atom,
    Comparison,
    Constant,
    Expression,
    Group,
    Junction,
    Not,
    Rule,
    SummationVariable,
    Variable,
    children,
    conjuncts,
    literals,
    walk,
)

K = TypeVar("K")
Addends = tuple[tuple[Quantity, float], ...]

_OPPOSITES = {"==": "!=", "!=": "=="}


@dataclass(frozen=True, eq=False)
class Inequality:
    """Where the guards hold, the constant plus the addends is at most 0. Addend `i` comes from term `i` of the rule."""

    rule: Rule
    addends: Addends
    constant: float
    guards: tuple[Condition, ...]
    _copies: dict[int, "Inequality"] = field(default_factory=dict)

    def copy(self, number: int) -> "Inequality":
        """The same with variables of its own."""
        if number not in self._copies:
            fresh: Substitution = {Unknown(name): Unknown(name, number) for name in self.variable_counts}
            addends = tuple((quantity.under(fresh), coefficient) for quantity, coefficient in self.addends)
            guards = tuple(guard.under(fresh) for guard in self.guards)
            self._copies[number] = Inequality(self.rule, addends, self.constant, guards)
        return self._copies[number]

    @cached_property
    def variable_counts(self) -> Counter[str]:
        return Counter(variable.name for variable in self.rule.all(Variable))


@while_in_use
def inequalities_of(rule: Rule) -> tuple[Inequality, ...]:
    """None for a rule that cannot hold by itself, or that has a part whose effect only data could tell."""
    form = form_of(rule)
    scaled = _scaled(form)
    if scaled is None or not all(coefficient for _, coefficient in scaled[0]):
        # An atom with the coefficient 0 is there to select groundings.
        return ()
    guards = [_guard(guard.comparison, guard.wanted, {}) for guard in form.guards]
    addends = []
    for term, (kind, coefficient) in zip(form.terms, scaled[0], strict=True):
        filters = []
        for condition in _filters(form, term.atom):
            if any(isinstance(argument, Summed) for argument in condition.arguments):
                filters.append(condition)
            elif condition.shape in COMPARISONS:
                guards.append(condition)
            else:
                return ()
        arguments = tuple(_term(argument, _summed_in(term.atom)) for argument in term.atom.arguments)
        addends.append((Quantity(term.atom.key, kind, arguments, tuple(filters)), coefficient))
    sides = [
        Inequality(rule, tuple((quantity, sign * size) for quantity, size in addends), sign * scaled[1], tuple(guards))
        for sign in ((1, -1) if form.equality else (1,))
    ]
    if any(side.constant + least(merged(side.addends).items()) > MAX_VIOLATION for side in sides):
        return ()
    return tuple(side for side in sides if side.constant + greatest(side.addends) > MAX_VIOLATION)


def over_all_summands(inequality: Inequality, position: int, pattern: Quantity) -> Iterator[Inequality]:
    """What holds for each summand of a sum like `pattern` holds for their mean. If each is 0, so is their sum."""
    quantity, coefficient = inequality.addends[position]
    arguments = []
    for ours, theirs in zip(quantity.arguments, pattern.arguments, strict=True):
        if isinstance(theirs, Summed) and not (
            isinstance(ours, Unknown) and inequality.variable_counts[ours.name] == 1
        ):
            return
        arguments.append(theirs if isinstance(theirs, Summed) else ours)
    if pattern.kind == "mean" or (len(inequality.addends) == 1 and coefficient > 0 and inequality.constant == 0):
        addends = list(inequality.addends)
        addends[position] = (Quantity(quantity.predicate, pattern.kind, tuple(arguments)), coefficient)
        yield Inequality(inequality.rule, tuple(addends), inequality.constant, inequality.guards)


def merged(addends: Iterable[tuple[K, float]]) -> dict[K, float]:
    totals: dict[K, float] = {}
    for quantity, coefficient in addends:
        total = totals[quantity] = totals.get(quantity, 0.0) + coefficient
        if abs(total) <= 1e-12 * abs(coefficient):
            del totals[quantity]
    return totals


def least(addends: Iterable[tuple[Quantity, float]]) -> float:
    return sum([coefficient * quantity.maximum for quantity, coefficient in addends if coefficient < 0])


def greatest(addends: Iterable[tuple[Quantity, float]]) -> float:
    return sum([coefficient * quantity.maximum for quantity, coefficient in addends if coefficient > 0])


def _scaled(form: LinearForm) -> tuple[list[tuple[Kind, float]], float] | None:
    """The kind and coefficient of each term, and the constant, if some division by a `|Y|` leaves no other `|Y|`."""
    sums = [term.summed for term in form.terms if term.summed]
    # Each sum has another length in each trial, from one summand to very many.
    trials = [
        {name: float(1 + step * (number + 1)) for number, names in enumerate(sums) for name in names}
        for step in ((0, 1, 2, 6, 10**6) if sums else (0,))
    ]

    def fixed(coefficient: Expression, times: str | None, over: str | None) -> float | None:
        try:
            values = [
                evaluate(coefficient, trial) * trial.get(times or "", 1) / trial.get(over or "", 1) for trial in trials
            ]
        except ZeroDivisionError:
            return None
        return (
            values[0] if math.isfinite(values[0]) and all(math.isclose(values[0], value) for value in values) else None
        )

    for divisor in [None, *(names[0] for names in sums)]:
        terms: list[tuple[Kind, float]] = []
        for term in form.terms:
            if (value := fixed(term.coefficient, None, divisor)) is not None:
                terms.append(("sum" if term.summed else "atom", value))
            elif term.summed and (value := fixed(term.coefficient, term.summed[0], divisor)) is not None:
                terms.append(("mean", value))
        if len(terms) == len(form.terms) and (constant := fixed(form.constant, None, divisor)) is not None:
            return terms, constant
    return None


def _filters(form: LinearForm, atom: Atom) -> Iterator[Condition]:
    """Everything that a summand of the atom must pass, split at each `&`."""
    summed = _summed_in(atom)
    conditions = [condition.condition for condition in form.filters if condition.variable.name in summed]
    for formula in reversed([part for condition in conditions for part in conjuncts(condition)]):
        [(literal, negated), *others] = literals(formula)
        if isinstance(literal, Comparison) and not others:
            yield _guard(literal, not negated, summed)
        else:
            nodes = [node for node in walk(formula) if not isinstance(node, Group)]
            operators = (node for node in nodes if isinstance(node, Atom | Comparison | Junction | Not))
            arguments = tuple(_term(node, summed) for node in nodes if isinstance(node, Variable | Constant))
            yield Condition(tuple((_label(node), len(children(node))) for node in operators), arguments)


def _label(node: Atom | Comparison | Junction | Not) -> str:
    return node.key if isinstance(node, Atom) else "!" if isinstance(node, Not) else node.operator


def _guard(comparison: Comparison, wanted: bool, summed: dict[str, Summed]) -> Condition:
    left, right = _term(comparison.left, summed), _term(comparison.right, summed)
    if comparison.operator == "%":
        return Condition("<", (left, right)) if wanted else Condition("<=", (right, left))
    return Condition(comparison.operator if wanted else _OPPOSITES[comparison.operator], (left, right))


def _summed_in(atom: Atom) -> dict[str, Summed]:
    arguments = enumerate(atom.arguments)
    return {found.name: Summed(position) for position, found in arguments if isinstance(found, SummationVariable)}


def _term(argument: Argument, summed: dict[str, Summed]) -> Term:
    return argument.value if isinstance(argument, Constant) else summed.get(argument.name, Unknown(argument.name))
