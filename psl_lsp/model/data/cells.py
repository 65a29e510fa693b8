"""Tables whose cells are numbers, texts or dates, and may be missing. A row's place is its number."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any
from uuid import UUID

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import Diagnostic, Severity, listed, shortened
from psl_lsp.model.config import Predicate
from psl_lsp.model.data.columns import Column, column_of
from psl_lsp.model.data.rows import RowReader, Rows, expected_columns
from psl_lsp.source import Location

MAX_TABLE_ROWS = 50_000_000

Cells = Column | np.ndarray
"""One column: its texts, of which the empty one marks a missing cell; or an array of numbers."""


class TableError(Exception):
    """A table cannot be read at all. The text says why."""


class CellReader(RowReader):
    """Its findings are all at one place, so each names its row. `title` starts a sentence: "The table `ratings`"."""

    def __init__(self, predicate: Predicate, place: Location, title: str) -> None:
        super().__init__(predicate, lambda _: place)
        self.title = title

    def report(self, code: str, severity: Severity, place: int, message: str) -> None:
        super().report(code, severity, place, f"{self.title}, row {place + 1:,}: {message}")

    def refuse(self, code: str, reason: str) -> Rows:
        empty = RowReader(self.predicate, self.locate)
        empty.diagnostics.append(Diagnostic(code, "error", f"{self.title} cannot be read. {reason}", self.locate(0)))
        return empty.finish()


def add_cells(reader: RowReader, columns: Sequence[Cells], places: Ints) -> None:
    """Rows in which every cell is missing are passed over, like blank lines."""
    predicate = reader.predicate
    if len(columns) not in (predicate.arity, predicate.arity + 1):
        reader.reject(np.arange(len(places)), places, lambda _: expected_columns(predicate, len(columns)))
        return
    missing = np.array(list(map(_missing, columns)))
    gaps = np.asarray(missing.any(axis=0))
    if gaps.any():
        partial = np.flatnonzero(gaps & ~missing.all(axis=0))
        reader.reject(partial, places, lambda row: _gap(predicate, int(missing[:, row].argmax())))
        columns, places = [_taken(cells, ~gaps) for cells in columns], places[~gaps]
    if len(columns) == predicate.arity and predicate.types[-1] != "Double" and _looks_like_values(columns[-1]):
        message = "The last column is read as an argument, but looks like values. An argument may be missing."
        if not reader.diagnostics:
            reader.report("bad-data-row", "warning", int(places[0]), message)
    arguments = list(map(_as_text, columns[: predicate.arity]))
    if len(columns) > predicate.arity and isinstance(values := columns[-1], np.ndarray):
        reader.add_numbers(arguments, values.astype(np.float64), places)
    else:
        reader.add([*arguments, *map(_as_text, columns[predicate.arity :])], places)


def cells_of(values: Any) -> Cells:
    """A copy of a list, an array, or a column of pandas, Polars or Arrow."""
    if isinstance(values, list | tuple):
        kinds = set(map(type, values))
        if kinds == {float} or (kinds == {int} and max(map(abs, values)) < 2**63):
            return np.array(values)
        return column_of(values if kinds == {str} else list(map(_text_of, values)))
    array = np.asarray(values)
    if array.dtype.kind in "biuf" and array.ndim == 1:
        return array.copy()
    # In nanoseconds, times would turn into integers.
    return cells_of((array.astype("datetime64[us]") if array.dtype.kind == "M" else array).tolist())


def chosen_columns(names: Sequence[str], wanted: Sequence[str], predicate: Predicate) -> list[int]:
    """The positions of the `wanted` columns, or of all. Letter case counts only where it tells two names apart."""
    present = listed([f"`{shortened(name)}`" for name in names[:12]], total=len(names))
    positions = []
    for name in wanted:
        alike = [at for at, other in enumerate(names) if other.strip().casefold() == name.casefold()]
        found = [at for at in alike if names[at] == name] or alike
        if len(found) != 1:
            raise TableError(
                f"It has {'more than one' if found else 'no'} column `{shortened(name)}`. It has {present}."
            )
        positions += found
    positions = positions or list(range(len(names)))
    if len(positions) not in (predicate.arity, predicate.arity + 1):
        raise TableError(f"{expected_columns(predicate, len(positions))} Choose among {present} with `columns`.")
    return positions


def check_size(rows: int) -> None:
    if rows > MAX_TABLE_ROWS:
        raise TableError(f"It has more than the limit of {MAX_TABLE_ROWS:,} rows.")


def _gap(predicate: Predicate, column: int) -> str:
    what = f"Argument {column + 1}" if column < predicate.arity else "The value"
    return f"{what} of `{predicate.name}` is missing, or is no text, number or date."


def _text_of(value: object) -> str:
    """A whole number has one spelling, since arrays and data frames turn ids into floats."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int | np.integer | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating | Decimal):
        if math.isnan(value):
            return ""
        return str(int(value)) if math.isfinite(value) and value == int(value) else repr(float(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    # The missing time of pandas is a date that differs from itself.
    if isinstance(value, datetime.date | datetime.time | UUID) and value == value:
        return str(value).removesuffix(" 00:00:00")
    return ""


def _as_text(cells: Cells) -> Column:
    if isinstance(cells, Column):
        return cells
    distinct, codes = np.unique(cells, return_inverse=True)
    return Column(list(map(_text_of, distinct.tolist())), codes)


def _missing(cells: Cells) -> np.ndarray:
    if isinstance(cells, Column):
        return np.array([not text for text in cells.texts], np.bool_)[cells.codes]
    return np.asarray(np.isnan(cells))


def _taken(cells: Cells, kept: np.ndarray) -> Cells:
    return cells.taken(kept) if isinstance(cells, Column) else np.asarray(cells[kept])


def _looks_like_values(cells: Cells) -> bool:
    if isinstance(cells, Column):
        return False
    return bool(((cells >= 0) & (cells <= 1)).all() and ((cells > 0) & (cells < 1)).any())
