"""The listed atoms of a model, in arrays. Their order is canonical: it does not depend on the order of the rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.diagnostics import Diagnostic
from psl_lsp.model.config import ArgumentType, DataSource, Predicate, canonical, composed
from psl_lsp.source import Location
from psl_lsp.syntax.tokens import quote


@dataclass(frozen=True, eq=False)
class Table:
    """The observations and targets of one predicate: distinct rows of constant codes, sorted by argument.

    Row `i` is atom `first_atom + i`, and was read from `predicate.sources[sources[i]]`: if that is a file, from line
    `lines[i]`. A target's value is NaN, and so is a truth value that is not given. A table that lacks a file or a row
    is not `complete`. `unlisted_truth` has the truth values of atoms that it does not list.
    """

    predicate: Predicate
    is_open: bool
    first_atom: int
    arguments: Ints
    values: Floats
    truth: Floats
    sources: Ints
    lines: Ints
    complete: bool = True
    unlisted_truth: Floats = field(default_factory=lambda: np.empty(0))
    unlisted_arguments: np.ndarray | None = None
    """The arguments of those atoms, as texts, if there are any."""

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def is_target(self) -> Flags:
        return np.isnan(self.values)

    def has_same_atoms(self, other: "Table") -> bool:
        """Both must code constants alike."""
        return (
            (self.first_atom, self.is_open, self.predicate.types)
            == (other.first_atom, other.is_open, other.predicate.types)
            and np.array_equal(self.arguments, other.arguments)
            and np.array_equal(self.values, other.values, equal_nan=True)
        )


@dataclass(frozen=True, eq=False)
class Facts:
    """A constant's code is its index in `constants`, which is sorted as text. Tables are in the order of their keys.

    Atoms are numbered across all tables. Targets have a second numbering, which the solver uses.
    """

    constants: list[str]
    tables: dict[str, Table]
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @cached_property
    def values(self) -> Floats:
        """The value of each atom; NaN for a target."""
        return np.concatenate([np.empty(0), *(table.values for table in self.tables.values())])

    @cached_property
    def target_atoms(self) -> Ints:
        """The atom number of each target."""
        return np.flatnonzero(np.isnan(self.values))

    @cached_property
    def target_numbers(self) -> Ints:
        """The target number of each atom; -1 for an observation."""
        numbers = np.full(len(self.values), -1, np.int32)
        numbers[self.target_atoms] = np.arange(len(self.target_atoms))
        return numbers

    def says_the_same(self, other: "Facts") -> bool:
        """Whether both have the same atoms, values and truth, from whichever files and lines."""
        return self is other or (
            (self.constants, list(self.tables)) == (other.constants, list(other.tables))
            and all(
                mine.has_same_atoms(theirs) and np.array_equal(mine.truth, theirs.truth, equal_nan=True)
                for mine, theirs in zip(self._ordered, other._ordered, strict=True)
            )
        )

    def code(self, text: str, column: ArgumentType) -> int | None:
        """The code of a constant as a column of that type reads it, if any atom holds it in any encoding of accents."""
        constant = canonical(text, column)
        if constant is None:
            return None
        code = bisect_left(self.constants, constant)
        if self.constants[code : code + 1] == [constant]:
            return code
        return None if constant.isascii() else self._accented.get(composed(constant))

    def spelling(self, text: str, column: ArgumentType) -> str | None:
        """A constant as the data spells it, or else in its usual spelling. None if the column cannot hold it."""
        if (code := self.code(text, column)) is not None:
            return self.constants[code]
        return canonical(composed(text), column)

    def find(self, predicate: str, arguments: Sequence[str]) -> int | None:
        """The number of an atom, if it is listed."""
        table = self.tables.get(predicate.upper())
        if table is None or len(arguments) != table.predicate.arity:
            return None
        codes = [self.code(text, column) for text, column in zip(arguments, table.predicate.types, strict=True)]
        if None in codes:
            return None
        row = bisect_left(table.arguments, codes, key=np.ndarray.tolist)
        return table.first_atom + row if table.arguments[row : row + 1].tolist() == [codes] else None

    def table_of(self, atom: int) -> Table:
        return self._ordered[bisect_right(self._ordered, atom, key=lambda table: table.first_atom) - 1]

    def arguments_of(self, atom: int) -> tuple[str, ...]:
        table = self.table_of(atom)
        return tuple(self.constants[code] for code in table.arguments[atom - table.first_atom])

    def text_of(self, atom: int) -> str:
        return atom_text(self.table_of(atom).predicate.name, self.arguments_of(atom))

    def location_of(self, atom: int) -> Location:
        """The data row that lists an atom."""
        table = self.table_of(atom)
        row = atom - table.first_atom
        return row_location(table.predicate.sources[table.sources[row]], int(table.lines[row]), self.arguments_of(atom))

    @cached_property
    def _accented(self) -> dict[str, int]:
        return {composed(constant): code for code, constant in enumerate(self.constants) if not constant.isascii()}

    @cached_property
    def _ordered(self) -> list[Table]:
        return list(self.tables.values())


def atom_text(predicate: str, arguments: Sequence[str]) -> str:
    return f"{predicate}({', '.join(map(quote, arguments))})"


def row_location(source: DataSource, line: int, arguments: Sequence[str]) -> Location:
    if not isinstance(source.content, Path) or source.is_parquet:
        return source.location
    return Location(source.content, line, 0, line, len("\t".join(arguments)))
