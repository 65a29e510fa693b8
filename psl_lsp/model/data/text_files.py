"""Data files with one atom on each line. A row's place is its line."""

import csv
from collections.abc import Callable
from dataclasses import replace
from itertools import compress, repeat
from pathlib import Path

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import ModelError, counted
from psl_lsp.model.config import Predicate
from psl_lsp.model.data.columns import split_columns
from psl_lsp.model.data.dialects import BLANKS, SEPARATORS, AmbiguityError, Dialect, other_separator
from psl_lsp.model.data.layout import Layout, layout_of, sample_of
from psl_lsp.model.data.lines import chunks, read_data_text, simply_tabbed
from psl_lsp.model.data.rows import UNPAIRED_QUOTES, RowReader, Rows, expected_columns
from psl_lsp.model.data.slips import header_doubt, with_first_slip
from psl_lsp.model.table_sources import EXPORT_ADVICE
from psl_lsp.source import Location


def read_text_file(path: Path, predicate: Predicate, advance: Callable[[float], None]) -> Rows:
    """`advance` hears which part of the file is done."""
    try:
        source = read_data_text(path)
    except ModelError as error:
        reader = RowReader(predicate, lambda _: Location(path))
        reader.diagnostics += error.diagnostics
        return reader.finish()
    text = source.text
    reader = RowReader(predicate, _Lines(path, text).locate)
    if source.byte_order_mark:
        message = "This file starts with a byte-order mark, which LINQS takes for a part of the first constant."
        reader.report("linqs-differs", "warning", 0, message)
    if not (heading := _read_heading(path, text, reader)):
        return reader.finish()
    layout, start = heading
    line = text.count("\n", 0, start)
    for chunk, end in chunks(text, start):
        line += _read_chunk(chunk, line, layout, reader)
        advance(end / len(text))
    rows = with_first_slip(reader, layout.width)
    return replace(rows, may_have_header=layout.header != "no" and rows.complete)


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
    sample = sample_of(text)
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
    if layout.header == "likely":
        reader.report("bad-data-row", "warning", first, header_doubt(reader.predicate))
    return layout, sample[layout.heading - 1].end() + 1 if layout.heading else 0


def _read_chunk(chunk: str, first_line: int, layout: Layout, reader: RowReader) -> int:
    """Returns the number of lines."""
    count = chunk.count("\n") + 1
    places = np.arange(first_line, first_line + count, dtype=np.int32)
    width = layout.width
    tabbed = chunk if layout.dialect == Dialect() else simply_tabbed(chunk, layout.dialect.separator)
    if tabbed and (columns := split_columns(tabbed, width, range(width))):
        reader.add(columns, places)
        return count
    lines = chunk.split("\n")
    if layout.dialect != Dialect():
        lines = _with_tabs(lines, places, layout.dialect, reader)
    lines = list(map(str.strip, lines, repeat(BLANKS)))
    widths = np.fromiter(map(str.count, lines, repeat("\t")), np.int32, count)
    widths += np.fromiter(map(bool, lines), np.bool_, count)
    fitting = widths == width
    misfits = np.flatnonzero(~fitting & (widths > 0))

    def reason(row: int) -> str:
        is_title = places[row] == 0 and widths[row] == 1 and fitting.any()
        return _misfit(lines[row], layout, reader.predicate) + " If this line is a title, delete it." * bool(is_title)

    reader.reject(misfits, places, reason)
    if columns := split_columns("\n".join(compress(lines, fitting.tolist())), width, range(width)):
        reader.add(columns, places[fitting])
    return count


def _with_tabs(lines: list[str], places: Ints, dialect: Dialect, reader: RowReader) -> list[str]:
    rewritten, unpaired, gaps, tabs = [], [], [], []
    for row, line in enumerate(lines):
        try:
            cells = dialect.cells(line)
        except csv.Error:
            unpaired.append(row)
            cells = []
        if "" in cells:
            gaps.append(row)
            cells = []
        elif "\t" in line and any("\t" in cell for cell in cells):
            tabs.append(row)
            cells = []
        rewritten.append("\t".join(cells))
    reader.reject(np.array(unpaired), places, lambda _: UNPAIRED_QUOTES)
    reader.reject(np.array(gaps), places, lambda _: f"This row of `{reader.predicate.name}` has an empty column.")
    reader.reject(np.array(tabs), places, lambda _: "A column of this row has a tab in it.")
    return rewritten


def _misfit(line: str, layout: Layout, predicate: Predicate) -> str:
    found = line.count("\t") + 1
    if found in (predicate.arity, predicate.arity + 1):
        message = (
            f"Expected {counted(layout.width, 'column')} for `{predicate.name}` but found {found}. "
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
        message += f" Split at its {SEPARATORS[separator]}, it would have {count}."
        advice = " To choose columns by their names, write `{file: FILE, columns: [NAMES]}` in the config."
        return message + advice if count > predicate.arity else message
    if "\t\t" in line:
        return f"{message} Two tabs in a row make an empty column."
    if line.startswith(("#", "//")):
        return f"{message} Data files have no comments."
    return message
