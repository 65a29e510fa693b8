"""Rows that a Python program hands over: data frames, arrays, mappings and plain rows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import numpy as np

from psl_lsp.diagnostics import UsageError
from psl_lsp.model.config import DataSource, Given, Predicate
from psl_lsp.model.data.cells import CellReader, add_cells, cells_of
from psl_lsp.model.data.rows import Rows


def given_rows(name: str, data: Any) -> Given:
    """A copy, so that later changes to the data change no model. No library is imported to tell its frames."""
    if (columns := _columns(name, data)) is not None:
        return Given([(list(map(cells_of, columns)), np.arange(len(data)))] if len(data) else [])
    if isinstance(data, str | bytes | PathLike) or not isinstance(data, Iterable):
        raise UsageError(f"The data of `{name}` must be a data frame, an array or rows, not a `{type(data).__name__}`.")
    if isinstance(data, Mapping):
        rows = [(*_row(arguments), value) for arguments, value in data.items()]
    else:
        rows = list(map(_row, data.tolist() if isinstance(data, np.ndarray) else data))
    by_width = defaultdict(list)
    for number, row in enumerate(rows):
        by_width[len(row)].append(number)
    by_width.pop(0, None)
    return Given(
        [
            ([cells_of([rows[number][at] for number in numbers]) for at in range(width)], np.array(numbers))
            for width, numbers in by_width.items()
        ]
    )


def read_given(given: Given, source: DataSource, predicate: Predicate) -> Rows:
    reader = CellReader(predicate, source.location, f"The {source.partition} given for `{predicate.name}`")
    for columns, places in given.batches:
        add_cells(reader, columns, places)
    return reader.finish()


def _columns(name: str, data: Any) -> list[Any] | None:
    """None for what is not stored by column."""
    if hasattr(data, "iloc"):
        if any(data.index.names) or (len(data) and data.index.dtype.kind not in "iu"):
            raise UsageError(
                f"The data of `{name}` has labels in its index. Use `reset_index()` to make them a column, "
                "or `reset_index(drop=True)` to leave them out."
            )
        return [data] if data.ndim == 1 else [column for _, column in data.items()]
    if hasattr(data, "get_columns"):
        return list(data.get_columns())
    if hasattr(data, "column_names"):
        return list(data.columns)
    if type(data) is np.ndarray and not data.dtype.names:
        if data.ndim not in (1, 2):
            raise UsageError(f"The array of `{name}` must have one row for each atom, but has {data.ndim} dimensions.")
        return list(data.T) if data.ndim == 2 else [data]
    return None


def _row(row: Any) -> tuple[Any, ...]:
    if isinstance(row, Mapping):
        return tuple(row.values())
    return (row,) if isinstance(row, str | bytes) or not isinstance(row, Iterable) else tuple(row)
