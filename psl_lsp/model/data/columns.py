"""Columns of text as numbers. Splitting and comparing happen on bytes, so only distinct cells become Python objects."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from psl_lsp.arrays import Flags, Ints, starts_of

_WORD = 8
_LONGEST_PACKED_CELL = 8 * _WORD
_FEWEST_PACKED_CELLS = 500
_MASKS = np.array([2 ** (8 * length) - 1 for length in range(_WORD + 1)], np.uint64)
_MIXER = 0x9E3779B97F4A7C15

_Words = NDArray[np.uint64]


class Column(NamedTuple):
    """Cell `i` is `texts[codes[i]]`."""

    texts: list[str]
    codes: Ints

    def cell(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def taken(self, kept: Flags) -> "Column":
        """Some of the cells, and only their texts."""
        codes = self.codes[kept]
        is_used = np.zeros(len(self.texts), np.bool_)
        is_used[codes] = True
        return Column(list(compress(self.texts, is_used.tolist())), (np.cumsum(is_used, dtype=np.int32) - 1)[codes])


class Packed(NamedTuple):
    """A column whose texts are still UTF-8, padded with zeros: text `j` is in the 64-bit `words[:, j]`."""

    words: _Words
    codes: Ints


class GrowingColumn:
    """One column, which arrives in batches."""

    def __init__(self) -> None:
        self._index: dict[str, int] = defaultdict(count().__next__)
        self._batches: list[Ints | Packed] = []

    def add(self, batch: Column | Packed) -> None:
        self._batches.append(batch if isinstance(batch, Packed) else _coded(batch.texts, self._index)[batch.codes])

    def finish(self) -> Column:
        batches, self._batches = self._batches, []
        texts, recodings = _merged([batch.words for batch in batches if isinstance(batch, Packed)])
        if self._index:
            codes = _coded(texts, self._index)
            texts, recodings = list(self._index), [codes[recoding] for recoding in recodings]
        recodings.reverse()
        coded = (recodings.pop()[batch.codes] if isinstance(batch, Packed) else batch for batch in batches)
        return Column(texts, np.concatenate([np.empty(0, np.int32), *coded]))


def column_of(cells: Sequence[str]) -> Column:
    index: dict[str, int] = defaultdict(count().__next__)
    codes = _coded(cells, index)
    return Column(list(index), codes)


def unpacked(column: Column | Packed) -> Column:
    return Column(_texts(column.words), column.codes) if isinstance(column, Packed) else column


def split_columns(text: str, width: int, chosen: Iterable[int]) -> list[Column | Packed] | None:
    """Some columns of lines without a NUL. None unless each line has `width` cells between tabs, and no blank end."""
    padding = _LONGEST_PACKED_CELL + _WORD
    content = b"\n%b\n%b" % (text.encode(), bytes(padding))
    octets = np.frombuffer(content, np.uint8, len(content) - padding)
    # The line feed comes right after the tab in ASCII.
    marks = np.flatnonzero(octets - np.uint8(ord("\t")) <= 1)
    breaks = marks[::width]
    if (len(marks) - 1) % width or len(breaks) != np.count_nonzero(octets[marks] == ord("\n")):
        return None
    edges = np.minimum(octets[breaks[:-1] + 1], octets[breaks[1:] - 1])
    if (octets[breaks] != ord("\n")).any() or edges.min() <= ord(" "):
        return None
    columns: list[Column | Packed] = []
    cells: list[str] = []
    for column in chosen:
        starts = marks[column:-1:width] + 1
        lengths = marks[column + 1 :: width] - starts
        if len(lengths) >= _FEWEST_PACKED_CELLS and lengths.max() <= _LONGEST_PACKED_CELL:
            columns.append(_grouped(_words(content, starts, lengths)))
        else:
            cells = cells or text.replace("\n", "\t").split("\t")
            columns.append(column_of(cells[column::width]))
    return columns


def _coded(texts: Sequence[str], index: dict[str, int]) -> Ints:
    return np.fromiter(map(index.__getitem__, texts), np.int32, len(texts))


def _words(content: bytes, starts: Ints, lengths: Ints) -> _Words:
    word_at = np.ndarray((len(content) - _WORD + 1,), "<u8", content, strides=(1,))
    offsets = range(0, max(int(lengths.max()), 1), _WORD)
    return np.array([word_at[starts + offset] & _MASKS.take(lengths - offset, mode="clip") for offset in offsets])


def _texts(words: _Words) -> list[str]:
    cells = np.ascontiguousarray(words.T, "<u8").view(f"S{_WORD * len(words)}").ravel().tolist()
    return b"\t".join(cells).decode().split("\t")


def _merged(batches: list[_Words]) -> tuple[list[str], list[Ints]]:
    """The distinct texts of some batches, sorted; and for each batch, where its texts are among them."""
    if not batches:
        return [], []
    starts = starts_of(np.array([batch.shape[1] for batch in batches]))
    every = np.zeros((max(map(len, batches)), starts[-1]), np.uint64)
    for batch, start in zip(batches, starts, strict=False):
        every[: len(batch), start : start + batch.shape[1]] = batch
    words, codes = _grouped(every) if len(batches) > 1 else (every, np.arange(starts[-1]))
    # UTF-8 sorts as its text does, and here that takes a fraction of the time.
    order = np.lexsort(words[::-1].byteswap())
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return _texts(words.take(order, axis=1)), list(np.split(ranks[codes], starts[1:-1]))


def _grouped(words: _Words) -> Packed:
    """Finds equal cells in rounds. In each, one cell wins each slot of a hash table, and settles all that equal it."""
    cells = np.arange(words.shape[1], dtype=np.int32)
    winners, seed = _winners(words, 0), 0
    unsettled = np.flatnonzero((words.take(winners, axis=1) != words).any(axis=0))
    while len(unsettled):
        rest, seed = words.take(unsettled, axis=1), seed + 1
        found = _winners(rest, seed)
        winners[unsettled] = unsettled[found]
        unsettled = unsettled[(rest.take(found, axis=1) != rest).any(axis=0)]
    distinct = np.flatnonzero(winners == cells)
    cells[distinct] = np.arange(len(distinct))
    return Packed(words.take(distinct, axis=1), cells[winners])


def _winners(words: _Words, seed: int) -> Ints:
    """For each cell, one of those that have the same hash."""
    size = words.shape[1]
    hashes = np.full(size, seed, np.uint64)
    for word in words:
        hashes += word
        hashes *= np.uint64(_MIXER)
        hashes ^= hashes >> np.uint64(32)
    hashes *= np.uint64(_MIXER)
    hashes >>= np.uint64(64 - size.bit_length())
    slots, table = hashes.view(np.int64), np.empty(2 ** size.bit_length(), np.int32)
    table[slots] = np.arange(size, dtype=np.int32)
    return table[slots]
