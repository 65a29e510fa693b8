"""The first few of very many."""

import numpy as np

from psl_lsp.arrays import Floats, Ints


def greatest(scores: Floats, count: int) -> Ints:
    """The positions of the `count` greatest scores, greatest first. Ties keep their order, so pages fit together."""
    if count <= 0:
        return np.empty(0, np.intp)
    if len(scores) <= max(count, 256):
        return np.argsort(-scores, kind="stable")[:count]
    threshold = np.partition(scores, -count)[-count]
    above = np.flatnonzero(scores > threshold)
    level = np.flatnonzero(scores == threshold)[: count - len(above)]
    return np.concatenate([above[np.argsort(-scores[above], kind="stable")], level])
