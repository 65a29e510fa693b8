"""The small tables that steer a model, and the tables of its results."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from psl_lsp import Diagnostic, ModelError, UsageError, replace_results
from soinen_model.lexicon.reading.entries import at_line, quoted
from soinen_model.lexicon.reading.grids import Row, read_grid
from soinen_model.lexicon.reading.headers import IsHeader, fitted, from_header, is_comment

_FORMULA = re.compile(r"\s*[=+@]|\s*-(?![0-9]*$)|[\t\r]")


def save_tables(tables: Mapping[Path, Iterable[Sequence[str]]], others: Mapping[Path, str] | None = None) -> None:
    """The first row is the header. The tables share a folder, and replace nothing but such tables.

    They are replaced together with the texts of the `others`.
    """
    contents = {path: list(rows) for path, rows in tables.items()}
    for path, (header, *_) in contents.items():
        if path.is_symlink() or (path.exists() and not path.read_bytes().startswith("\t".join(header[:2]).encode())):
            raise UsageError(f"`{path}` is not from an earlier run, and would be replaced. Move it away.")
    texts = {path: csv_text(map(as_text, rows), "excel-tab") for path, rows in contents.items()}
    replace_results(next(iter(texts)).parent, {**texts, **(others or {})})


def csv_text(rows: Iterable[Iterable[object]], dialect: str = "excel") -> str:
    csv.writer(stream := io.StringIO(), dialect, lineterminator="\n").writerows(rows)
    return stream.getvalue()


def read_table(path: Path, is_header: IsHeader) -> tuple[Row | None, list[Row]]:
    """The header, and the rows below it, as wide as it is. Without a header, all rows. `#` and `//` start comments."""
    rows = read_grid(path)
    table = from_header(rows, is_header, path)
    header, rows = (table[0], table[1:]) if table else (None, rows)
    rows = [row for row in rows if not is_comment(row)]
    return header, fitted(header, rows, path) if header and len(header.cells) > 1 else rows


def read_number(path: Path, row: Row, column: int, limit: float) -> float:
    """From 0 to `limit`, with a decimal point or comma. An empty cell is 1."""
    cell = unicodedata.normalize("NFKC", row.cells[column]) or "1"
    if not re.fullmatch(r"\+?(\d++[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", cell):
        raise bad_table(path, f"{quoted(cell)} is not a number, or is below 0.", row.line)
    if (number := float(cell.replace(",", "."))) > limit:
        raise bad_table(path, f"{quoted(cell)} is above {limit:,g}, the greatest value for this column.", row.line)
    return number


def bad_table(path: Path, message: str, line: int = 1) -> ModelError:
    return ModelError([Diagnostic("bad-table", "error", message, at_line(path, line))])


def as_text(cells: Iterable[str]) -> list[str]:
    """A spreadsheet would run some cells as formulas. It leaves a lone `-` and negative numbers alone."""
    return [f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells]
