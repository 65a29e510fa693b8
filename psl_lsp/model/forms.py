"""Each rule as one linear form. Logic and arithmetic differ only up to here."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import (
    ArithmeticRule,
    Atom,
    Comparison,
    Constant,
    Expression,
    Extremum,
    Filter,
    Group,
    Junction,
    LogicalRule,
    Node,
    Number,
    Product,
    Rule,
    Sum,
    SummationVariable,
    Variable,
    children,
    conjuncts,
    is_scalar,
    literals,
    ungrouped,
)


@dataclass(frozen=True, slots=True)
class Term:
    """The coefficient has no atom in it, and `evaluate` gives its value. A term that `binds` selects groundings."""

    coefficient: Expression
    atom: Atom
    binds: bool

    @property
    def summed(self) -> list[str]:
        return [argument.name for argument in self.atom.arguments if isinstance(argument, SummationVariable)]


@dataclass(frozen=True, slots=True)
class Guard:
    """A grounding exists only where the truth of the comparison is `wanted`."""

    comparison: Comparison
    wanted: bool

    @property
    def equates(self) -> bool:
        return self.comparison.operator == ("==" if self.wanted else "!=")


@dataclass(frozen=True, eq=False)
class LinearForm:
    """The rule wants its excess, the sum of its terms and its constant, to be at most 0, or for an equality to be 0.

    In a logical rule the binding atoms have the coefficient 1, and the others -1. In an arithmetic rule all atoms bind.
    A constraint has an infinite weight. A form means something only if its rule has passed the blocking checks.
    """

    rule: Rule
    terms: tuple[Term, ...]
    constant: Expression
    guards: tuple[Guard, ...]
    filters: tuple[Filter, ...] = ()
    equality: bool = False

    @property
    def logical(self) -> bool:
        return isinstance(self.rule, LogicalRule)

    @property
    def weight(self) -> float:
        return self.rule.weight.value if self.rule.weight else math.inf

    @property
    def hard(self) -> bool:
        return self.rule.weight is None

    @cached_property
    def bound_variables(self) -> dict[str, tuple[Atom, int]]:
        """Each variable that a binding atom holds, with the first such atom and the position there."""
        bound: dict[str, tuple[Atom, int]] = {}
        for term in self.terms:
            for position, argument in enumerate(term.atom.arguments):
                if term.binds and isinstance(argument, Variable):
                    bound.setdefault(argument.name, (term.atom, position))
        return bound

    @cached_property
    def content(self) -> Hashable:
        """Equal for rules that differ only in weight, exponent or spelling, and so have the same groundings."""
        return (self._term_keys, self._frame)

    @cached_property
    def identity(self) -> Hashable:
        """Equal for duplicates: the weight does not count, nor, as in LINQS, the order of a clause's literals."""
        terms = frozenset(self._term_keys if self.logical else enumerate(self._term_keys))
        return (terms, self._frame, self.rule.squared)

    @cached_property
    def _term_keys(self) -> tuple[Hashable, ...]:
        return tuple((_coefficient_key(term.coefficient), structure(term.atom)) for term in self.terms)

    @cached_property
    def _frame(self) -> Hashable:
        return (
            _coefficient_key(self.constant),
            frozenset((structure(guard.comparison), guard.wanted) for guard in self.guards),
            frozenset(
                (found.variable.name, structure(part)) for found in self.filters for part in conjuncts(found.condition)
            ),
            self.rule.relation if isinstance(self.rule, ArithmeticRule) else None,
            self.hard,
        )


@while_in_use
def form_of(rule: Rule) -> LinearForm:
    return _logical_form(rule) if isinstance(rule, LogicalRule) else _arithmetic_form(rule)


def duplicates(statements: Iterable[Statement]) -> dict[Statement, Statement]:
    """The statements that inference skips, each with the earlier one that it repeats."""
    first: dict[Hashable, Statement] = {}
    originals = {statement: first.setdefault(form_of(statement.rule).identity, statement) for statement in statements}
    return {statement: original for statement, original in originals.items() if original is not statement}


def structure(node: Node, rename: Callable[[str], Hashable] = str) -> Hashable:
    """What a node says, without where and how it is spelt. `rename` gives what stands for each variable."""
    label: Hashable = None
    match node:
        case Variable() | SummationVariable():
            return (type(node).__name__, rename(node.name))
        case Atom():
            return ("Atom", node.key, *[structure(argument, rename) for argument in node.arguments])
        case Constant() | Number():
            return (type(node).__name__, node.value)
        case Group():
            return structure(node.inner, rename)
        case Comparison(operator=label) | Junction(operator=label) | Extremum(function=label):
            pass
        case Sum() | Product():
            label = tuple(operator or "*" for operator in node.operators)
    return (type(node).__name__, label, *[structure(child, rename) for child in children(node)])


def _logical_form(rule: LogicalRule) -> LinearForm:
    clause = [*(literals(rule.body, negated=True) if rule.body else ()), *literals(rule.head)]
    terms: dict[Hashable, Term] = {}
    guards = []
    for literal, negated in clause:
        if isinstance(literal, Comparison):
            # Where a comparison makes the clause true, there is nothing to ground.
            guards.append(Guard(literal, wanted=negated))
        else:
            term = Term(Number(1.0 if negated else -1.0, literal.span), literal, binds=negated)
            terms.setdefault((structure(literal), negated), term)
    constant = Number(1.0 - sum(term.binds for term in terms.values()), rule.span)
    return LinearForm(rule, tuple(terms.values()), constant, tuple(guards))


def _arithmetic_form(rule: ArithmeticRule) -> LinearForm:
    sign = -1.0 if rule.relation == ">=" else 1.0
    terms, guards = [], []
    constants: list[Expression] = [Number(0.0, rule.span)]
    for summand in [*_summands(rule.left, sign), *_summands(rule.right, -sign)]:
        subject = next((part for part in summand.parts if not is_scalar(part)), None)
        if subject is None:
            constants.append(summand)
            continue
        parts = tuple(Number(1.0, part.span) if part is subject else part for part in summand.parts)
        match ungrouped(subject):
            case Atom() as atom:
                terms.append(Term(replace(summand, parts=parts), atom, binds=True))
            case Comparison() as comparison:
                guards.append(Guard(comparison, wanted=True))
    constant = Sum(tuple("+" for _ in constants), tuple(constants), rule.span)
    return LinearForm(rule, tuple(terms), constant, tuple(guards), rule.filters, rule.relation == "=")


def _summands(expression: Expression, sign: float) -> Iterator[Product]:
    """Each summand as a product that starts with its sign."""
    match ungrouped(expression):
        case Sum(operators=operators, parts=parts):
            for operator, part in zip(operators, parts, strict=True):
                yield from _summands(part, sign if operator == "+" else -sign)
        case Product(operators=factor_operators, parts=parts, span=span):
            yield Product(("*", *factor_operators), (Number(sign, span), *parts), span)
        case single:
            yield Product(("*", "*"), (Number(sign, single.span), single), single.span)


def _coefficient_key(coefficient: Expression) -> Hashable:
    value = fixed_value(coefficient)
    return structure(coefficient) if value is None else value
