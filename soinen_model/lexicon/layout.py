"""The arrays that the compiled loops in `kernels` work on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
Places = NDArray[np.int8]


class Words(NamedTuple):
    """Word `n` lies from `starts[n]` to `starts[n + 1]`. A sound is an index into its language's inventory."""

    starts: Indices
    sounds: Indices
    weights: Floats


class Pairs(NamedTuple):
    """Pairs of words and their alignments.

    From `starts[n]` on, `matches` has a place in the second word, or -1, for each sound of the first.
    """

    firsts: Indices
    seconds: Indices
    starts: Indices
    matches: Places


class Scratch(NamedTuple):
    """Working memory for the multiple alignment of one set."""

    partners: Places
    trust: Floats
    sizes: Indices
    clusters: Indices
    widths: Indices
    support: Floats
    moves: Places
    from_end: Indices
