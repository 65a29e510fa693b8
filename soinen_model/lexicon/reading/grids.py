"""The cells of a text table or a workbook."""

import csv
import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from psl_lsp import read_source
from soinen_model.lexicon.reading.entries import MAX_FILE_BYTES, MAX_FORMS, refusal, tidy

MAX_COLUMNS = 2000
ROWS_ABOVE_HEADER = 50
# Neither zipfile nor openpyxl has one error for a damaged file.
DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    SyntaxError,
    LookupError,
    ValueError,
    TypeError,
)


class Row(NamedTuple):
    """`line` counts from 1. Cells are trimmed, and the last is not empty."""

    line: int
    cells: list[str]


def read_grids(path: Path) -> list[list[Row]]:
    """The rows that are not empty, for each sheet that has some."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise refusal(path, "This format is not read. Save the table as `.xlsx` or as CSV in UTF-8.")
    sheets = _read_workbook(path) if path.suffix.lower() in (".xlsx", ".xlsm") else [_read_text(path)]
    return [sheet for sheet in sheets if sheet]


def read_grid(path: Path) -> list[Row]:
    """The first of those sheets. An empty file has no rows."""
    return next(iter(read_grids(path)), [])


def trimmed(rows: Iterator[tuple[int, list[str]]], path: Path, limit: int = MAX_FORMS) -> list[Row]:
    """Takes the line and the raw cells of each row."""
    kept = []
    for line, raw in rows:
        # A line break in a cell parts synonyms.
        cells = [tidy(cell if cell.isprintable() else "; ".join(cell.strip().splitlines())) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise refusal(path, f"This row has more columns than the limit of {MAX_COLUMNS:,}.", line)
        if cells:
            kept.append(Row(line, cells))
        if len(kept) > limit:
            raise refusal(path, f"The table has more rows than the limit of {limit:,}.", line)
    return kept


def _read_text(path: Path) -> list[Row]:
    text = read_source(path, MAX_FILE_BYTES).text
    delimiter = max("\t;,|", key=lambda candidate: _fit(text[:100_000], candidate))
    rows: list[tuple[int, list[str]]] = []
    # LingPy and most programs that write tabs quote nothing, so a quotation mark may be plain text there.
    quotes = delimiter != "\t" or '"\t' in text or '"\n' in text or '"\r' in text or text.endswith('"')
    # The reader ends on the added empty line, unless an open quotation mark swallows it.
    lines = io.StringIO(text + "\n\n", newline="")
    reader = csv.reader(
        lines, delimiter=delimiter, skipinitialspace=True, quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    )
    line = 1
    try:
        for cells in reader:
            if any(_swallows_rows(cell, delimiter, len(cells)) for cell in cells if reader.line_num > line):
                raise refusal(path, "A quotation mark that opens on this line is not closed on it.", line)
            if any(cells):
                rows.append((line, cells))
            line = reader.line_num + 1
            if len(rows) > MAX_FORMS + ROWS_ABOVE_HEADER:
                break
    except csv.Error as error:
        raise refusal(path, f"This row cannot be read: {error}. Is a quotation mark left open?", line) from error
    return trimmed(iter(rows), path)


def _swallows_rows(cell: str, delimiter: str, width: int) -> bool:
    return cell.endswith("\n\n") or (len(cell.splitlines()) > 1 and cell.count(delimiter) >= max(2, width - 1))


def _fit(start: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows a delimiter cuts into equally many cells, and how many cells that is."""
    try:
        widths = [len(row) for row in islice(csv.reader(io.StringIO(start, newline=""), delimiter=delimiter), 200)]
    except csv.Error:
        return 0, 0
    if delimiter == "\t" and 2 * sum(width > 1 for width in widths) > sum(width > 0 for width in widths):
        return len(widths) + 1, 0
    return max(((widths.count(width), width) for width in set(widths) if width > 1), default=(0, 0))


def _read_workbook(path: Path) -> list[list[Row]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise refusal(path, f"Unpacked, the workbook is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            sheets = []
            for sheet in book.worksheets:
                # Some programs state a wrong size, which would cut the table short.
                sheet.reset_dimensions()
                rows = (
                    ["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True)
                )
                if sheet.sheet_state == "visible":
                    sheets.append(trimmed(enumerate(rows, 1), path))
            return sheets
    except DAMAGED as error:
        raise refusal(path, f"This workbook cannot be read: {error}") from error
