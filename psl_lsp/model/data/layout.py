"""How a data file is laid out, judged from its first rows: its dialect, its value column and its heading.

A file that LINQS can load is read as LINQS reads it. Any other reading is taken only if it is the one that fits.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from psl_lsp.diagnostics import shortened
from psl_lsp.model.config import Predicate, canonical
from psl_lsp.model.data.dialects import (
    MAX_HEADING_LINES,
    AmbiguityError,
    Dialect,
    cells_or_line,
    dialect_of,
    is_row,
    other_readings,
)
from psl_lsp.model.data.rows import number_in

_SAMPLE_ROWS = 100
_FILLED_LINE = re.compile(r"(?m)^[\x00-\t\x0b- ]*+[^\n]+(?:\n[\x00-\t\x0b- ]*+(?=\n))*+")
_NAME_AND_VALUE = re.compile(r'(.*?[^\s;,|]) *?[;,| ] *+"?([01]?[.,][0-9]+(?:[eE]-[0-9]+)?|[01])"?')
_WORDS = re.compile(r"[^\W\d](?:[^\W\d]| )*[12]?")
_DIGIT = re.compile("[0-9]")
_REMARK = re.compile(r"#|//|%|sep=")
_VALUE_NAME = re.compile(
    r"(?i)(?<![a-z])(?:[pvw]|val|(?:truth)?value|truth|score|prob(?:ability)?|weight|belief|conf(?:idence)?"
    r"|sim(?:ilarity)?|rating|label|degree|strength)s?(?![a-z])"
)
_NO_NUMBER = re.compile(r"(?i)na|nan|null|none|missing|unknown|true|false|yes|no|high|low")
_COLUMN_NAME = re.compile(
    r"(?i)(?:\w*[_ ]id|id|name|arg(?:ument)?|col(?:umn)?|source|target|src|dst|from|to|user|item|person|node|entity"
    r"|subject|object|label|category)[_ ]?[0-9]?"
)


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
    dialect = dialect_of(sample, predicate.arity, is_csv=is_csv)
    rows = [cells_or_line(dialect, line) for line in sample]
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
    has_words = all(" " in cell or _WORDS.fullmatch(cell) for cell in rows[heading])
    is_possible = has_words and _is_unlike(rows[heading], rows[heading + 1 :])
    return Layout(dialect, width, heading, "possible" if is_possible else "no")


def differs_in_form(row: list[str], below: list[list[str]]) -> bool:
    """Whether, in some column, the row alone has a capital or a space, or it alone has no digit."""
    marks = (lambda cell: cell[:1].isupper(), lambda cell: " " in cell, lambda cell: not _DIGIT.search(cell))
    below = [other for other in below if len(other) == len(row)]
    columns = zip(row, *below, strict=True)
    return len(below) > 2 and any(
        mark(own) and not any(map(mark, others)) for own, *others in columns for mark in marks
    )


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


def _header(rows: list[list[str]], predicate: Predicate) -> int | None:
    """The row that names the columns: one that has words where a row must have numbers."""
    arity = predicate.arity
    for index, row in enumerate(rows[:MAX_HEADING_LINES]):
        below = [other for other in rows[index + 1 :] if other]
        if _is_valid(row, predicate):
            # With one argument, any title is also a valid row.
            if len(row) > 1 or not below or len(below[0]) == 1:
                return None
        elif _is_unlike(row, below) and (not below or _has_valid(below, len(row), predicate)):
            named_value = len(row) == arity + 1 and (_VALUE_NAME.search(row[-1]) or row[-1].upper() == predicate.key)
            named_columns = below and all(map(_COLUMN_NAME.fullmatch, row[:arity]))
            if named_value or named_columns or _heads_numbers(row, below) > 1 or _names_columns(row, below, arity):
                return index
    return None


def _names_columns(row: list[str], below: list[list[str]], arity: int) -> bool:
    """Whether a row with a word above the values is no atom with a bad value, to judge by its arguments."""
    if len(row) != arity + 1 or not _WORDS.fullmatch(row[-1]) or _NO_NUMBER.fullmatch(row[-1]):
        return False
    first, *others = arguments = [cells[:arity] for cells in [row, *below]]
    return len(others) > 2 and (_stands_out(arguments) or differs_in_form(first, others))


def _has_valid(rows: list[list[str]], width: int, predicate: Predicate) -> bool:
    return any(len(row) == width and _is_valid(row, predicate) for row in rows)


def _resembles_header(rows: list[list[str]], predicate: Predicate) -> bool:
    if len(rows) < 2 or len(rows[0]) != predicate.arity or not _is_unlike(rows[0], rows[1:]):
        return False
    named = all(_COLUMN_NAME.fullmatch(cell) and not cell[-1].isdigit() for cell in rows[0])
    numbered = all(map(_COLUMN_NAME.fullmatch, rows[0])) and not any(map(_COLUMN_NAME.fullmatch, rows[1]))
    return named or numbered or rows[0][0].startswith("# ") or _heads_ids(rows[0], rows[1:])


def _heads_ids(row: list[str], below: list[list[str]]) -> bool:
    """Whether all cells below a row are numbers; or, for several columns, have a digit where the row has none."""
    has_ids = len(row) > 1 and len(below) > 2 and all(_DIGIT.search(cell) for other in below for cell in other)
    return (has_ids and not any(map(_DIGIT.search, row))) or _heads_numbers(row, below) == len(row)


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
    for index, (line, row) in enumerate(zip(sample[:MAX_HEADING_LINES], rows, strict=False)):
        if len(row) == width:
            return index
        if not row or _REMARK.match(line):
            continue
        words = row[0].split()
        if len(row) > 1 or not constants.isdisjoint([*words, *row]):
            break
        readings = [cells for _, cells in other_readings(line) if len(cells) == width]
        if any(width == arity or 0 <= number_in(cells[-1]) <= 1 for cells in readings):
            break
        if (arity == 1 or len(words) == 1) and not _stands_apart(sample, rows, index):
            break
    return 0


def _stands_apart(sample: list[str], rows: list[list[str]], index: int) -> bool:
    """Whether an empty row follows this one, and not the next as well."""
    followed = ["\n" in line or not after for line, after in zip(sample[index:][:2], rows[index + 1 :], strict=False)]
    return followed in ([True], [True, False])


def _is_valid(cells: list[str], predicate: Predicate) -> bool:
    typed = (canonical(cell, column) for cell, column in zip(cells, predicate.types, strict=False))
    return is_row(cells, predicate.arity) and None not in typed
