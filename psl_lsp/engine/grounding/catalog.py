"""The facts as joins need them. Rules share what is built here."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.engine.grounding.index import Index
from psl_lsp.model.config import canonical
from psl_lsp.model.facts import Facts
from psl_lsp.syntax.tree import Atom, SummationVariable, Variable

# LINQS reads an observation this close to 0 or 1 as plainly false or true when it decides what to ground.
TRUTH_TOLERANCE = 1e-4


class Selection(NamedTuple):
    """The rows of a table that an atom can match. Constants are left to the index, so that rules can share it."""

    predicate: str
    equal_columns: tuple[tuple[int, int], ...] = ()
    without_zeros: bool = False
    one_row_per: tuple[int, ...] | None = None


def listed(atom: Atom) -> Selection:
    first: dict[str, int] = {}
    pairs = [
        (first.setdefault(argument.name, position), position)
        for position, argument in enumerate(atom.arguments)
        if isinstance(argument, Variable)
    ]
    return Selection(atom.key, tuple(pair for pair in pairs if pair[0] != pair[1]))


def one_row_per_sum(atom: Atom) -> Selection:
    kept = (place for place, argument in enumerate(atom.arguments) if not isinstance(argument, SummationVariable))
    return listed(atom)._replace(one_row_per=tuple(kept))


class Catalog:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        # The code of any constant that no atom holds.
        self.absent = len(facts.constants)
        self.column = cache(self._column)
        self.values = cache(self._values)
        self.index = cache(self._index)

    @cached_property
    def numbers(self) -> Floats:
        """Each constant as a number, for the columns that sort numerically."""
        return np.array([as_number(constant) for constant in self.facts.constants])

    def _column(self, predicate: str, position: int) -> Ints:
        return self.facts.tables[predicate].arguments[:, position].astype(np.intp)

    def _values(self, predicate: str) -> Floats:
        """The value in each row, and at -1 that of an unlisted atom: false if closed, else unknown like a target."""
        table = self.facts.tables[predicate]
        return np.append(table.values, np.nan if table.is_open else 0.0)

    def _index(self, selection: Selection, key: tuple[int, ...]) -> Index:
        columns = [self.column(selection.predicate, position) for position in key]
        return Index(self._rows(selection), columns, self.absent + 1)

    def _rows(self, selection: Selection) -> Ints:
        if selection.one_row_per is not None:
            firsts = self.index(selection._replace(one_row_per=None), selection.one_row_per).firsts
            return firsts[firsts >= 0]
        table = self.facts.tables[selection.predicate]
        wanted = ~(table.values <= TRUTH_TOLERANCE) if selection.without_zeros else np.ones(len(table), np.bool_)
        for left, right in selection.equal_columns:
            wanted &= table.arguments[:, left] == table.arguments[:, right]
        return np.flatnonzero(wanted)


def as_number(constant: str) -> float:
    return float(canonical(constant, "Double") or "nan")
