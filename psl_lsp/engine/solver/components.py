"""Connected components: the groups of atoms that rows tie together."""

from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.threads import BLOCK_ROWS


@dataclass(frozen=True)
class Components:
    """The component of each atom, numbered in the order of their first atoms."""

    count: int
    of_atom: Ints

    def of_rows(self, matrix: Matrix) -> Ints:
        """The component of each row. No row may be empty."""
        return self.of_atom.take(matrix.columns.take(matrix.starts[:-1]))

    def select(self, atoms: Ints) -> "Components":
        """The components of these atoms alone, numbered anew."""
        kept, of_atom = np.unique(self.of_atom[atoms], return_inverse=True)
        return Components(len(kept), of_atom)


def connected_components(matrix: Matrix) -> Components:
    roots = np.arange(matrix.width, dtype=np.int32)
    # Most blocks join nothing new. One that does costs a pass over the atoms, so blocks grow with their number.
    block_rows = max(BLOCK_ROWS, matrix.width)
    for start in range(0, matrix.height, block_rows):
        block = matrix.slice(slice(start, start + block_rows))
        ends = roots.take(block.columns)
        joins = np.append(ends[:-1] != ends[1:], False)
        joins[block.starts - 1] = False
        positions = np.flatnonzero(joins)
        roots = _join(roots, ends[positions], ends[positions + 1])
    is_root = roots == np.arange(matrix.width)
    return Components(int(is_root.sum()), (np.cumsum(is_root, dtype=np.int32) - 1)[roots])


def _join(roots: Ints, left: Ints, right: Ints) -> Ints:
    """Hook the greater root of each pair under the lesser and flatten the trees, until every pair has one root."""
    while len(left):
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(higher := roots.take(roots), roots):
            roots = higher
        left, right = roots.take(left), roots.take(right)
        apart = left != right
        left, right = left[apart], right[apart]
    return roots
