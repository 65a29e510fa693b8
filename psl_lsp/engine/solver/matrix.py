"""A sparse matrix on numpy alone, since importing scipy.sparse takes longer than solving a small model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints, concatenated_ranges, starts_of
from psl_lsp.engine.problem import Problem


@dataclass(frozen=True)
class Matrix:
    """Compressed sparse rows."""

    width: int
    starts: Ints
    columns: Ints
    values: Floats

    @staticmethod
    def of(problem: Problem) -> "Matrix":
        return Matrix(problem.atom_count, problem.row_starts, problem.atoms, problem.coefficients)

    @staticmethod
    def from_entries(height: int, width: int, rows: Ints, columns: Ints, values: Floats) -> "Matrix":
        """The matrix with these entries, which keep their order within each row."""
        order = np.argsort(rows, kind="stable")
        return Matrix(width, starts_of(np.bincount(rows, minlength=height)), columns[order], values[order])

    @staticmethod
    def identity(size: int) -> "Matrix":
        return Matrix(size, np.arange(size + 1), np.arange(size), np.ones(size))

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def entry_rows(self) -> Ints:
        return np.repeat(np.arange(self.height), self.lengths)

    def row(self, row: int) -> tuple[Ints, Floats]:
        entries = slice(self.starts[row], self.starts[row + 1])
        return self.columns[entries], self.values[entries]

    def times(self, vector: Floats) -> Floats:
        return self.row_sums(self.values * vector.take(self.columns))

    def transposed_times(self, vector: Floats) -> Floats:
        return self.column_sums(self.values * np.repeat(vector, self.lengths))

    def row_sums(self, entries: Floats | Flags) -> Floats:
        return sums_by(self.entry_rows, entries, self.height)

    def column_sums(self, entries: Floats | Flags) -> Floats:
        return sums_by(self.columns, entries, self.width)

    def transposed(self) -> "Matrix":
        return Matrix.from_entries(self.width, self.height, self.columns, self.entry_rows, self.values)

    def select(self, rows: Ints) -> "Matrix":
        starts = self.starts.take(rows)
        lengths = self.starts[1:].take(rows) - starts
        entries = concatenated_ranges(starts, lengths)
        return Matrix(self.width, starts_of(lengths), self.columns.take(entries), self.values.take(entries))

    def slice(self, rows: slice) -> "Matrix":
        """Consecutive rows, without a copy of their entries."""
        starts = self.starts[rows.start : rows.stop + 1]
        entries = slice(starts[0], starts[-1])
        return Matrix(self.width, starts - starts[0], self.columns[entries], self.values[entries])

    def keep_columns(self, kept: Flags) -> "Matrix":
        """The matrix without the other columns; the kept ones are numbered anew."""
        entries = kept.take(self.columns)
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        starts = starts_of(entries.view(np.int8))[self.starts]
        return Matrix(int(kept.sum()), starts, numbers.take(self.columns[entries]), self.values[entries])

    def scaled(self, row_factors: Floats) -> "Matrix":
        return Matrix(self.width, self.starts, self.columns, self.values * np.repeat(row_factors, self.lengths))

    def stacked_on(self, other: "Matrix") -> "Matrix":
        starts = np.concatenate([self.starts[:-1], other.starts + self.starts[-1]])
        return Matrix(self.width, starts, np.append(self.columns, other.columns), np.append(self.values, other.values))

    def with_slacks(self, rows: Ints, slacks: Ints) -> "Matrix":
        """The matrix with new variables after the others: new variable `slacks[i]` is subtracted from `rows[i]`."""
        return Matrix.from_entries(
            self.height,
            self.width + int(slacks.max(initial=-1)) + 1,
            np.concatenate([self.entry_rows, rows]),
            np.concatenate([self.columns, self.width + slacks]),
            np.concatenate([self.values, np.full(len(rows), -1.0)]),
        )

    def used_columns(self) -> Flags:
        used = np.zeros(self.width, np.bool_)
        used[self.columns] = True
        return used


def sums_by(groups: Ints, values: Floats | Flags, count: int) -> Floats:
    """The sum of the values in each group. Unlike `bincount`, it gives floats for no values too."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def maxima_by(groups: Ints, values: Floats, count: int, initial: float = 0.0) -> Floats:
    maxima = np.full(count, initial)
    np.maximum.at(maxima, groups, values)
    return maxima
