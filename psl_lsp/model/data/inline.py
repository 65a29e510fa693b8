"""Rows that are written in a config. A row's place is its index in the predicate's sources."""

import numpy as np

from psl_lsp.model.config import Predicate
from psl_lsp.model.data.columns import column_of
from psl_lsp.model.data.rows import RowReader, Rows, expected_columns


def read_inline(predicate: Predicate, rows: dict[int, tuple[str, ...]]) -> Rows:
    reader = RowReader(predicate, lambda place: predicate.sources[place].location)
    places, cells = np.fromiter(rows, np.int32), list(rows.values())
    widths = np.fromiter(map(len, cells), np.int32)
    for width in (predicate.arity, predicate.arity + 1):
        if len(chosen := np.flatnonzero(widths == width)):
            columns = zip(*map(cells.__getitem__, chosen.tolist()), strict=True)
            reader.add(list(map(column_of, columns)), places[chosen])
    misfits = np.flatnonzero((widths < predicate.arity) | (widths > predicate.arity + 1))
    reader.reject(misfits, places, lambda row: expected_columns(predicate, int(widths[row])))
    return reader.finish()
