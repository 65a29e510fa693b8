"""From rows to terms and back: rows that cannot cost are dropped, and rows equal up to scale or sign become one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from psl_lsp.arrays import Flags, Floats, Ints, starts_of
from psl_lsp.engine.problem import Problem
from psl_lsp.engine.solver.matrix import Matrix, sums_by
from psl_lsp.engine.solver.terms import Terms
from psl_lsp.engine.solver.threads import map_blocks

Hashes = NDArray[np.uint64]

# Numbers that agree to this many decimals are equal: what is left is the rounding of sums of observations.
DECIMALS = 12


@dataclass(frozen=True)
class Merging:
    """Row `rows[i]` of the problem is `scales[i]` times the term `term_of[i]`."""

    problem: Problem
    terms: Terms
    rows: Ints
    term_of: Ints
    scales: Floats

    def term_duals(self, row_duals: Floats) -> Floats:
        return sums_by(self.term_of, row_duals[self.rows] * self.scales, len(self.terms))

    def row_duals(self, term_duals: Floats) -> Floats:
        """Share each net force among the rows that push its way: by weight, or equally among the hard ones."""
        members = np.flatnonzero((term_duals != 0).take(self.term_of))
        rows, terms, scales = self.rows[members], self.term_of[members], self.scales[members]
        forces = term_duals[terms]
        pushing = self.problem.equality[rows] | (forces * scales > 0)
        weights = np.where(pushing, _term_weights(self.problem.weights[rows], self.problem.squared[rows], scales), 0.0)
        shares = np.where(np.isinf(self.terms.weights_at(term_duals))[terms], np.isinf(weights), weights)
        totals = sums_by(terms, shares, len(self.terms))[terms]

        duals = _duals_of_empty_rows(self.problem)
        duals[rows] = forces / scales * np.divide(shares, totals, out=np.zeros(len(rows)), where=totals > 0)
        return duals


def merge_rows(problem: Problem) -> Merging:
    """Terms keep the order of their first rows."""
    blocks = map_blocks(lambda block: _fingerprints(problem, block), problem.row_count)
    rows, scales, hashes = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    del blocks
    term_of, firsts = _group(hashes)

    weights = _term_weights(problem.weights[rows], problem.squared[rows], scales)
    equality = problem.equality[rows]
    above = sums_by(term_of, np.where(equality | (scales > 0), weights, 0.0), len(firsts))
    below = sums_by(term_of, np.where(equality | (scales < 0), weights, 0.0), len(firsts))
    first_rows, factors = rows[firsts], 1 / scales[firsts]
    matrix = _scaled_rows(Matrix.of(problem), first_rows, factors)
    terms = Terms(matrix, problem.constants[first_rows] * factors, above, below, problem.squared[first_rows])
    return Merging(problem, terms, rows, term_of, scales)


def _fingerprints(problem: Problem, block: slice) -> tuple[Ints, Floats, Hashes]:
    """The rows of a block that can cost, the signed scale of each, and a hash of what is left without the scale.

    Two different rows share a hash once in 2**64 pairs. The certificate would then refuse the result.
    """
    matrix = Matrix.of(problem).slice(block)
    constants, filled = problem.constants[block], matrix.lengths > 0
    greatest = matrix.row_sums(np.maximum(matrix.values, 0.0)) + constants
    can_cost = filled & (problem.weights[block] > 0) & (problem.equality[block] | (greatest > 0))

    starts, sizes = matrix.starts[:-1][filled], np.abs(matrix.values)
    scales = np.ones(matrix.height)
    scales[filled] = np.copysign(np.maximum.reduceat(sizes, starts), matrix.values[starts])
    entries = _mix(_hash_numbers(matrix.values / scales.take(matrix.entry_rows)) + matrix.columns.astype(np.uint64))
    hashes = _mix(~_hash_numbers(constants / scales) + problem.squared[block])
    hashes[filled] += np.add.reduceat(entries, starts)
    return (np.flatnonzero(can_cost) + block.start).astype(np.int32), scales[can_cost], hashes[can_cost]


def _hash_numbers(numbers: Floats) -> Hashes:
    return _mix((np.rint(numbers * 10.0**DECIMALS) + 0.0).view(np.uint64))


def _mix(bits: Hashes) -> Hashes:
    """Scramble in place, with the finaliser of SplitMix64."""
    bits ^= bits >> 30
    bits *= 0xBF58476D1CE4E5B9
    bits ^= bits >> 27
    bits *= 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits


def _group(hashes: Hashes) -> tuple[Ints, Ints]:
    """The group of each hash and the first member of each group, with groups in the order of their first members."""
    order = np.argsort(hashes).astype(np.int32)
    ordered = hashes.take(order)
    opens = np.ones(len(order), np.bool_)
    opens[1:] = ordered[1:] != ordered[:-1]
    firsts = np.minimum.reduceat(order, np.flatnonzero(opens))
    is_first = np.zeros(len(order), np.bool_)
    is_first[firsts] = True
    numbers = (np.cumsum(is_first, dtype=np.int32) - 1).take(firsts)
    groups = np.empty(len(order), np.int32)
    groups[order] = numbers.take(np.cumsum(opens, dtype=np.int32) - 1)
    return groups, np.flatnonzero(is_first)


def _scaled_rows(matrix: Matrix, rows: Ints, factors: Floats) -> Matrix:
    """`matrix.select(rows).scaled(factors)`, without temporaries of its size."""
    starts = starts_of(matrix.starts[rows + 1] - matrix.starts[rows])
    result = Matrix(matrix.width, starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]))

    def fill(block: slice) -> None:
        source, target = matrix.select(rows[block]).scaled(factors[block]), result.slice(block)
        target.columns[:], target.values[:] = source.columns, source.values

    map_blocks(fill, len(rows))
    return result


def _term_weights(weights: Floats, squared: Flags, scales: Floats) -> Floats:
    return weights * np.where(squared, scales**2, np.abs(scales))


def _duals_of_empty_rows(problem: Problem) -> Floats:
    """Duals that account for the fixed cost of the soft rows without atoms, and 0 for the other rows."""
    rows = np.flatnonzero((problem.row_starts[1:] == problem.row_starts[:-1]) & ~problem.hard)
    empty = problem.select(rows)
    distances = empty.distances(empty.constants)
    duals = np.zeros(problem.row_count)
    duals[rows] = np.sign(empty.constants) * empty.weights * np.where(empty.squared, 2 * distances, distances > 0)
    return duals
