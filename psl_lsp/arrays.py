"""Names for the array types in use, and the few array idioms that several layers share."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger]
Flags = NDArray[np.bool_]


def starts_of(lengths: Ints) -> Ints:
    """Where each of some consecutive runs starts, followed by where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def concatenated_ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, one after the other."""
    ends = np.cumsum(lengths, dtype=np.int64)
    positions = np.repeat(starts - (ends - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


class Growing:
    """An array that is built from batches. Keeping them for one concatenation would take twice the memory."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype, self._bytes = dtype, bytearray()

    def extend(self, batch: NDArray[Any]) -> None:
        self._bytes += np.ascontiguousarray(batch, self._dtype).data

    def whole(self) -> NDArray[Any]:
        """Nothing can be added afterwards."""
        return np.frombuffer(self._bytes, self._dtype)
