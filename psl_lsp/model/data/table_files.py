"""Parquet files, and CSV files whose columns are chosen by the names in their header."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from psl_lsp.diagnostics import Diagnostic, ModelError, counted
from psl_lsp.model.config import DataSource, Predicate
from psl_lsp.model.data.cells import CellReader, TableError, add_cells, cells_of, check_size, chosen_columns
from psl_lsp.model.data.columns import column_of, split_columns
from psl_lsp.model.data.dialects import MAX_HEADING_LINES
from psl_lsp.model.data.lines import chunks, read_data_text, simply_tabbed
from psl_lsp.model.data.rows import UNPAIRED_QUOTES, RowReader, Rows
from psl_lsp.model.data.slips import with_first_slip
from psl_lsp.source import Location

_BATCH = 2**18
# Many lists at once would keep the garbage collector busy.
_CSV_BATCH = 2**12
_HEADING_LENGTH = 2**20
_LINE = re.compile(r".*\n|.+")


def read_parquet(path: Path, source: DataSource, predicate: Predicate) -> Rows:
    reader = CellReader(predicate, source.location, f"`{path.name}`")
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        return reader.refuse("unreadable-file", "Parquet needs a library: `pip install pyarrow`.")
    try:
        with path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(stream)
            check_size(file.metadata.num_rows)
            # pandas saves the row labels of a filtered frame under such a name.
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
            chosen = [names[at] for at in chosen_columns(names, source.columns, predicate)]
            done = 0
            for batch in file.iter_batches(_BATCH, columns=list(dict.fromkeys(chosen))):
                columns = [cells_of(batch[name].to_numpy(zero_copy_only=False)) for name in chosen]
                add_cells(reader, columns, np.arange(done, done + len(batch)))
                done += len(batch)
    except (TableError, OSError, KeyError, pyarrow.ArrowException) as error:
        return reader.refuse("unreadable-file", str(error))
    return reader.finish()


def read_csv(path: Path, wanted: Sequence[str], predicate: Predicate) -> Rows:
    """A row's place is its first line."""
    reader = RowReader(predicate, lambda line: Location(path, line, 0, line, 0))
    try:
        text = read_data_text(path).text
        separator, heading, names = _header(text, wanted)
        chosen = chosen_columns(names, wanted, predicate)
    except ModelError as error:
        reader.diagnostics += error.diagnostics
    except TableError as error:
        message = f"`{path.name}` cannot be read. {error}"
        reader.diagnostics.append(Diagnostic("bad-data-row", "error", message, Location(path)))
    else:
        start, line = sum(map(len, islice(_lines(text, 0), heading))), heading
        for chunk, end in chunks(text, start):
            if not (tabbed := simply_tabbed(chunk, separator)) or not (
                simple := split_columns(tabbed, len(names), chosen)
            ):
                break
            count = len(simple[0].codes)
            reader.add(simple, np.arange(line, line + count))
            start, line = end + 1, line + count
        rows = _rows(_lines(text, start), line, separator, len(names), reader)
        while batch := list(islice(rows, _CSV_BATCH)):
            columns = [column_of([row[at].strip() for _, row in batch]) for at in chosen]
            add_cells(reader, columns, np.array([line for line, _ in batch]))
        return with_first_slip(reader, len(chosen))
    return reader.finish()


def _header(text: str, wanted: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, the number of lines above the rows, and the names, in the reading with most of the `wanted`."""
    readings: list[tuple[str, int, list[str]]] = []
    for number, line in enumerate(islice(_lines(text[:_HEADING_LENGTH], 0), MAX_HEADING_LINES), 1):
        for mark in ",;\t|":
            with suppress(csv.Error):
                readings.append((mark, number, next(csv.reader([line], delimiter=mark, skipinitialspace=True))))
    if not any(names for _, _, names in readings):
        raise TableError("It has no header.")
    folded = {name.casefold() for name in wanted}
    return max(readings, key=lambda found: (len(folded & {n.strip().casefold() for n in found[2]}), len(found[2]) > 1))


def _lines(text: str, start: int) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text, start))


def _rows(
    lines: Iterator[str], first: int, separator: str, width: int, reader: RowReader
) -> Iterator[tuple[int, list[str]]]:
    rows, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), first

    def reject(reason: str) -> None:
        reader.reject(np.zeros(1, np.intp), np.array([line]), lambda _: reason)

    try:
        for row in rows:
            if len(row) == width or (len(row) > width and not any(row[width:])):
                yield line, row
            elif "".join(row).strip():
                reject(f"The header has {counted(width, 'column')}, but this row has {len(row)}.")
            line = first + rows.line_num
    except csv.Error:
        reject(UNPAIRED_QUOTES)
