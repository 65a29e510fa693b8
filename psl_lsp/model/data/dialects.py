"""What separates the columns of a data file, and whether quotes enclose them."""

import csv
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from psl_lsp.model.data.rows import number_in

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
# What Java's `trim` takes off the ends of a line.
BLANKS = "".join(map(chr, range(33)))
MAX_HEADING_LINES = 20

_ANY_SEPARATOR = re.compile(r"[;,| ]")


class AmbiguityError(Exception):
    """The file has more than one reading. `row` counts the rows of the sample."""

    def __init__(self, row: int, message: str) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class Dialect:
    separator: str = "\t"
    quoted: bool = False

    def cells(self, line: str) -> list[str]:
        """Raises `csv.Error` if the quotes of the line do not pair up."""
        line = line.strip(BLANKS)
        if self.separator == "\t" and not self.quoted:
            return line.split("\t")
        if '"' in line:
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True, strict=True))
        else:
            cells = line.split(None if self.separator == " " else self.separator)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells


def dialect_of(sample: list[str], arity: int, *, is_csv: bool) -> Dialect:
    tabbed = [line.strip(BLANKS).split("\t") for line in sample]
    with_tabs = [cells for cells in tabbed if len(cells) > 1]
    if 2 * len(with_tabs) >= len(sample) or any(is_row(cells, arity) for cells in with_tabs[:MAX_HEADING_LINES]):
        return Dialect(quoted=_is_quoted(with_tabs))
    if arity == 1:
        # Any line could be one constant, so it takes the file's name or its fractions to say that it has columns.
        for dialect in map(Dialect, ";,"):
            rows = [cells_or_line(dialect, line) for line in sample]
            split = sum(len(row) > 1 if is_csv else _has_fraction(row) for row in rows)
            if 2 * split >= max(sum(map(bool, rows)), 1) or _has_empty_column(sample, rows, dialect.separator):
                return dialect
        if is_csv and any(line.startswith('"') for line in sample):
            return Dialect(quoted=True)
        return Dialect(quoted=_is_quoted(tabbed))
    readings = {
        separator: [cells_or_line(Dialect(separator), line) for line in sample] for separator in list(SEPARATORS)[1:]
    }
    fits = {separator: _fit(rows, arity) for separator, rows in readings.items()}
    best, second, *_ = sorted(fits, key=fits.__getitem__, reverse=True)
    if 2 * fits[best][0] < sum(map(bool, readings[best])) or not fits[best][0]:
        # No reading makes rows, but one with the right number of columns leads to the better message.
        return next((Dialect(mark) for mark in ";," if {*map(len, readings[mark])} == {arity + 1}), Dialect())
    if fits[best] == fits[second]:
        raise AmbiguityError(
            0,
            f"The columns could be separated by {SEPARATORS[best]} or by {SEPARATORS[second]}. Use tabs.",
        )
    return Dialect(best)


def other_separator(line: str, arity: int) -> str | None:
    """The name of a separator other than the tab with which a line would be a row."""
    return next((name for name, cells in other_readings(line) if len(cells) > 1 and is_row(cells, arity)), None)


def other_readings(line: str) -> Iterator[tuple[str, list[str]]]:
    line = line.strip(BLANKS)
    for separator in list(SEPARATORS)[1:]:
        if separator in line:
            yield SEPARATORS[separator], cells_or_line(Dialect(separator), line.replace("\t", separator))


def is_row(cells: list[str], arity: int) -> bool:
    return len(cells) == arity or (len(cells) == arity + 1 and not math.isnan(number_in(cells[-1])))


def cells_or_line(dialect: Dialect, line: str) -> list[str]:
    with suppress(csv.Error):
        return dialect.cells(line)
    return [line]


def _fit(rows: list[list[str]], arity: int) -> tuple[int, int]:
    """How many rows fit, and how many of those have no other separator left inside an argument."""
    fitting = [row for row in rows if is_row(row, arity)]
    return len(fitting), sum(not _ANY_SEPARATOR.search("".join(row[:arity])) for row in fitting)


def _has_fraction(row: list[str]) -> bool:
    return len(row) == 2 and len(row[1]) > 1 and 0 <= number_in(row[1]) <= 1 and not row[1].isdigit()


def _has_empty_column(sample: list[str], rows: list[list[str]], separator: str) -> bool:
    """A spreadsheet ends each line with a separator if a cell beside the only column was ever used."""
    return all(line.rstrip(BLANKS).endswith(separator) and len(row) < 2 for line, row in zip(sample, rows, strict=True))


def _is_quoted(rows: list[list[str]]) -> bool:
    """Between tabs, a quote is part of the constant unless all that is not a number has quotes."""
    texts = (cell for row in rows for cell in row if math.isnan(number_in(cell)))
    first = next(texts, "")
    return _has_quotes(first) and all(map(_has_quotes, texts))


def _has_quotes(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'
