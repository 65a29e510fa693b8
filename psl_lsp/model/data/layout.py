"""How a data file is laid out, judged from its first rows: separator, quoting, value column and header.

A file that LINQS can load is read as LINQS reads it. Any other reading is taken only if it is the one that fits.
"""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from psl_lsp.model.config import Predicate, canonical
from psl_lsp.model.data.rows import number_in
from psl_lsp.model.markup.nodes import shortened

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
# What Java's `trim` takes off the ends of a line.
BLANKS = "".join(map(chr, range(33)))

_SAMPLE_ROWS = 100
_MAX_HEADING_LINES = 20
_FILLED_LINE = re.compile(r"(?m)^[\x00-\t\x0b- ]*+[^\n]+(?:\n[\x00-\t\x0b- ]*+(?=\n))*+")
_ANY_SEPARATOR = re.compile(r"[;,| ]")
_NAME_AND_VALUE = re.compile(r'(.*?[^\s;,|]) *?[;,| ] *+"?([01]?[.,][0-9]+(?:[eE]-[0-9]+)?|[01])"?')
_WORDS = re.compile(r"[^\W\d](?:[^\W\d]| )*[12]?")
_REMARK = re.compile(r"#|//|%|sep=")
_VALUE_NAME = re.compile(
    r"(?i)(?<![a-z])(?:[pvw]|val|(?:truth)?value|truth|score|prob(?:ability)?|weight|belief|conf(?:idence)?"
    r"|sim(?:ilarity)?|rating|label|degree|strength)s?(?![a-z])"
)
_COLUMN_NAME = re.compile(
    r"(?i)(?:\w*[_ ]id|id|name|arg(?:ument)?|col(?:umn)?|source|target|src|dst|from|to|user|item|person|node|entity"
    r"|subject|object|label|category)[_ ]?[0-9]?"
)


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


@dataclass(frozen=True)
class Layout:
    """The first `heading` rows are a title or header. The next is read as an atom, but may be a `header` too."""

    dialect: Dialect
    width: int
    heading: int = 0
    header: Literal["no", "possible", "likely"] = "no"


def sample_of(text: str) -> list[re.Match[str]]:
    """The first lines that are not blank, each with the blank lines after it. Lines end in a line feed."""
    return list(islice(_FILLED_LINE.finditer(text), _SAMPLE_ROWS))


def layout_of(sample: list[str], predicate: Predicate, path: Path) -> Layout:
    """`sample` has the texts that `sample_of` found. Raises `AmbiguityError`."""
    is_csv = path.suffix.lower() == ".csv"
    dialect = _dialect(sample, predicate.arity, is_csv=is_csv)
    rows = [_cells(dialect, line) for line in sample]
    widths = Counter(len(row) for row in rows if len(row) in (predicate.arity, predicate.arity + 1))
    width = widths.most_common(1)[0][0] if widths else predicate.arity
    if (header := _header(rows, predicate)) is not None:
        return Layout(dialect, len(rows[header]), header + 1)
    if width == predicate.arity:
        _check_last_argument(rows, predicate.arity)
    heading = _title_length(sample, rows, width, predicate.arity)
    if width > predicate.arity or len(rows[heading]) != width:
        return Layout(dialect, width, heading)
    is_title = _stands_apart(sample, rows, heading) and " " in sample[heading].strip()
    if is_title or _resembles_header(rows[heading:], predicate) or (is_csv and _stands_out(rows[heading:])):
        return Layout(dialect, width, heading, "likely")
    has_only_words = all(map(_WORDS.fullmatch, rows[heading])) and _is_unlike(rows[heading], rows[heading + 1 :])
    return Layout(dialect, width, heading, "possible" if has_only_words else "no")


def other_separator(line: str, arity: int) -> str | None:
    """The name of a separator other than the tab with which a line would be a row."""
    return next((name for name, cells in _other_readings(line) if len(cells) > 1 and _is_row(cells, arity)), None)


def _dialect(sample: list[str], arity: int, *, is_csv: bool) -> Dialect:
    tabbed = [line.strip(BLANKS).split("\t") for line in sample]
    with_tabs = [cells for cells in tabbed if len(cells) > 1]
    if 2 * len(with_tabs) >= len(sample) or any(_is_row(cells, arity) for cells in with_tabs[:_MAX_HEADING_LINES]):
        return Dialect(quoted=_is_quoted(with_tabs))
    if arity == 1:
        # Any line could be one constant, so only the file's name can say that a comma sets off a value.
        for dialect in map(Dialect, ";," * is_csv):
            if 2 * sum(len(_cells(dialect, line)) > 1 for line in sample) >= len(sample):
                return dialect
        if is_csv and any(line.startswith('"') for line in sample):
            return Dialect(quoted=True)
        return Dialect(quoted=_is_quoted(tabbed))
    readings = {separator: [_cells(Dialect(separator), line) for line in sample] for separator in list(SEPARATORS)[1:]}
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


def _fit(rows: list[list[str]], arity: int) -> tuple[int, int]:
    """How many rows fit, and how many of those have no other separator left inside an argument."""
    fitting = [row for row in rows if _is_row(row, arity)]
    return len(fitting), sum(not _ANY_SEPARATOR.search("".join(row[:arity])) for row in fitting)


def _check_last_argument(rows: list[list[str]], arity: int) -> None:
    """Any text can be a constant, so in a file without values a last argument like `a 0.5` has two readings."""
    last = {index: row[-1].rstrip(",;") for index, row in enumerate(rows) if len(row) == arity and row[-1].strip(",;")}
    matches = {index: _NAME_AND_VALUE.fullmatch(cell[-200:]) for index, cell in last.items()}
    found = {index: match for index, match in matches.items() if match and 0 <= number_in(match[2]) <= 1}
    fractions = sum(len(match[2]) > 1 for match in found.values())
    # `Level 0` and `Level 1` would be one atom twice, so they are constants.
    distinct = len({match[1] for match in found.values()}) == len(found)
    nearly_all = len(found) >= max(len(last) - 1, min(len(last), 2))
    if found and (2 * fractions >= len(last) or (arity == 1 and distinct and nearly_all)):
        index, match = next(iter(found.items()))
        whole, name = shortened(match[0]), shortened(match[1])
        raise AmbiguityError(
            index,
            f"`{whole}` has no tab, so it could be one constant or `{name}` with the value {match[2]}. "
            "Put a tab before each value, or add a tab and `1` to each row.",
        )


def _is_quoted(rows: list[list[str]]) -> bool:
    """Between tabs, a quote is part of the constant unless all that is not a number has quotes."""
    texts = (cell for row in rows for cell in row if math.isnan(number_in(cell)))
    first = next(texts, "")
    return _has_quotes(first) and all(map(_has_quotes, texts))


def _has_quotes(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'


def _header(rows: list[list[str]], predicate: Predicate) -> int | None:
    """The row that names the columns: one that has words where a row must have numbers."""
    arity = predicate.arity
    for index, row in enumerate(rows[:_MAX_HEADING_LINES]):
        below = [other for other in rows[index + 1 :] if other]
        if _is_valid(row, predicate):
            # With one argument, any title is also a valid row.
            if len(row) > 1 or not below or len(below[0]) == 1:
                return None
        elif _is_unlike(row, below) and (not below or _has_valid(below, len(row), predicate)):
            named_value = len(row) == arity + 1 and (_VALUE_NAME.search(row[-1]) or row[-1].upper() == predicate.key)
            named_columns = below and all(map(_COLUMN_NAME.fullmatch, row[:arity]))
            if named_value or named_columns or _heads_numbers(row, below) > 1:
                return index
    return None


def _has_valid(rows: list[list[str]], width: int, predicate: Predicate) -> bool:
    return any(len(row) == width and _is_valid(row, predicate) for row in rows)


def _resembles_header(rows: list[list[str]], predicate: Predicate) -> bool:
    if len(rows) < 2 or len(rows[0]) != predicate.arity or not _is_unlike(rows[0], rows[1:]):
        return False
    named = all(_COLUMN_NAME.fullmatch(cell) and not cell[-1].isdigit() for cell in rows[0])
    numbered = all(map(_COLUMN_NAME.fullmatch, rows[0])) and not any(map(_COLUMN_NAME.fullmatch, rows[1]))
    return named or numbered or rows[0][0].startswith("# ") or _heads_numbers(rows[0], rows[1:]) == predicate.arity


def _stands_out(rows: list[list[str]]) -> bool:
    """Whether the first row has only names of its own, although the other rows repeat their constants."""
    below = [cell for row in rows[1:] for cell in row]
    names = len(set(below)) < len(below) and all(map(_WORDS.fullmatch, rows[0]))
    return names and _is_unlike(rows[0], rows[1:])


def _is_unlike(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row has only words, none of which is also a constant."""
    return all(math.isnan(number_in(cell)) for cell in row) and set(row).isdisjoint(
        cell for other in below for cell in other
    )


def _heads_numbers(row: list[str], below: list[list[str]]) -> int:
    """In how many of a row's columns all the cells below it are numbers."""
    columns = zip(*(other for other in below if len(other) == len(row)), strict=True)
    return sum(not any(math.isnan(number_in(cell)) for cell in column) for column in columns)


def _title_length(sample: list[str], rows: list[list[str]], width: int, arity: int) -> int:
    """How many leading lines are remarks, or text that is neither a part of a row nor one with a wrong separator."""
    constants = {cell for row in rows if len(row) == width for cell in row}
    for index, (line, row) in enumerate(zip(sample[:_MAX_HEADING_LINES], rows, strict=False)):
        if len(row) == width:
            return index
        if not row or _REMARK.match(line):
            continue
        words = row[0].split()
        if len(row) > 1 or not constants.isdisjoint([*words, *row]):
            break
        if _stands_apart(sample, rows, index):
            if any(len(cells) == width and _is_row(cells, arity) for _, cells in _other_readings(line)):
                break
        elif arity == 1 or len(words) == 1 or other_separator(line, arity):
            break
    return 0


def _stands_apart(sample: list[str], rows: list[list[str]], index: int) -> bool:
    """Whether an empty row follows this one, and not the next as well."""
    followed = ["\n" in line or not after for line, after in zip(sample[index:][:2], rows[index + 1 :], strict=False)]
    return followed in ([True], [True, False])


def _other_readings(line: str) -> Iterator[tuple[str, list[str]]]:
    line = line.strip(BLANKS)
    for separator in list(SEPARATORS)[1:]:
        if separator in line:
            yield SEPARATORS[separator], _cells(Dialect(separator), line.replace("\t", separator))


def _is_row(cells: list[str], arity: int) -> bool:
    return len(cells) == arity or (len(cells) == arity + 1 and not math.isnan(number_in(cells[-1])))


def _is_valid(cells: list[str], predicate: Predicate) -> bool:
    typed = (canonical(cell, column) for cell, column in zip(cells, predicate.types, strict=False))
    return _is_row(cells, predicate.arity) and None not in typed


def _cells(dialect: Dialect, line: str) -> list[str]:
    with suppress(csv.Error):
        return dialect.cells(line)
    return [line]
