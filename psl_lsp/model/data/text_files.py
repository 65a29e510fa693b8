"""Data files with one atom on each line. A row's place is its line."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress, islice, repeat
from pathlib import Path

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import ModelError, counted
from psl_lsp.files import read_source
from psl_lsp.model.config import Predicate
from psl_lsp.model.data.columns import split_columns
from psl_lsp.model.data.layout import BLANKS, SEPARATORS, AmbiguityError, Dialect, Layout, layout_of, other_separator
from psl_lsp.model.data.rows import RowReader, Rows, expected_columns
from psl_lsp.model.markup.nodes import shortened
from psl_lsp.model.table_sources import EXPORT_ADVICE
from psl_lsp.source import Location
from psl_lsp.syntax.tokens import quote

MAX_DATA_BYTES = 2 * 2**30

_SAMPLE_ROWS = 100
# Bounds the working memory, whatever the size of the file.
_CHUNK = 2**24
_FILLED_LINE = re.compile(r"(?m)^[\x00-\t\x0b- ]*+[^\n]+(?:\n[\x00-\t\x0b- ]*+(?=\n))*+")
_OTHER_SPACE = re.compile(r"[^\S \n]")

# These are searched for in the distinct constants of a column, each between two tabs.
_SLIPS = [
    (re.compile(r"\t\t"), "This row has an empty argument."),
    (re.compile(r"\t | \t"), "The constant `{}` includes the spaces beside the tab."),
    (re.compile("[\ufeff\u200b]|\t\xa0|\xa0\t"), "The constant `{}` includes an invisible character."),
]
_LAST_COLUMN_SLIPS = [
    (
        re.compile(r" (?:0\.[0-9]+|1\.0+)\t"),
        "`{}` is read as one constant. If it ends in a value, put a tab before that.",
    ),
    (
        re.compile(r"\A(?=(?:\t(?:0(?:\.[0-9]+)?|1(?:\.0+)?))++\t\Z).*?\t0\.[0-9]*[1-9]"),
        "`{}` is read as the last argument, but its whole column looks like values. An argument may be missing.",
    ),
]


def read_text_file(path: Path, predicate: Predicate, advance: Callable[[float], None]) -> Rows:
    """`advance` hears which part of the file is done."""
    try:
        source = read_source(path, MAX_DATA_BYTES)
    except ModelError as error:
        reader = RowReader(predicate, lambda _: Location(path))
        reader.diagnostics += error.diagnostics
        return reader.finish()
    text = source.text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in source.text else source.text
    lines = _Lines(path, text)
    reader = RowReader(predicate, lines.locate)
    if source.byte_order_mark:
        message = "This file starts with a byte-order mark, which LINQS takes for a part of the first constant."
        reader.report("linqs-differs", "warning", 0, message)
    del source
    if heading := _read_heading(path, text, reader):
        layout, start = heading
        line = text.count("\n", 0, start)
        for chunk, end in _chunks(text, start):
            line += _read_chunk(chunk, line, layout, reader)
            advance(end / len(text))
        rows = reader.finish()
        _check_constants(rows, reader, layout.width)
        return replace(rows, diagnostics=reader.diagnostics)
    return reader.finish()


class _Lines:
    """Finds the few lines that a diagnostic is about, without an index of all of them."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.line = self.offset = 0

    def locate(self, line: int) -> Location:
        if line < self.line:
            self.line = self.offset = 0
        while self.line < line:
            self.line, self.offset = self.line + 1, self.text.index("\n", self.offset) + 1
        end = self.text.find("\n", self.offset)
        return Location(self.path, line, 0, line, (len(self.text) if end < 0 else end) - self.offset)


def _read_heading(path: Path, text: str, reader: RowReader) -> tuple[Layout, int] | None:
    """The layout and the offset of the first row. None if there is no row, or no one way to read the rows."""
    sample = list(islice(_FILLED_LINE.finditer(text), _SAMPLE_ROWS))
    if not sample:
        return None

    def line_of(row: int) -> int:
        return text.count("\n", 0, sample[row].start())

    try:
        layout = layout_of([line[0] for line in sample], reader.predicate, path)
    except AmbiguityError as error:
        reader.report("bad-data-row", "error", line_of(error.row), str(error))
        return None
    first = line_of(min(layout.heading, len(sample) - 1))
    if layout.heading:
        message = f"Skipped {counted(layout.heading, 'line')} as a title or header, which LINQS would refuse."
        reader.report("linqs-differs", "warning", line_of(0), message)
    if layout.dialect.separator != "\t":
        message = f"The columns are separated by {SEPARATORS[layout.dialect.separator]}. LINQS reads tabs only."
        reader.report("linqs-differs", "warning", first, f"{message} {EXPORT_ADVICE}")
    elif layout.dialect.quoted:
        reader.report("linqs-differs", "warning", first, "LINQS takes the quotes for a part of each constant.")
    if layout.doubtful_header:
        message = f"This row is read as an atom of `{reader.predicate.name}`. If it is a heading, delete it."
        reader.report("bad-data-row", "warning", first, message)
    return layout, sample[layout.heading - 1].end() + 1 if layout.heading else 0


def _chunks(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Runs of whole lines without the last line break, and where each ends."""
    while start < len(text):
        end = text.find("\n", min(start + _CHUNK, len(text) - 1))
        end = len(text) if end < 0 else end
        yield text[start:end], end
        start = end + 1


def _read_chunk(chunk: str, first_line: int, layout: Layout, reader: RowReader) -> int:
    """Returns the number of lines."""
    count = chunk.count("\n") + 1
    places = np.arange(first_line, first_line + count, dtype=np.int32)
    width = layout.width
    if (tabbed := _simply_tabbed(chunk, layout.dialect)) and (columns := split_columns(tabbed, width)):
        reader.add(columns, places)
        return count
    lines = chunk.split("\n")
    if layout.dialect != Dialect():
        lines = _with_tabs(lines, places, layout.dialect, reader)
    lines = list(map(str.strip, lines, repeat(BLANKS)))
    widths = np.fromiter(map(str.count, lines, repeat("\t")), np.int32, count) + np.fromiter(
        map(bool, lines), np.int32, count
    )
    fitting = widths == width
    misfits = np.flatnonzero(~fitting & (widths > 0))
    reader.reject(misfits, places, lambda row: _misfit(lines[row], layout, reader.predicate))
    if columns := split_columns("\n".join(compress(lines, fitting.tolist())), width):
        reader.add(columns, places[fitting])
    return count


def _simply_tabbed(chunk: str, dialect: Dialect) -> str | None:
    """The lines with tabs between their columns, unless that takes more than replacing the separator."""
    if dialect == Dialect():
        return chunk
    mark = dialect.separator
    if any(text in chunk for text in ('"', "\t", mark * 2, f"{mark} ", f" {mark}")) or _OTHER_SPACE.search(chunk):
        return None
    return chunk.replace(mark, "\t")


def _with_tabs(lines: list[str], places: Ints, dialect: Dialect, reader: RowReader) -> list[str]:
    rewritten, unpaired, gaps = [], [], []
    for row, line in enumerate(lines):
        try:
            cells = dialect.cells(line)
        except csv.Error:
            unpaired.append(row)
            cells = []
        if "" in cells:
            gaps.append(row)
            cells = []
        rewritten.append("\t".join(cells))
    reader.reject(np.array(unpaired), places, lambda _: "The quotes in this row do not enclose whole columns.")
    reader.reject(np.array(gaps), places, lambda _: f"This row of `{reader.predicate.name}` has an empty column.")
    return rewritten


def _misfit(line: str, layout: Layout, predicate: Predicate) -> str:
    found = line.count("\t") + 1
    if found in (predicate.arity, predicate.arity + 1):
        message = (
            f"Expected {layout.width} column{'s' * (layout.width > 1)} for `{predicate.name}` but found {found}. "
            "In one file, either all rows have a value or none has."
        )
    else:
        message = expected_columns(predicate, found)
    if layout.dialect.separator != "\t":
        return f"{message} The columns of this file are separated by {SEPARATORS[layout.dialect.separator]}."
    if found < layout.width and (separator := other_separator(line, predicate.arity)):
        return f"{message} Columns are separated by tabs, and this row has {separator}."
    if found == 1 and (separator := next((mark for mark in ",;" if mark in line), None)):
        count = line.count(separator) + 1
        advice = " To choose columns by their names, write `{file: FILE, columns: [NAMES]}` in the config."
        return f"{message} Split at its {SEPARATORS[separator]}, it would have {count}." + advice * (
            count > predicate.arity
        )
    if "\t\t" in line:
        return f"{message} Two tabs in a row make an empty column."
    if line.startswith(("#", "//")):
        return f"{message} Data files have no comments."
    return message


def _check_constants(rows: Rows, reader: RowReader, width: int) -> None:
    """Any text is a constant, as in LINQS. Reports the first that looks like a slip in laying out the columns."""
    for column, (constants, codes) in enumerate(zip(rows.constants, rows.codes, strict=True)):
        if not constants or reader.predicate.types[column] == "Double":
            continue
        joined = "\t".join(["", *constants, ""])
        for pattern, message in _SLIPS + _LAST_COLUMN_SLIPS * (column + 1 == width):
            if pattern.search(joined):
                row = np.argmax(np.array([bool(pattern.search(f"\t{text}\t")) for text in constants])[codes])
                shown = quote(shortened(constants[codes[row]]))
                reader.report("bad-data-row", "warning", int(rows.places[row]), message.format(shown))
                return
