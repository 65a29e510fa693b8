"""The ground rules that hold an atom and how they press on it, in arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Floats, Ints, starts_of
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.grounding.instances import instantiate
from psl_lsp.engine.inference import Inference
from psl_lsp.explain.caching import cached
from psl_lsp.explain.ranking import greatest
from psl_lsp.explain.views import Direction
from psl_lsp.syntax.tree import Variable

# Sorting all entries by atom costs about as much as this many searches through them.
_SEARCHES_BEFORE_AN_INDEX = 100
# A dual below this share of its weight, or of 1 if that is less, is the solver's rounding.
_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Pressures:
    """Rows in ascending order, the atom's coefficient in each, and the force on it in one direction."""

    inference: Inference
    direction: Direction
    rows: Ints
    coefficients: Floats
    forces: Floats

    def strongest(self, count: int) -> Ints:
        return strongest(self.inference, self.rows, self.forces, count)

    def of_rule(self, rule: GroundedRule) -> "Pressures":
        part = slice(*np.searchsorted(self.rows, [rule.rows.start, rule.rows.stop]))
        return Pressures(self.inference, self.direction, self.rows[part], self.coefficients[part], self.forces[part])


class Occurrences(NamedTuple):
    """The listed atoms of one term of a rule, each with the row that holds it and its coefficient there."""

    term: int
    rows: Ints
    atoms: Ints
    coefficients: Floats


class Incidence:
    """Atoms are numbered as in the facts."""

    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self.rows_of = cached(self._rows_of, 16)
        self._searches = 0

    def pressures(self, atom: int, direction: Direction) -> Pressures:
        rows, coefficients = self.rows_of(atom)
        sign = 1 if direction == "down" else -1
        pressing = (sign * coefficients > 0) | self.inference.problem.equality[rows]
        rows, coefficients = rows[pressing], coefficients[pressing]
        forces = np.maximum(sign * coefficients * duals_of(self.inference, rows), 0.0) + 0.0
        return Pressures(self.inference, direction, rows, coefficients, forces)

    def _rows_of(self, atom: int) -> tuple[Ints, Floats]:
        """The rows that hold an atom, and its coefficient in each."""
        target, problem = self.inference.facts.target_numbers[atom], self.inference.problem
        if target < 0:
            return _rows_of_observation(self.inference, atom)
        self._searches += 1
        if self._searches <= _SEARCHES_BEFORE_AN_INDEX:
            entries: Ints = np.flatnonzero(problem.atoms == target)
        else:
            order, starts = self._index
            entries = order[starts[target] : starts[target + 1]]
        return np.searchsorted(problem.row_starts, entries, side="right") - 1, problem.coefficients[entries]

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        problem = self.inference.problem
        # Sorting the atom and the position as one number is several times faster than a stable argsort.
        keys = problem.atoms.astype(np.int64) << 32
        keys += np.arange(len(keys))
        keys.sort()
        return keys.astype(np.int32), starts_of(np.bincount(problem.atoms, minlength=problem.atom_count))


def strongest(inference: Inference, rows: Ints, forces: Floats, count: int) -> Ints:
    """Positions among the rows: the active ones by force, and then the others, nearest to binding first."""
    return greatest(np.where(inference.active[rows], forces, inference.excesses[rows]), count)


def duals_of(inference: Inference, rows: Ints | slice) -> Floats:
    duals = inference.solution.duals[rows]
    return np.where(np.abs(duals) > _NEGLIGIBLE * np.minimum(inference.problem.weights[rows], 1.0), duals, 0.0)


def occurrences(rule: GroundedRule, positions: Ints) -> Iterator[Occurrences]:
    """The atoms, observed ones too, of some of a rule's groundings. A term may come several times."""
    bindings, done = rule.block.bindings, 0
    for batch in instantiate(rule.form, bindings.take(positions)):
        for number, (term, found) in enumerate(zip(rule.form.terms, batch.occurrences, strict=True)):
            listed = np.flatnonzero(found.rows >= 0)
            owners = listed if found.owners is None else found.owners[listed]
            atoms = bindings.catalog.facts.tables[term.atom.key].first_atom + found.rows[listed]
            rows = rule.rows.start + positions[done + owners]
            yield Occurrences(number, rows, atoms, batch.coefficients[number][owners])
        done += batch.size


def totals_by(keys: Ints, amounts: Floats) -> tuple[Ints, Floats]:
    """The distinct keys in ascending order, and the sum of the amounts of each."""
    distinct, groups = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(groups, amounts, len(distinct)).astype(np.float64)


def _rows_of_observation(inference: Inference, atom: int) -> tuple[Ints, Floats]:
    """The problem has folded observations into its constants, so they are found through the bindings."""
    table = inference.facts.table_of(atom)
    codes = table.arguments[atom - table.first_atom]
    rows: list[Ints] = [np.empty(0, np.intp)]
    coefficients = [np.empty(0)]
    for rule in inference.grounding.rules:
        uses = [term.atom for term in rule.form.terms if term.atom.key == table.predicate.key]
        if not uses or not rule.row_count:
            continue
        candidates = np.zeros(rule.row_count, np.bool_)
        for use in uses:
            matching = np.ones(rule.row_count, np.bool_)
            for argument, code in zip(use.arguments, codes, strict=True):
                if isinstance(argument, Variable):
                    matching &= rule.block.bindings.codes(argument.name) == code
            candidates |= matching
        for found in occurrences(rule, np.flatnonzero(candidates)):
            rows.append(found.rows[found.atoms == atom])
            coefficients.append(found.coefficients[found.atoms == atom])
    distinct, net = totals_by(np.concatenate(rows), np.concatenate(coefficients))
    uncancelled = np.abs(net) > 1e-12
    return distinct[uncancelled], net[uncancelled]
