"""A rule under many bindings at once: its atoms, its coefficients, and the rows of the problem that they make."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine.grounding.bindings import Bindings, batches
from psl_lsp.engine.grounding.catalog import TRUTH_TOLERANCE
from psl_lsp.engine.grounding.sums import summand_counts, summands
from psl_lsp.model.forms import LinearForm, Term
from psl_lsp.syntax.coefficients import evaluate
from psl_lsp.syntax.tree import Expression


class Occurrences(NamedTuple):
    """The ground atoms of one term: table rows, -1 where unlisted, and values, NaN where unknown.

    A plain term has one for each binding. A sum has any number, and `owners` says whose they are.
    """

    rows: Ints
    values: Floats
    owners: Ints | None = None


class Rows(NamedTuple):
    """Consecutive rows of a `Problem`, without what all rows of a rule share."""

    lengths: Ints
    targets: Ints
    coefficients: Floats
    constants: Floats


def instantiate(form: LinearForm, joined: Bindings) -> Iterator["Instances"]:
    """The instances of a rule for some results of its join, in batches."""
    for number, term in enumerate(form.terms):
        if not term.binds:
            joined = joined.matching(number, term.atom, joined.find(term.atom))
    if not any(term.summed for term in form.terms):
        yield Instances(form, joined)
        return
    for batch in batches(summand_counts(form, joined)):
        yield Instances(form, joined.take(batch))


@dataclass(frozen=True, eq=False)
class Instances:
    form: LinearForm
    bindings: Bindings

    @property
    def size(self) -> int:
        return self.bindings.size

    def where(self, wanted: Flags) -> "Instances":
        bindings = self.bindings.where(wanted)
        return self if bindings is self.bindings else Instances(self.form, bindings)

    @cached_property
    def occurrences(self) -> list[Occurrences]:
        return [self._occurrences(number, term) for number, term in enumerate(self.form.terms)]

    @cached_property
    def atom_counts(self) -> Ints:
        counts = np.zeros(self.size, np.intp)
        for found in self.occurrences:
            counts += self._count(found)
        return counts

    @cached_property
    def has_target(self) -> Flags:
        """An unlisted atom of an open predicate counts as a target: one that is missing."""
        flags = np.zeros(self.size, np.bool_)
        for found in self.occurrences:
            if found.owners is None:
                flags |= np.isnan(found.values)
            else:
                flags[found.owners[np.isnan(found.values)]] = True
        return flags

    def is_trivial(self) -> Flags:
        """Whether an instance holds whatever the targets are, in one of the plain ways that make LINQS drop it."""
        if self.form.logical:
            return self._is_true_clause()
        if self.form.equality:
            return np.zeros(self.size, np.bool_)
        return np.asarray((self.atom_counts == 1) & (self.extreme_excess(+1) <= 0))

    def value_of(self, coefficient: Expression) -> Floats:
        """Not finite where it divides by a cardinality of zero."""
        with np.errstate(all="ignore"):
            return np.broadcast_to(evaluate(coefficient, self._cardinalities), self.size)

    @cached_property
    def coefficients(self) -> list[Floats]:
        return [self.value_of(term.coefficient) for term in self.form.terms]

    @cached_property
    def constants(self) -> Floats:
        """The excess with every target at 0."""
        constants = self.value_of(self.form.constant).copy()
        with np.errstate(all="ignore"):
            for coefficient, found in zip(self.coefficients, self.occurrences, strict=True):
                # Values are never negative, and `fmax` passes over NaN.
                constants += coefficient * self._total(found, np.fmax(found.values, 0.0))
        return constants

    def extreme_excess(self, sign: int) -> Floats:
        """The most that `sign * excess` can be, if no target occurs twice."""
        extreme = sign * self.constants
        with np.errstate(all="ignore"):
            for coefficient, found in zip(self.coefficients, self.occurrences, strict=True):
                extreme += np.maximum(sign * coefficient, 0.0) * self._total(found, np.isnan(found.values))
        return extreme

    def rows(self) -> Rows:
        """Every atom of an open predicate must be listed."""
        facts = self.bindings.catalog.facts
        width = len(facts.target_atoms)
        keys, coefficients = [np.empty(0, np.intp)], [np.empty(0)]
        for term, coefficient, found in zip(self.form.terms, self.coefficients, self.occurrences, strict=True):
            table = facts.tables[term.atom.key]
            if table.is_open:
                unknown = np.flatnonzero(np.isnan(found.values))
                owners = unknown if found.owners is None else found.owners.take(unknown)
                keys.append(owners * width + facts.target_numbers[table.first_atom :].take(found.rows.take(unknown)))
                coefficients.append(coefficient[owners])
        merged_keys, merged = _merge(np.concatenate(keys), np.concatenate(coefficients))
        owners = merged_keys // max(width, 1)
        targets = (merged_keys - owners * width).astype(np.int32)
        return Rows(np.bincount(owners, minlength=self.size), targets, merged, self.constants)

    def _occurrences(self, number: int, term: Term) -> Occurrences:
        values = self.bindings.catalog.values(term.atom.key)
        if not term.summed:
            return Occurrences(self.bindings.rows[number], values.take(self.bindings.rows[number]))
        owners, rows = summands(self.form, term, self.bindings)
        return Occurrences(rows, values.take(rows), owners)

    @cached_property
    def _cardinalities(self) -> dict[str, Floats]:
        pairs = zip(self.form.terms, self.occurrences, strict=True)
        return {name: np.asarray(self._count(found), np.float64) for term, found in pairs for name in term.summed}

    def _count(self, found: Occurrences) -> Ints | int:
        return 1 if found.owners is None else np.bincount(found.owners, minlength=self.size)

    def _total(self, found: Occurrences, amounts: Floats | Flags) -> Floats | Flags | Ints:
        return amounts if found.owners is None else np.bincount(found.owners, amounts, self.size)

    def _is_true_clause(self) -> Flags:
        literals = list(zip(self.form.terms, self.occurrences, strict=True))
        negated = [(term.atom.key, found) for term, found in literals if term.binds]
        plain = [(term.atom.key, found) for term, found in literals if not term.binds]
        flags = np.zeros(self.size, np.bool_)
        for _, found in plain:
            flags |= found.values >= 1 - TRUTH_TOLERANCE
        for (predicate, found), (other_predicate, other) in product(negated, plain):
            if predicate == other_predicate:
                flags |= (found.rows == other.rows) & np.isnan(found.values)
        return flags


def _merge(keys: Ints, coefficients: Floats) -> tuple[Ints, Floats]:
    """Sorts by key, adds up the coefficients of equal keys, and drops those that cancel."""
    order = np.argsort(keys, kind="stable")
    keys, coefficients = keys.take(order), coefficients.take(order)
    is_first = np.diff(keys, prepend=-1) > 0
    if is_first.all() and coefficients.all():
        return keys, coefficients
    firsts = np.flatnonzero(is_first)
    sums = np.add.reduceat(coefficients, firsts)
    # Three thirds must cancel a whole.
    left = np.abs(sums) > 1e-12 * np.maximum.reduceat(np.abs(coefficients), firsts)
    return keys[firsts[left]], sums[left]
