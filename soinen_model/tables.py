"""The small tables that steer a model, and the tables of its results."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from psl_lsp import Diagnostic, ModelError, UsageError, replacing
from soinen_model.lexicon.reading.entries import at_line, quoted, tidy
from soinen_model.lexicon.reading.grids import ROWS_ABOVE_HEADER, Row, read_grid

_FORMULA = re.compile(r"\s*[=+@]|\s*-(?![0-9]*$)|[\t\r]")


def save_tables(tables: Mapping[Path, Iterable[Sequence[str]]]) -> None:
    """The first row is the header. No file is replaced before all are written, and none that is not such a table."""
    contents = {path: list(rows) for path, rows in tables.items()}
    for path, (header, *_) in contents.items():
        if path.is_symlink() or (path.exists() and not path.read_bytes().startswith("\t".join(header[:2]).encode())):
            raise UsageError(f"`{path}` is not from an earlier run, and would be replaced. Move it away.")
    with ExitStack() as drafts:
        for path, rows in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            stream = drafts.enter_context(replacing(path))
            csv.writer(stream, "excel-tab", lineterminator="\n").writerows(map(as_text, rows))
            stream.flush()


def read_table(path: Path, is_header: Callable[[Sequence[str]], bool]) -> tuple[Row | None, list[Row]]:
    """The header, and the rows below it, at least as wide. Without a header, all rows. `#` and `//` start comments."""
    rows = read_grid(path)
    start = next((place for place, row in enumerate(rows[:ROWS_ABOVE_HEADER]) if is_header(row.cells)), None)
    header, rows = (None, rows) if start is None else (rows[start], rows[start + 1 :])
    top = header.cells if header else []
    return header, [
        Row(line, cells + [""] * (len(top) - len(cells)))
        for line, cells in rows
        if cells != top and not cells[0].startswith(("#", "//"))
    ]


def read_number(path: Path, row: Row, column: int, limit: float) -> float:
    """From 0 to `limit`, with a decimal point or comma. An empty cell is 1."""
    cell = row.cells[column] or "1"
    if not re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", cell):
        raise bad_table(path, f"{quoted(cell)} is not a number, or is below 0.", row.line)
    if (number := float(cell.replace(",", "."))) > limit:
        raise bad_table(path, f"{quoted(cell)} is above {limit:,g}, the greatest value for this column.", row.line)
    return number


def bad_table(path: Path, message: str, line: int = 1) -> ModelError:
    return ModelError([Diagnostic("bad-table", "error", message, at_line(path, line))])


def ids_by_name(names: Mapping[str, str]) -> dict[str, str]:
    """Finds an id by the `name_key` of itself or of its name."""
    return {name_key(name): key for key, name in names.items()} | {name_key(key): key for key in names}


def name_key(name: str) -> str:
    """Newick writes spaces as underscores."""
    return tidy(name.replace("_", " ")).casefold()


def as_text(cells: Iterable[str]) -> list[str]:
    """A spreadsheet would run some cells as formulas. It leaves a lone `-` and negative numbers alone."""
    return [f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells]
