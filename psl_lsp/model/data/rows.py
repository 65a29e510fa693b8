"""The rows of one source, in arrays. Each kind of source splits its rows into cells for a `RowReader`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.diagnostics import Diagnostic, Severity, counted, errors_in, shortened
from psl_lsp.model.config import ArgumentType, Partition, Predicate, canonical
from psl_lsp.model.data.columns import Column, GrowingColumn
from psl_lsp.model.facts import row_location
from psl_lsp.source import Location

MAX_REPORTED_ROWS = 20
UNPAIRED_QUOTES = "The quotes in this row do not enclose whole columns."


@dataclass(frozen=True, eq=False)
class Rows:
    """`codes[i]` indexes `constants[i]`, which are those of argument `i`. `places` lead back to the rows' locations.

    If it `may_have_header`, the other sources may tell whether its first row is one.
    """

    constants: list[Sequence[str]]
    codes: list[Ints]
    values: Floats
    places: Ints
    diagnostics: list[Diagnostic]
    may_have_header: bool = False

    @property
    def complete(self) -> bool:
        return not errors_in(self.diagnostics)


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of `predicate.sources[source]`; or, with no `source`, the inline rows of a partition."""

    predicate: Predicate
    partition: Partition
    source: int | None
    rows: Rows

    def location(self, row: int) -> Location:
        place = int(self.rows.places[row])
        arguments = [texts[codes[row]] for texts, codes in zip(self.rows.constants, self.rows.codes, strict=True)]
        return row_location(self.predicate.sources[place if self.source is None else self.source], place, arguments)


class RowReader:
    """Takes rows in batches, by column. Python looks at each distinct constant once, and at no single good row."""

    def __init__(self, predicate: Predicate, locate: Callable[[int], Location]) -> None:
        self.predicate = predicate
        self.locate = locate
        self.diagnostics: list[Diagnostic] = []
        self._arguments = [GrowingColumn() for _ in predicate.types]
        self._values: list[Floats] = [np.empty(0)]
        self._places: list[Ints] = [np.empty(0, np.int32)]
        self._rejected: list[tuple[int, str]] = []
        self._rejected_count = 0
        self._has_decimal_commas = False

    def add(self, columns: Sequence[Column], places: Ints) -> None:
        """`columns` are the arguments, and perhaps then the values."""
        arity = self.predicate.arity
        for argument, column in zip(self._arguments, columns[:arity], strict=True):
            argument.add(column)
        has_values = len(columns) > arity
        self._values.append(self._read_values(columns[arity], places) if has_values else np.ones(len(places)))
        self._places.append(places)

    def add_numbers(self, arguments: Sequence[Column], values: Floats, places: Ints) -> None:
        """Like `add`, for values that are numbers already."""
        self.add(arguments, places)
        fine = (values >= 0) & (values <= 1)
        self.reject(np.flatnonzero(~fine), places, lambda row: self._bad_value(str(values[row]), values[row]))
        self._values[-1] = np.where(fine, values, np.nan)

    def reject(self, rows: Ints, places: Ints, reason: Callable[[int], str]) -> None:
        """Reports some `rows` of a batch that has these `places`. `reason` is asked about the first few."""
        self._rejected_count += len(rows)
        self._rejected += [(int(places[row]), reason(row)) for row in rows[:MAX_REPORTED_ROWS].tolist()]
        self._rejected = sorted(self._rejected)[: MAX_REPORTED_ROWS + 1]

    def report(self, code: str, severity: Severity, place: int, message: str) -> None:
        self.diagnostics.append(Diagnostic(code, severity, message, self.locate(place)))

    def finish(self) -> Rows:
        values, places = np.concatenate(self._values), np.concatenate(self._places, dtype=np.int32)
        # The batches go as soon as they are joined, to keep the peak of memory low.
        self._values, self._places = [], []
        constants, codes = [], []
        for column_type in self.predicate.types:
            texts, local = self._arguments.pop(0).finish()
            codes.append(local)
            constants.append(self._typed(texts, column_type, local, values, places))
        for place, reason in self._rejected[:MAX_REPORTED_ROWS]:
            self.report("bad-data-row", "error", place, reason)
        if (unreported := self._rejected_count - MAX_REPORTED_ROWS) > 0:
            message = f"`{self.predicate.name}` has {counted(unreported, 'more bad row')} after this one."
            self.report("bad-data-row", "error", self._rejected[MAX_REPORTED_ROWS - 1][0], message)
        if not self._rejected_count:
            return Rows(constants, codes, values, places, list(self.diagnostics))
        good = ~np.isnan(values)
        for column, texts in enumerate(constants):
            constants[column], codes[column] = Column(texts, codes[column]).taken(good)
        return Rows(constants, codes, values[good], places[good], list(self.diagnostics))

    def _read_values(self, column: Column, places: Ints) -> Floats:
        """NaN marks a rejected row."""
        try:
            values = np.fromiter(map(float, column.texts), np.float64, len(column.texts))[column.codes]
        except ValueError:
            values = np.fromiter(map(number_in, column.texts), np.float64)[column.codes]
            self._note_decimal_comma(column, values, places)
        bad = np.flatnonzero(~((values >= 0) & (values <= 1)))
        advice = ""
        if len(bad) and column.cell(bad[0]).endswith("%"):
            advice = " Write a percentage such as 85% as 0.85."
        elif len(values) > 1 and np.isnan(values).all():
            advice = " The columns may be in another order."
        elif len(values) > 1 and len(bad) == 1 and places[bad[0]] == 0:
            advice = " If this row is a header, delete it."
        self.reject(bad, places, lambda row: self._bad_value(column.cell(row), values[row]) + advice)
        values[bad] = np.nan
        return values

    def _note_decimal_comma(self, column: Column, values: Floats, places: Ints) -> None:
        rows = np.flatnonzero(np.array(["," in text for text in column.texts])[column.codes] & ~np.isnan(values))
        if len(rows) and not self._has_decimal_commas:
            self._has_decimal_commas = True
            row = int(rows[0])
            message = f"LINQS refuses a decimal comma. Here `{shortened(column.cell(row))}` is read as {values[row]:g}."
            self.report("linqs-differs", "warning", int(places[row]), message)

    def _bad_value(self, cell: str, value: float) -> str:
        name, arguments = self.predicate.name, counted(self.predicate.arity, "argument")
        if math.isnan(value):
            return f"`{shortened(cell)}` is not a number. `{name}` has {arguments}, and then a value from 0 to 1."
        return f"A value of `{name}` must be from 0 to 1, but this one is {shortened(cell)}."

    def _typed(
        self, texts: Sequence[str], column: ArgumentType, codes: Ints, values: Floats, places: Ints
    ) -> Sequence[str]:
        """A column's constants in their canonical spelling. Rows with no such constant get the value NaN."""
        if column in ("UniqueStringID", "String"):
            return texts
        spellings = [canonical(text, column) for text in texts]
        if None in spellings:
            invalid = np.array([spelling is None for spelling in spellings])
            bad = np.flatnonzero(invalid[codes] & ~np.isnan(values))
            kind = "a number" if column == "Double" else "a whole number"
            expected = f"is not {kind}, but that argument of `{self.predicate.name}` has the type {column}."
            self.reject(bad, places, lambda row: f"`{shortened(texts[codes[row]])}` {expected}")
            values[bad] = np.nan
        return [spelling or "" for spelling in spellings]


def number_in(cell: str) -> float:
    """The number in a cell, with a decimal point or comma; NaN if there is none."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def expected_columns(predicate: Predicate, found: int) -> str:
    return (
        f"Expected {counted(predicate.arity, 'column')} for `{predicate.name}`, "
        f"or {predicate.arity + 1} with a value, but found {found}."
    )
