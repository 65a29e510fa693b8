"""Columns of text as numbers. Splitting and comparing happen on bytes, so only distinct cells become Python objects."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from psl_lsp.arrays import Ints

_WORD = 8
_LONGEST_CELL = 8 * _WORD
_MASKS = np.array([2 ** (8 * length) - 1 for length in range(_WORD + 1)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Column(NamedTuple):
    """Cell `i` is `texts[codes[i]]`."""

    texts: list[str]
    codes: Ints

    def cell(self, row: int) -> str:
        return self.texts[int(self.codes[row])]


def column_of(cells: Sequence[str]) -> Column:
    index: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, cells), np.int32, len(cells))
    return Column(list(index), codes)


def split_columns(text: str, width: int) -> list[Column] | None:
    """The columns of some lines. None unless each has `width` cells between tabs, and no blank at either end."""
    content = b"\n%b\n%b" % (text.encode(), bytes(_LONGEST_CELL + _WORD))
    octets = np.frombuffer(content, np.uint8, len(content) - _LONGEST_CELL - _WORD)
    marks = np.flatnonzero(octets - np.uint8(ord("\t")) <= 1)
    breaks = marks[::width]
    if (len(marks) - 1) % width or len(breaks) != np.count_nonzero(octets[marks] == ord("\n")):
        return None
    edges = np.minimum(octets[breaks[:-1] + 1], octets[breaks[1:] - 1])
    if (octets[breaks] != ord("\n")).any() or edges.min() <= ord(" "):
        return None
    columns = []
    for column in range(width):
        starts = marks[column:-1:width] + 1
        lengths = marks[column + 1 :: width] - starts
        # Zeros pad the cells, so a cell that holds one is compared as text.
        packed = _packed(content, starts, lengths) if lengths.max() <= _LONGEST_CELL and "\0" not in text else None
        columns.append(packed or column_of(text.replace("\n", "\t").split("\t")[column::width]))
    return columns


def _packed(content: bytes, starts: Ints, lengths: Ints) -> Column | None:
    """Reads each cell as a few 64-bit words. None in the rare case that two different cells have one hash."""
    word_at = np.ndarray((len(content) - _WORD + 1,), "<u8", content, strides=(1,))
    words = [
        word_at[starts + offset] & _MASKS[(lengths - offset).clip(0, _WORD)]
        for offset in range(0, max(int(lengths.max()), 1), _WORD)
    ]
    hashes = words[0]
    for word in words[1:]:
        hashes = hashes * _MIXER
        hashes = (hashes ^ (hashes >> np.uint64(29))) * _MIXER + word
    codes, examples = _grouped(hashes)
    distinct = [word[examples] for word in words]
    if len(words) > 1 and not all(np.array_equal(few[codes], word) for few, word in zip(distinct, words, strict=True)):
        return None
    cells = np.stack(distinct, axis=1, dtype="<u8").view(f"S{_WORD * len(words)}").ravel().tolist()
    return Column(b"\t".join(cells).decode().split("\t"), codes)


def _grouped(hashes: NDArray[np.uint64]) -> tuple[Ints, Ints]:
    """The group of each hash, and one member of each group."""
    order = np.argsort(hashes)
    ordered = hashes[order]
    is_first = np.ones(len(order), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    codes = np.empty(len(order), np.int32)
    codes[order] = np.cumsum(is_first, dtype=np.int32) - 1
    return codes, order[is_first]
