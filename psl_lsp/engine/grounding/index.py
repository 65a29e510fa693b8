"""Finding the rows of a table that have given constants in given columns, for a whole array of keys at once."""

from collections.abc import Sequence

import numpy as np

from psl_lsp.arrays import Ints, starts_of


class Index:
    """Some rows of a table in groups, one for each key. One more group, the last, is empty and has all other keys."""

    def __init__(self, rows: Ints, columns: Sequence[Ints], code_count: int) -> None:
        self._levels: list[tuple[_Ranks, _Ranks | None]] = []
        groups: Ints = np.zeros(len(rows), np.intp)
        group_count = 1
        # Ranking after each column keeps keys small: they never overflow, and mostly fit a plain lookup table.
        for column in columns:
            codes = column[rows]
            of_code = _Ranks(codes, code_count)
            of_pair = None
            if self._levels:
                pairs = groups * (of_code.count + 1) + of_code(codes)
                of_pair = _Ranks(pairs, (group_count + 1) * (of_code.count + 1))
                groups, group_count = of_pair(pairs), of_pair.count
            else:
                groups, group_count = of_code(codes), of_code.count
            self._levels.append((of_code, of_pair))
        self.rows = rows[np.argsort(groups, kind="stable")]
        self.sizes = np.bincount(groups, minlength=group_count + 1)
        self.starts = starts_of(self.sizes)[:-1]
        self.firsts = np.where(self.sizes > 0, np.append(self.rows, -1)[self.starts], -1)
        self.largest = int(self.sizes.max())

    def groups(self, key: Sequence[Ints], size: int) -> Ints:
        """The group of each of `size` keys. A column of length 1 stands for one constant in all of them."""
        groups: Ints = np.zeros(1, np.intp)
        for (of_code, of_pair), codes in zip(self._levels, key, strict=True):
            groups = of_pair(groups * (of_code.count + 1) + of_code(codes)) if of_pair else of_code(codes)
        return groups if len(groups) == size else np.repeat(groups, size)


class _Ranks:
    """Numbers the distinct values from 0. Any other value below `limit` gets the number `count`."""

    def __init__(self, values: Ints, limit: int) -> None:
        self._is_direct = limit <= 2**16 + 16 * len(values)
        if self._is_direct:
            present = np.zeros(limit, np.bool_)
            present[values] = True
            distinct = np.flatnonzero(present)
            self._table = np.full(limit, len(distinct), np.intp)
            self._table[distinct] = np.arange(len(distinct))
        else:
            ordered = np.sort(values)
            distinct = ordered[np.diff(ordered, prepend=-1) > 0]
            self._table = np.append(distinct, limit)
        self.count = len(distinct)

    def __call__(self, values: Ints) -> Ints:
        if self._is_direct:
            return self._table.take(values)
        ranks = np.searchsorted(self._table, values)
        return np.where(self._table.take(ranks) == values, ranks, self.count)
