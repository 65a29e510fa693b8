"""The declared columns that the arguments of a rule stand in."""

from collections.abc import Iterator
from typing import NamedTuple

from psl_lsp.model.config import ArgumentType, Predicate
from psl_lsp.model.model import Model
from psl_lsp.syntax.tree import Argument, Atom, Rule


class Column(NamedTuple):
    predicate: Predicate
    position: int

    @property
    def type(self) -> ArgumentType:
        return self.predicate.types[self.position]

    def __str__(self) -> str:
        return f"argument {self.position + 1} of `{self.predicate.name}`"


def columns_in(rule: Rule, model: Model) -> Iterator[tuple[Argument, Column]]:
    """Passes over the atoms that do not fit a declaration."""
    for atom in rule.all(Atom):
        predicate = model.predicates.get(atom.key)
        if predicate and predicate.arity == len(atom.arguments):
            yield from ((argument, Column(predicate, position)) for position, argument in enumerate(atom.arguments))
