"""The syntax tree of one rule.

It keeps what was written, parentheses included, and admits a few mistakes that the linter explains better than a parser
could, such as `|` in a body. Spans are relative to the statement's text, so a tree stays valid when its rule moves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

from psl_lsp.source import Span

Relation = Literal["<=", ">=", "="]
ComparisonOperator = Literal["==", "!=", "%"]


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    span: Span


@dataclass(frozen=True, slots=True)
class SummationVariable:
    """`+Y`. The span covers the name alone."""

    name: str
    span: Span


@dataclass(frozen=True, slots=True)
class Constant:
    """The value has its escapes resolved. A number without quotes is a mistake, but a constant all the same."""

    value: str
    span: Span
    quoted: bool = True


Argument = Variable | SummationVariable | Constant


@dataclass(frozen=True, slots=True)
class Atom:
    name: str
    arguments: tuple[Argument, ...]
    span: Span

    @property
    def key(self) -> str:
        """Predicate names ignore case."""
        return self.name.upper()

    @property
    def name_span(self) -> Span:
        return Span(self.span.start, self.span.start + len(self.name))

    @property
    def variables(self) -> list[str]:
        """The names of its plain variables, each once."""
        return list(dict.fromkeys(argument.name for argument in self.arguments if isinstance(argument, Variable)))


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Variable | Constant
    operator: ComparisonOperator
    right: Variable | Constant
    span: Span


@dataclass(frozen=True, slots=True)
class Not:
    operand: "Expression"
    span: Span


@dataclass(frozen=True, slots=True)
class Junction:
    operator: Literal["&", "|"]
    parts: tuple["Expression", ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Group:
    """Parentheses."""

    inner: "Expression"
    span: Span


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    span: Span


@dataclass(frozen=True, slots=True)
class Cardinality:
    """`|Y|`."""

    variable: Variable
    span: Span


@dataclass(frozen=True, slots=True)
class Extremum:
    function: Literal["@Min", "@Max"]
    parts: tuple["Expression", ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Sum:
    """Each part has the operator before it; the first has `+`."""

    operators: tuple[Literal["+", "-"], ...]
    parts: tuple["Expression", ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Product:
    """Each part has the operator before it; the first has `*`, and the atom in `2 T(X)` has the empty one."""

    operators: tuple[Literal["*", "/", ""], ...]
    parts: tuple["Expression", ...]
    span: Span


Expression = Atom | Comparison | Not | Junction | Group | Number | Cardinality | Extremum | Sum | Product


@dataclass(frozen=True, slots=True)
class Filter:
    variable: Variable
    condition: Expression
    span: Span


Node = Argument | Expression | Filter
N = TypeVar("N", bound=Node)


@dataclass(frozen=True, eq=False)
class _Rule:
    """Rules compare by identity, and unchanged text gives the same object, so a rule is a cheap cache key."""

    weight: Number | None
    exponent: Number | None
    dot: Span | None
    span: Span

    @property
    def squared(self) -> bool:
        return self.exponent is not None and self.exponent.value == 2

    @property
    def roots(self) -> tuple[Node, ...]:
        raise NotImplementedError

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Every node in the order of the text, parents first."""
        return tuple(node for root in sorted(self.roots, key=lambda root: root.span) for node in walk(root))

    def all(self, kind: type[N]) -> Sequence[N]:
        return self._by_kind.get(kind, ())

    @cached_property
    def signatures(self) -> frozenset[tuple[str, int]]:
        """The key of each predicate, with the number of arguments that it has here."""
        return frozenset((atom.key, len(atom.arguments)) for atom in self.all(Atom))

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        nodes: dict[type, list[Any]] = {}
        for node in self.nodes:
            nodes.setdefault(type(node), []).append(node)
        return nodes


@dataclass(frozen=True, eq=False)
class LogicalRule(_Rule):
    """A rule without an arrow is all head."""

    body: Expression | None
    head: Expression

    @property
    def roots(self) -> tuple[Node, ...]:
        return (self.body, self.head) if self.body else (self.head,)


@dataclass(frozen=True, eq=False)
class ArithmeticRule(_Rule):
    left: Expression
    relation: Relation
    right: Expression
    filters: tuple[Filter, ...]

    @property
    def roots(self) -> tuple[Node, ...]:
        return (self.left, self.right, *self.filters)

    @cached_property
    def summed(self) -> list[str]:
        """The names of the summation variables."""
        summed = (variable for variable in self.all(SummationVariable) if variable.span.end <= self.right.span.end)
        return list(dict.fromkeys(variable.name for variable in summed))


Rule = LogicalRule | ArithmeticRule


def children(node: Node) -> tuple[Node, ...]:
    match node:
        # Most nodes are these, and each case that fails takes time.
        case Variable():
            return ()
        case (
            Atom(arguments=parts)
            | Junction(parts=parts)
            | Extremum(parts=parts)
            | Sum(parts=parts)
            | Product(parts=parts)
        ):
            return parts
        case Not(operand=child) | Group(inner=child) | Cardinality(variable=child):
            return (child,)
        case Comparison():
            return (node.left, node.right)
        case Filter():
            return (node.variable, node.condition)
        case _:
            return ()


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))


def ungrouped(expression: Expression) -> Expression:
    while isinstance(expression, Group):
        expression = expression.inner
    return expression


def conjuncts(formula: Expression) -> list[Expression]:
    """The parts that must all hold, however they are grouped."""
    match ungrouped(formula):
        case Junction(operator="&", parts=parts):
            return [conjunct for part in parts for conjunct in conjuncts(part)]
        case single:
            return [single]


def is_scalar(expression: Node) -> bool:
    """Whether it is a coefficient: something with no atom or comparison in it."""
    return not isinstance(expression, Atom | Comparison) and all(map(is_scalar, children(expression)))


def literals(formula: Expression, negated: bool = False) -> Iterator[tuple[Atom | Comparison, bool]]:
    """The atoms and comparisons of a logical formula, each with whether it is negated."""
    match formula:
        case Atom() | Comparison():
            yield formula, negated
        case Not():
            yield from literals(formula.operand, not negated)
        case Group():
            yield from literals(formula.inner, negated)
        case Junction():
            for part in formula.parts:
                yield from literals(part, negated)
