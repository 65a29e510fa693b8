"""Minimal sets of hard rows that cannot hold together."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.engine.problem import Problem
from psl_lsp.engine.solver.feasibility import ROUNDING, check_feasibility, region_within
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.watch import Watch


def minimal_conflicts(problem: Problem, limit: int = 10) -> list[Ints]:
    """Up to `limit` sets of hard rows, the smallest first, of which no two share a row.

    No beliefs in the unit box satisfy a whole set, and some do once any one row is left out. The list is empty
    unless `solve` finds the problem infeasible.
    """
    found: list[Ints] = []
    unblamed, beliefs = problem.hard, np.zeros(problem.atom_count)
    suspects = None
    while len(found) < limit:
        # The few rows around the last conflicts are much quicker to search than all.
        rows = np.flatnonzero(unblamed) if suspects is None else suspects[unblamed[suspects]]
        verdict = check_feasibility(problem.select(rows), beliefs, Watch())
        if not verdict.conflicts and suspects is None:
            break
        for places in sorted((places for places, _ in verdict.conflicts), key=len)[: limit - len(found)]:
            found.append(_shrink(problem, np.unique(rows[places])))
            unblamed[found[-1]] = False
        beliefs = verdict.beliefs
        suspects = rows[verdict.suspects] if verdict.conflicts and verdict.suspects is not None else None
    return sorted(found, key=lambda conflict: (len(conflict), conflict[0]))


def _shrink(problem: Problem, rows: Ints) -> Ints:
    """Leave rows out for as long as the rest conflict: more at a time after a success, fewer after a failure."""
    if len(rows) == 1:
        return rows
    from psl_lsp.engine.solver.linear import LinearProgram

    conflict = _without_other_atoms(problem.select(rows))
    region = region_within(conflict, MAX_VIOLATION)
    program, no_costs = LinearProgram(region), np.zeros(conflict.atom_count)
    kept, needed, count = np.ones(len(rows), np.bool_), np.zeros(len(rows), np.bool_), 1
    while len(batch := np.flatnonzero(kept & ~needed)[-count:]):
        program.bound_rows(batch, np.full(len(batch), -np.inf), np.full(len(batch), np.inf))
        if (witness := program.minimise(no_costs)) is None:
            kept[batch], count = False, 2 * len(batch)
            continue
        program.bound_rows(batch, region.lower[batch], region.upper[batch])
        count = max(len(batch) // 2, 1)
        if len(batch) == 1:
            rest, place = conflict.select(np.flatnonzero(kept)), int(kept[: batch[0]].sum())
            needed[kept] = _spread_need(rest, witness, place, needed[kept])
    return rows[kept]


def _spread_need(conflict: Problem, witness: Floats, first: int, needed: Flags) -> Flags:
    """Mark as needed the one row that the witness violates, and the rows that follow from it.

    If moving one atom mends that row and breaks just one other, the conflict needs the other too. This is the model
    rotation of Belov and Marques-Silva. It spares a long chain one linear program for each link.
    """
    by_row, beliefs, excesses = Matrix.of(conflict), witness.copy(), conflict.excesses(witness)
    by_atom = by_row.transposed()

    def neighbours(row: int) -> Iterator[int]:
        """The rows that can be made the only violated one. While one is yielded, it is."""
        for atom, coefficient in zip(*by_row.row(row), strict=True):
            change = (math.copysign(MAX_VIOLATION, excesses[row]) - excesses[row]) / coefficient
            if not -ROUNDING <= beliefs[atom] + change <= 1 + ROUNDING:
                continue
            rows, coefficients = by_atom.row(atom)
            before = beliefs[atom], excesses[rows]
            beliefs[atom] += change
            excesses[rows] = after = before[1] + coefficients * change
            broken = rows[np.where(conflict.equality[rows], np.abs(after), after) > MAX_VIOLATION + ROUNDING]
            if len(broken) == 1 and not needed[broken[0]]:
                yield broken[0]
            beliefs[atom], excesses[rows] = before

    path = [iter([first])]
    while path:
        if (row := next(path[-1], None)) is None:
            path.pop()
        else:
            needed[row] = True
            path.append(neighbours(row))
    return needed


def _without_other_atoms(problem: Problem) -> Problem:
    used, atoms = np.unique(problem.atoms, return_inverse=True)
    return replace(problem, atom_count=len(used), atoms=atoms)
