"""All groundings of one rule, and those that could not be used."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from psl_lsp.arrays import Flags, Growing
from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.engine.grounding.bindings import Bindings
from psl_lsp.engine.grounding.index import Index
from psl_lsp.engine.grounding.instances import Instances, Rows, instantiate
from psl_lsp.engine.grounding.join import Plan, run_join
from psl_lsp.syntax.tree import Atom


@dataclass(frozen=True, eq=False)
class Block:
    """`bindings` has one for each row of the problem. Nothing here depends on the weight or the place of the rule.

    `count` is as LINQS counts: a weighted equality that can fail both ways is one row, but two ground rules.
    `missing` has, by term, one binding for each atom of an open predicate that is needed and not listed.
    `broken` are the hard groundings without a target that the observations break.
    `undefined` are the groundings that divide by zero.
    """

    bindings: Bindings
    count: int
    missing: dict[int, Bindings]
    broken: Bindings
    undefined: Bindings


def ground_block(plan: Plan, add_rows: Callable[[Rows], None], advance: Callable[[int], None]) -> Block:
    """For each batch, `add_rows` gets its rows, and `advance` hears how many results of the join it has dealt with."""
    form = plan.form
    kept, broken, undefined = _Pile(plan), _Pile(plan), _Pile(plan)
    missing: dict[int, _Pile] = defaultdict(lambda: _Pile(plan))
    count = 0
    for instances in (instances for joined in run_join(plan) for instances in instantiate(form, joined)):
        advance(instances.size)
        needed = ~instances.is_trivial()
        if form.hard:
            observed = instances.where(needed & ~instances.has_target & (instances.atom_counts > 0))
            distances = np.abs(observed.constants) if form.equality else observed.constants
            broken.add(observed.bindings.where(distances > MAX_VIOLATION))
        usable = instances.where(needed & instances.has_target)
        complete = np.ones(usable.size, np.bool_)
        for term, unlisted in _unlisted_targets(usable):
            missing[term].add(_one_per_atom(form.terms[term].atom, usable.bindings.where(unlisted)))
            complete &= ~unlisted
        defined = np.isfinite(usable.constants)
        undefined.add(usable.bindings.where(~defined))
        usable = usable.where(complete & defined)
        add_rows(usable.rows())
        kept.add(usable.bindings)
        count += usable.size + _two_sided_count(usable)
    absent = {term: _one_per_atom(form.terms[term].atom, missing[term].whole()) for term in sorted(missing)}
    return Block(kept.whole(), count, absent, broken.whole(), undefined.whole())


class _Pile:
    """Batches of bindings, to be kept in half the memory."""

    def __init__(self, plan: Plan) -> None:
        self._template = plan.sample
        self._rows = {term: Growing(np.int32) for term in plan.sample.rows}
        self._size = 0

    def add(self, bindings: Bindings) -> None:
        self._size += bindings.size
        for term, rows in self._rows.items():
            rows.extend(bindings.rows[term])

    def whole(self) -> Bindings:
        return replace(self._template, size=self._size, rows={term: rows.whole() for term, rows in self._rows.items()})


def _unlisted_targets(instances: Instances) -> Iterator[tuple[int, Flags]]:
    tables = instances.bindings.catalog.facts.tables
    for number, term in enumerate(instances.form.terms):
        if not term.binds and tables[term.atom.key].is_open:
            unlisted = instances.bindings.rows[number] < 0
            if unlisted.any():
                yield number, unlisted


def _one_per_atom(atom: Atom, bindings: Bindings) -> Bindings:
    codes = [bindings.codes(name) for name in atom.variables]
    return bindings.take(Index(np.arange(bindings.size), codes, bindings.catalog.absent).firsts[:-1])


def _two_sided_count(instances: Instances) -> int:
    if instances.form.hard or not instances.form.equality:
        return 0
    one_sided = (instances.extreme_excess(+1) <= 0) | (instances.extreme_excess(-1) <= 0)
    return int((~one_sided | (instances.atom_counts > 1)).sum())
