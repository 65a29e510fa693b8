"""Finds the header among the rows of a table, and fits the other rows to it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from soinen_model.lexicon.reading.entries import heading, refusal
from soinen_model.lexicon.reading.grids import ROWS_ABOVE_HEADER, Row

IsHeader = Callable[[Sequence[str]], bool]
UNCUT = "This row has only one cell. Part its cells as those of the header are."
_LONGEST_SOUND = 2


def from_header(rows: list[Row], is_header: IsHeader, path: Path) -> list[Row]:
    """The header and all below it, or nothing. In a table without any other separator, spaces part the cells."""
    start = rows[:ROWS_ABOVE_HEADER]
    for place, (_, cells) in enumerate(start):
        if is_header(cells):
            return rows[place:]
    if 2 * sum(len(cells) > 1 for _, cells in start) >= len(start):
        return []
    for place, (_, cells) in enumerate(start):
        if len(cells) == 1 and is_header(names := cells[0].split()) and not is_comment(rows[place]):
            return [_cut_at_spaces(row, len(names), path) for row in rows[place:] if not is_comment(row)]
    return []


def fitted(header: Row, rows: Sequence[Row], path: Path) -> list[Row]:
    """The rows, as wide as the header and without its repetitions."""
    width, names = len(header.cells), list(map(heading, header.cells))
    # Under the languages `A` and `B`, the cells `a` and `b` are sounds.
    is_wordy = max(map(len, names)) > _LONGEST_SOUND
    kept = []
    for line, cells in rows:
        if len(cells) > width:
            advice = "Name every column, and quote a cell that holds the separator."
            raise refusal(path, f"This row has {len(cells)} cells, but the header has {width}. {advice}", line)
        is_repetition = is_wordy and heading(cells[-1]) in names and sorted(map(heading, cells)) == sorted(names)
        if not is_repetition and cells != header.cells:
            kept.append(Row(line, cells + [""] * (width - len(cells))))
        elif list(map(heading, cells)) != names:
            raise refusal(path, "This row repeats the header in another order. Keep the columns in one order.", line)
    return kept


def is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "//"))


def is_uncut(row: Row, parts: int = 2) -> bool:
    """Whether a row has just one cell, though spaces or another separator would make so many of it."""
    return not any(row.cells[1:]) and len(row.cells[0].replace(";", " ").replace(",", " ").split()) >= parts


def _cut_at_spaces(row: Row, width: int, path: Path) -> Row:
    cells = ", ".join(row.cells).split()
    if len(cells) != width:
        message = f"Spaces part this row into {len(cells)} cells, and the header into {width}. Put tabs between cells."
        raise refusal(path, message, row.line)
    return Row(row.line, cells)
