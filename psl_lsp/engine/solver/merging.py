"""From rows to terms and back: rows that cannot cost are dropped, and rows equal up to scale or sign become one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from psl_lsp.arrays import Flags, Floats, Ints, starts_of
from psl_lsp.engine.problem import Problem
from psl_lsp.engine.solver.matrix import Matrix, sums_by
from psl_lsp.engine.solver.terms import Terms
from psl_lsp.engine.solver.threads import map_blocks

Hashes = NDArray[np.int64]

# Numbers that agree to one part in this many are equal: what is left is the rounding of sums of observations.
RESOLUTION = 5**17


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
    atom_keys = _scramble(np.arange(problem.atom_count) << 20)
    blocks = map_blocks(lambda block: _fingerprints(problem, atom_keys, block), problem.row_count)
    rows, scales, hashes = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    del blocks
    term_of, firsts = _group(hashes)

    weights = _term_weights(problem.weights.take(rows), problem.squared.take(rows), scales)
    equality = problem.equality.take(rows)
    above = sums_by(term_of, np.where(equality | (scales > 0), weights, 0.0), len(firsts))
    below = sums_by(term_of, np.where(equality | (scales < 0), weights, 0.0), len(firsts))
    first_rows, factors = rows.take(firsts), 1 / scales.take(firsts)
    matrix = _scaled_rows(Matrix.of(problem), first_rows, factors)
    terms = Terms(matrix, problem.constants.take(first_rows) * factors, above, below, problem.squared.take(first_rows))
    return Merging(problem, terms, rows, term_of, scales)


def _fingerprints(problem: Problem, atom_keys: Hashes, block: slice) -> tuple[Ints, Floats, Hashes]:
    """The rows of a block that can cost, the signed scale of each, and a hash of what is left without the scale.

    Two different rows hardly ever share a hash. The certificate would then refuse the result.
    """
    matrix = Matrix.of(problem).slice(block)
    filled = np.flatnonzero(matrix.lengths)
    starts, constants = matrix.starts.take(filled), problem.constants[block].take(filled)
    sizes = np.abs(matrix.values)
    if np.all(sizes == 1):
        # Logical rules, and so most rows, take this way, which is several times as fast.
        scales, signs = matrix.values.take(starts), matrix.values.astype(np.int64)
        greatest = np.add.reduceat(signs, starts) + matrix.lengths.take(filled) >> 1
        hashes = np.add.reduceat(signs * atom_keys.take(matrix.columns), starts) * _fixed_point(scales)
    else:
        scales = np.copysign(np.maximum.reduceat(sizes, starts), matrix.values.take(starts))
        greatest = np.add.reduceat(np.maximum(matrix.values, 0.0), starts)
        shapes = _fixed_point(matrix.values / np.repeat(scales, matrix.lengths.take(filled)))
        hashes = np.add.reduceat(shapes * atom_keys.take(matrix.columns), starts)
    hashes += _scramble((np.rint(constants / scales * RESOLUTION) + 0.0).view(np.int64))
    hashes += problem.squared[block].take(filled)
    can_cost = (problem.weights[block] > 0).take(filled) & (
        problem.equality[block].take(filled) | (greatest > -constants)
    )
    return (filled[can_cost] + block.start).astype(np.int32), scales[can_cost], hashes[can_cost]


def _fixed_point(numbers: Floats) -> Hashes:
    return np.rint(numbers * RESOLUTION).astype(np.int64)


def _scramble(numbers: Hashes) -> Hashes:
    """SplitMix64's output function."""
    bits = numbers.view(np.uint64) + 0x9E3779B97F4A7C15
    bits ^= bits >> 30
    bits *= 0xBF58476D1CE4E5B9
    bits ^= bits >> 27
    bits *= 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits.view(np.int64)


def _group(hashes: Hashes) -> tuple[Ints, Ints]:
    """The group of each hash and the first member of each group, with groups in the order of their first members."""
    # Sorting numbers is several times as fast as sorting places by them, so the high bits make way for the place.
    places, bits = np.arange(len(hashes), dtype=np.int32), len(hashes).bit_length()
    keys = hashes << bits | places
    keys.sort()
    followers = np.flatnonzero((keys[1:] ^ keys[:-1]) >> bits == 0) + 1
    heads = np.maximum.accumulate(np.where(np.diff(followers, prepend=-1) > 1, followers - 1, 0))
    followers, heads = keys.take(followers) & (1 << bits) - 1, keys.take(heads) & (1 << bits) - 1
    strangers = np.flatnonzero(hashes.take(followers) != hashes.take(heads))
    _, firsts, groups = np.unique(hashes[followers[strangers]], return_index=True, return_inverse=True)
    heads[strangers] = followers[strangers[firsts[groups]]]

    is_first = np.ones(len(hashes), np.bool_)
    is_first[followers] = followers == heads
    numbers = np.cumsum(is_first, dtype=np.int32) - 1
    numbers[followers] = numbers.take(heads)
    return numbers, places[is_first]


def _scaled_rows(matrix: Matrix, rows: Ints, factors: Floats) -> Matrix:
    """`matrix.select(rows).scaled(factors)`, without temporaries of its size."""
    starts = starts_of(np.diff(matrix.starts).take(rows))
    result = Matrix(matrix.width, starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]))

    def fill(block: slice) -> None:
        source, target = matrix.select(rows[block]).scaled(factors[block]), result.slice(block)
        target.columns[:], target.values[:] = source.columns, source.values

    map_blocks(fill, len(rows))
    return result


def _term_weights(weights: Floats, squared: Flags, scales: Floats) -> Floats:
    sizes = np.abs(scales)
    return weights * np.multiply(sizes, sizes, out=sizes, where=squared)


def _duals_of_empty_rows(problem: Problem) -> Floats:
    """Duals that account for the fixed cost of the soft rows without atoms, and 0 for the other rows."""
    rows = np.flatnonzero((problem.row_starts[1:] == problem.row_starts[:-1]) & ~problem.hard)
    empty = problem.select(rows)
    distances = empty.distances(empty.constants)
    duals = np.zeros(problem.row_count)
    duals[rows] = np.sign(empty.constants) * empty.weights * np.where(empty.squared, 2 * distances, distances > 0)
    return duals
