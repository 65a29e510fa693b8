"""Data files with one atom on each line. A row's place is its line."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import compress, islice, repeat
from pathlib import Path

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import ModelError
from psl_lsp.files import read_source
from psl_lsp.model.config import Predicate
from psl_lsp.model.data.layout import BLANKS, SEPARATORS, AmbiguityError, Dialect, Layout, layout_of, other_separator
from psl_lsp.model.data.rows import RowReader, Rows, expected_columns
from psl_lsp.model.markup.nodes import shortened
from psl_lsp.source import Location

MAX_DATA_BYTES = 2 * 2**30

_SAMPLE_ROWS = 100
# Cells exist as Python objects for one chunk at a time. This many characters of them stay in the processor's cache.
_CHUNK = 2**16
_FILLED_LINE = re.compile(r"(?m)^[\x00-\t\x0b- ]*+[^\n]+")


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
    if heading := _read_heading(text, reader):
        layout, start = heading
        line = text.count("\n", 0, start)
        for chunk, end in _chunks(text, start):
            line += _read_chunk(chunk, line, layout, reader)
            advance(end / len(text))
    rows = reader.finish()
    _check_padding(rows, reader)
    return rows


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


def _read_heading(text: str, reader: RowReader) -> tuple[Layout, int] | None:
    """The layout and the offset of the first row. None if there is no row, or no one way to read the rows."""
    sample = list(islice(_FILLED_LINE.finditer(text), _SAMPLE_ROWS))
    if not sample:
        return None

    def line_of(row: int) -> int:
        return text.count("\n", 0, sample[row].start())

    try:
        layout = layout_of([line[0] for line in sample], reader.predicate)
    except AmbiguityError as error:
        reader.report("bad-data-row", "error", line_of(error.row), str(error))
        return None
    first = line_of(layout.heading)
    if layout.heading:
        message = f"Here the rows start on line {first + 1}. LINQS knows no title or header, and refuses this line."
        reader.report("linqs-differs", "warning", line_of(0), message)
    if layout.dialect.separator != "\t":
        message = f"The columns are separated by {SEPARATORS[layout.dialect.separator]}. LINQS reads tabs only."
        reader.report("linqs-differs", "warning", first, message)
    elif layout.dialect.quoted:
        reader.report("linqs-differs", "warning", first, "LINQS takes the quotes for a part of each constant.")
    if layout.doubtful_header:
        message = f"This row is read as an atom of `{reader.predicate.name}`. If it is a header, delete it."
        reader.report("bad-data-row", "warning", first, message)
    return layout, sample[layout.heading].start()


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
    if layout.dialect == Dialect() and _is_tidy(chunk):
        # With each line break as a cell of its own, one split shows whether all rows have the right width.
        cells = chunk.replace("\n", "\t\n\t").split("\t")
        if len(cells) == count * (width + 1) - 1 and cells[width :: width + 1].count("\n") == count - 1:
            reader.add([cells[column :: width + 1] for column in range(width)], places)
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
    if fitting.any():
        cells = "\t".join(compress(lines, fitting.tolist())).split("\t")
        reader.add([cells[column::width] for column in range(width)], places[fitting])
    return count


def _is_tidy(chunk: str) -> bool:
    """Whether no line is empty, or starts or ends with a blank."""
    octets = np.frombuffer(f"\n{chunk}\n".encode(), np.uint8)
    blank, breaks = octets <= ord(" "), octets == ord("\n")
    return not ((breaks[1:] & blank[:-1]).any() or (breaks[:-1] & blank[1:]).any())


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
    if "\t\t" in line:
        return f"{message} Two tabs in a row make an empty column."
    if line.startswith(("#", "//")):
        return f"{message} Data files have no comments."
    return message


def _check_padding(rows: Rows, reader: RowReader) -> None:
    """Blanks beside a tab stay in the constant, as in LINQS, and then it joins with nothing."""
    for constants, codes in zip(rows.constants, rows.codes, strict=True):
        joined = "\t".join(["", *constants, ""])
        if constants and ("\t " in joined or " \t" in joined or "\t\t" in joined):
            code = next(code for code, text in enumerate(constants) if not text or text != text.strip(" "))
            message = "This row has an empty column, which is read as an empty constant."
            if constants[code]:
                message = f'The constant `"{shortened(constants[code])}"` includes the spaces beside the tab.'
            reader.report("bad-data-row", "warning", int(rows.places[np.argmax(codes == code)]), message)
            return
