"""What the editor knows of a model's data and results: small and plain, so that it answers without the engine."""

from dataclasses import dataclass, field
from typing import NamedTuple

from psl_lsp.source import Span
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.lexer import tokenize

RuleKey = str


class Row(NamedTuple):
    """A target has no value."""

    arguments: tuple[str, ...]
    value: float | None


class Sample(NamedTuple):
    """Of one predicate. `constants` has the most frequent of each column, in that order."""

    observations: int
    targets: int
    rows: list[Row]
    constants: list[list[str]]


class Count(NamedTuple):
    groundings: float
    exact: bool


class RuleResult(NamedTuple):
    """`number` is the index of the rule among those that were grounded."""

    number: int
    groundings: int
    active: int
    violated: int
    cost: float


class Pressure(NamedTuple):
    """`line` counts from 1. A decision has no place, and so no `path`."""

    rule: str
    path: str | None
    line: int
    force: float
    text: str


class AtomResult(NamedTuple):
    """An atom that is `undecided` has the least and the greatest value that are optimal."""

    atom: str
    value: float
    observed: bool
    sentence: str
    undecided: tuple[float, float] | None
    up: Pressure | None
    down: Pressure | None


TellingAtoms = list[AtomResult]


@dataclass
class Results:
    """`atoms` are by rule and by the atom's position in it. They arrive later, for as long as it is `pending`.

    Until it is `reviewed`, they do not say which are undecided.
    """

    status: str
    objective: float
    decisions: int
    rules: dict[RuleKey, RuleResult]
    atoms: dict[RuleKey, list[TellingAtoms]] = field(default_factory=dict)
    reviewed: bool = False
    pending: bool = False


def key_of(statement: Statement) -> RuleKey:
    """What stays the same when a rule moves, is formatted or gets another weight."""
    return _key(statement.excerpt.text, statement.span)


@while_in_use
def _key(text: str, span: Span) -> RuleKey:
    return " ".join(token for token in tokenize(text[slice(*span)]) if token.type not in ("WEIGHT", "COMMENT"))
