"""Short texts as 64-bit words, so that numpy compares them and only the distinct ones ever become Python objects."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from psl_lsp.arrays import Ints, starts_of

_WORD = 8
LONGEST_PACKED = 8 * _WORD
PADDING = bytes(LONGEST_PACKED + _WORD)

_MASKS = np.array([2 ** (8 * length) - 1 for length in range(_WORD + 1)], np.uint64)
_MIXER = 0x9E3779B97F4A7C15

_Words = NDArray[np.uint64]


class PackedTexts(Sequence[str]):
    """Text `i` is the UTF-8 in `words[:, i]`, padded with zeros. None has a tab or a NUL."""

    def __init__(self, words: _Words) -> None:
        self.words = words

    def __len__(self) -> int:
        return int(self.words.shape[1])

    def __getitem__(self, index: Any) -> Any:
        return self.words[:, index].astype("<u8").tobytes().rstrip(b"\0").decode()

    def __iter__(self) -> Iterator[str]:
        return iter(tab_terminated(self).split("\t")[:-1])

    def sorted(self) -> tuple["PackedTexts", Ints]:
        """The texts in their order, and the place of each in that order. UTF-8 sorts as its text does."""
        order = np.lexsort(self.words[::-1].byteswap())
        return PackedTexts(self.words.take(order, axis=1)), inverse_of(order)


def pack(content: bytes, starts: Ints, lengths: Ints) -> tuple[PackedTexts, Ints]:
    """The distinct ones of some pieces of `content`, which ends in `PADDING`; and which of them each piece is."""
    word_at = np.ndarray((len(content) - _WORD + 1,), "<u8", content, strides=(1,))
    offsets = range(0, max(int(lengths.max()), 1), _WORD)
    return _distinct(np.array([word_at[starts + at] & _MASKS.take(lengths - at, mode="clip") for at in offsets]))


def merged(batches: Sequence[PackedTexts]) -> tuple[PackedTexts, list[Ints]]:
    """The distinct texts of some batches; and for each batch, where its texts are among them."""
    starts = starts_of(np.array(list(map(len, batches)), np.int64))
    every = np.zeros((max((len(batch.words) for batch in batches), default=1), starts[-1]), np.uint64)
    for batch, start in zip(batches, starts, strict=False):
        every[: len(batch.words), start : start + len(batch)] = batch.words
    texts, codes = _distinct(every) if len(batches) > 1 else (PackedTexts(every), np.arange(starts[-1], dtype=np.int32))
    return texts, list(np.split(codes, starts[1:])[:-1])


def tab_terminated(texts: Sequence[str]) -> str:
    """The texts in one, with a tab after each."""
    if not isinstance(texts, PackedTexts):
        return "\t".join([*texts, ""])
    rows = np.full((len(texts), len(texts.words) + 1), ord("\t"), "<u8")
    rows[:, :-1] = texts.words.T
    return rows.tobytes().translate(None, b"\0").decode()


def inverse_of(order: Ints) -> Ints:
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order), dtype=np.int32)
    return places


def _distinct(words: _Words) -> tuple[PackedTexts, Ints]:
    """Finds equal texts in rounds. In each, one text wins each slot of a hash table, and settles all that equal it."""
    winners, seed = _winners(words, 0), 0
    unsettled = np.flatnonzero((words.take(winners, axis=1) != words).any(axis=0))
    while len(unsettled):
        rest, seed = words.take(unsettled, axis=1), seed + 1
        found = _winners(rest, seed)
        winners[unsettled] = unsettled[found]
        unsettled = unsettled[(rest.take(found, axis=1) != rest).any(axis=0)]
    codes = np.arange(len(winners), dtype=np.int32)
    distinct = np.flatnonzero(winners == codes)
    codes[distinct] = np.arange(len(distinct))
    return PackedTexts(words.take(distinct, axis=1)), codes[winners]


def _winners(words: _Words, seed: int) -> Ints:
    """For each text, one of those that have the same hash."""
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
