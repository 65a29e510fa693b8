"""Many assignments of constants to the variables of one rule, and the questions that a rule asks of them."""

import operator
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine.grounding.catalog import Catalog, Selection, as_number, listed
from psl_lsp.engine.grounding.index import Index
from psl_lsp.model.config import ArgumentType
from psl_lsp.syntax.tree import Atom, Comparison, Constant, Expression, Group, Junction, Not, Variable

# Work is done in batches that fit the processor's cache, so memory follows the result and not the joins.
BATCH_SIZE = 2**16

_COMPARE = {"==": operator.eq, "!=": operator.ne, "%": operator.lt}


class Origin(NamedTuple):
    """The term, and the column of its predicate, that gives a variable its constant."""

    term: int
    predicate: str
    position: int


@dataclass(frozen=True, eq=False)
class Bindings:
    """`rows` has, for each term that is matched so far, the table row that each binding chose."""

    catalog: Catalog
    size: int = 1
    rows: dict[int, Ints] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)

    def take(self, chosen: Ints) -> "Bindings":
        return replace(self, size=len(chosen), rows={term: rows.take(chosen) for term, rows in self.rows.items()})

    def where(self, wanted: Flags) -> "Bindings":
        return self if wanted.all() else self.take(np.flatnonzero(wanted))

    def matching(self, term: int, atom: Atom, rows: Ints) -> "Bindings":
        """These bindings with a row each for one more term, which binds its plain variables."""
        return self._extended(term, atom, rows, summed=False)

    def summing(self, term: int, atom: Atom, rows: Ints) -> "Bindings":
        """These bindings with one summand each of a term, which binds its summation variables too."""
        return self._extended(term, atom, rows, summed=True)

    def codes(self, variable: str) -> Ints:
        term, predicate, position = self.origins[variable]
        return self.catalog.column(predicate, position).take(self.rows[term])

    def probe(self, atom: Atom, selection: Selection) -> tuple[Index, Ints]:
        """The index that holds the atom's matches, and the group of matches of each binding."""
        facts = self.catalog.facts
        key: dict[int, Ints] = {}
        for position, argument in enumerate(atom.arguments):
            if isinstance(argument, Constant):
                code = facts.code(argument.value, facts.tables[atom.key].predicate.types[position])
                key[position] = np.array([self.catalog.absent if code is None else code])
            elif argument.name in self.origins:
                key[position] = self.codes(argument.name)
        index = self.catalog.index(selection, tuple(key))
        return index, index.groups(list(key.values()), self.size)

    def find(self, atom: Atom) -> Ints:
        """The row of an atom whose variables are all bound; -1 where it is not listed."""
        index, groups = self.probe(atom, listed(atom))
        return index.firsts.take(groups)

    def holds(self, condition: Expression) -> Flags:
        """The truth of a comparison or a filter, in which an atom is true if its value is above 0."""
        match condition:
            case Atom():
                return self.catalog.values(condition.key).take(self.find(condition)) > 0
            case Comparison():
                return np.broadcast_to(_COMPARE[condition.operator](*self._operands(condition)), self.size)
            case Not():
                return ~self.holds(condition.operand)
            case Group():
                return self.holds(condition.inner)
            case Junction():
                truths = np.array([self.holds(part) for part in condition.parts])
                return np.asarray(truths.all(axis=0) if condition.operator == "&" else truths.any(axis=0))
        raise TypeError(f"{condition} is no condition")

    def _extended(self, term: int, atom: Atom, rows: Ints, *, summed: bool) -> "Bindings":
        origins = {
            argument.name: Origin(term, atom.key, position)
            for position, argument in enumerate(atom.arguments)
            if isinstance(argument, Variable) or (summed and not isinstance(argument, Constant))
        }
        return replace(self, rows=self.rows | {term: rows}, origins=origins | self.origins)

    def _operands(self, comparison: Comparison) -> Sequence[Ints | Floats | float | str]:
        """Both sides, as values that compare as their constants do."""
        sides = (comparison.left, comparison.right)
        types = [self._type_of(side.name) for side in sides if isinstance(side, Variable)]
        if not types:
            return [side.value for side in sides if isinstance(side, Constant)]
        is_numeric = not {"UniqueStringID", "String"} & set(types)
        if is_numeric and comparison.operator == "%":
            numbers = self.catalog.numbers
            return [
                numbers.take(self.codes(side.name)) if isinstance(side, Variable) else as_number(side.value)
                for side in sides
            ]
        return [
            self.codes(side.name) if isinstance(side, Variable) else self._rank(side.value, types[0]) for side in sides
        ]

    def _type_of(self, variable: str) -> ArgumentType:
        _, predicate, position = self.origins[variable]
        return self.catalog.facts.tables[predicate].predicate.types[position]

    def _rank(self, constant: str, column: ArgumentType) -> float:
        """A constant that no atom holds falls between two codes."""
        code = self.catalog.facts.code(constant, column)
        return bisect_left(self.catalog.facts.constants, constant) - 0.5 if code is None else code


def batches(sizes: Ints) -> Iterator[Ints]:
    """The positions of some sizes in runs that each add up to about one batch."""
    totals = np.cumsum(sizes)
    start = 0
    while start < len(sizes):
        end = max(start + 1, int(np.searchsorted(totals, totals[start] - sizes[start] + BATCH_SIZE, side="right")))
        yield np.arange(start, end)
        start = end


def spread(count: int, total: int) -> Ints:
    """A repeatable sample: one position from each of `count` equal parts of `range(total)`."""
    parts = np.arange(count)
    # The golden ratio keeps the sample from falling into step with a period in the data.
    return np.minimum((parts + parts * 0.6180339887498949 % 1) * (total / count), total - 1).astype(np.intp)
