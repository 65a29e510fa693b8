"""A column of cells as its distinct texts and a number for each cell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.model.data.packing import LONGEST_PACKED, PADDING, PackedTexts, merged, pack

_FEWEST_PACKED_CELLS = 500


class Column(NamedTuple):
    """Cell `i` is `texts[codes[i]]`."""

    texts: Sequence[str]
    codes: Ints

    def cell(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def taken(self, kept: Flags) -> "Column":
        """Some of the cells, and only their texts."""
        codes = self.codes[kept]
        is_used = np.zeros(len(self.texts), np.bool_)
        is_used[codes] = True
        return Column(list(compress(self.texts, is_used.tolist())), (np.cumsum(is_used, dtype=np.int32) - 1)[codes])


class GrowingColumn:
    """One column, which arrives in batches. Packed ones stay so, unless others come too."""

    def __init__(self) -> None:
        self._index: dict[str, int] = defaultdict(count().__next__)
        self._packed: dict[int, PackedTexts] = {}
        self._codes: list[Ints] = [np.empty(0, np.int32)]

    def add(self, batch: Column) -> None:
        if isinstance(batch.texts, PackedTexts):
            self._packed[len(self._codes)] = batch.texts
            self._codes.append(batch.codes)
        else:
            self._codes.append(_coded(batch.texts, self._index)[batch.codes])

    def finish(self) -> Column:
        if not self._packed:
            return Column(list(self._index), np.concatenate(self._codes))
        texts, places = merged(list(self._packed.values()))
        if self._index:
            codes = _coded(texts, self._index)
            places = [codes[found] for found in places]
        for batch, found in zip(self._packed, places, strict=True):
            self._codes[batch] = found[self._codes[batch]]
        return Column(list(self._index) or texts, np.concatenate(self._codes))


def column_of(cells: Sequence[str]) -> Column:
    index: dict[str, int] = defaultdict(count().__next__)
    codes = _coded(cells, index)
    return Column(list(index), codes)


def split_columns(text: str, width: int, chosen: Iterable[int]) -> list[Column] | None:
    """Some columns of lines without a NUL. None unless each line has `width` cells between tabs, and no blank end."""
    content = b"\n%b\n%b" % (text.encode(), PADDING)
    octets = np.frombuffer(content, np.uint8, len(content) - len(PADDING))
    # The line feed comes right after the tab in ASCII.
    marks = np.flatnonzero(octets - np.uint8(ord("\t")) <= 1)
    breaks = marks[::width]
    if (len(marks) - 1) % width or len(breaks) != np.count_nonzero(octets[marks] == ord("\n")):
        return None
    edges = np.minimum(octets[breaks[:-1] + 1], octets[breaks[1:] - 1])
    if (octets[breaks] != ord("\n")).any() or edges.min() <= ord(" "):
        return None
    columns = []
    cells: list[str] = []
    for column in chosen:
        starts = marks[column:-1:width] + 1
        lengths = marks[column + 1 :: width] - starts
        if len(lengths) >= _FEWEST_PACKED_CELLS and lengths.max() <= LONGEST_PACKED:
            columns.append(Column(*pack(content, starts, lengths)))
        else:
            cells = cells or text.replace("\n", "\t").split("\t")
            columns.append(column_of(cells[column::width]))
    return columns


def _coded(texts: Sequence[str], index: dict[str, int]) -> Ints:
    return np.fromiter(map(index.__getitem__, texts), np.int32, len(texts))
