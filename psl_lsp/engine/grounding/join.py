"""Joining the binding atoms of a rule: first a plan, tried on a sample, and then the whole join in batches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Ints, concatenated_ranges
from psl_lsp.engine.grounding.bindings import Bindings, batches, spread
from psl_lsp.engine.grounding.catalog import Catalog, Selection, listed, one_row_per_sum
from psl_lsp.engine.grounding.index import Index
from psl_lsp.model.forms import Guard, LinearForm, Term
from psl_lsp.syntax.tree import Atom, Variable, children

SAMPLE_SIZE = 2**14
HUB_DEGREE = 64


@dataclass(frozen=True)
class Step:
    """Matches one more term through the variables in `shared`, then applies the guards that can now be decided.

    `matches` bindings come out of the match, and `survivors` out of the guards. Both may be estimates.
    """

    term: int
    atom: Atom
    selection: Selection
    shared: tuple[str, ...]
    guards: tuple[Guard, ...]
    matches: float
    survivors: float


@dataclass(frozen=True)
class Plan:
    """`sample` is an even sample of the join, or all of it if the plan is `exact`."""

    form: LinearForm
    steps: list[Step]
    sample: Bindings
    exact: bool

    @property
    def size(self) -> float:
        return self.steps[-1].survivors


def plan_join(form: LinearForm, catalog: Catalog) -> Plan:
    """Always takes next the atom that leaves the fewest bindings."""
    selections = {number: _selection(form, term) for number, term in enumerate(form.terms) if term.binds}
    waiting = list(form.guards)
    sample, scale, exact = Bindings(catalog), 1.0, True
    steps = []
    while selections:
        term, index, groups = _cheapest(form, selections, sample)
        atom = form.terms[term].atom
        shared = tuple(name for name in atom.variables if name in sample.origins)
        total = int(index.sizes.take(groups).sum())
        matches = total * scale
        if total > SAMPLE_SIZE:
            sample, scale, exact = _some_matches(sample, term, atom, index, groups), matches / SAMPLE_SIZE, False
        else:
            sample = _all_matches(sample, term, atom, index, groups)
        guards = tuple(guard for guard in waiting if _is_decided(guard, sample))
        waiting = [guard for guard in waiting if guard not in guards]
        sample = _guarded(sample, guards)
        steps.append(Step(term, atom, selections.pop(term), shared, guards, matches, sample.size * scale))
    return Plan(form, steps, sample, exact)


def run_join(plan: Plan) -> Iterator[Bindings]:
    if plan.exact:
        yield plan.sample
        return
    # Depth first, so that only one batch of each step is alive.
    levels: list[Iterator[Bindings]] = [iter([Bindings(plan.sample.catalog)])]
    while levels:
        bindings = next(levels[-1], None)
        if bindings is None:
            levels.pop()
        elif len(levels) > len(plan.steps):
            yield bindings
        else:
            levels.append(_advance(bindings, plan.steps[len(levels) - 1], plan.steps[len(levels) :]))


def _selection(form: LinearForm, term: Term) -> Selection:
    if term.summed:
        return one_row_per_sum(term.atom)
    return listed(term.atom)._replace(without_zeros=form.logical)


def _cheapest(form: LinearForm, selections: dict[int, Selection], sample: Bindings) -> tuple[int, Index, Ints]:
    # An atom with no new variable can only remove bindings, so it needs no comparing.
    settled = (term for term in selections if not _fresh_variables(form.terms[term].atom, sample))
    candidates = list(selections) if (term := next(settled, None)) is None else [term]
    probes = ((term, *sample.probe(form.terms[term].atom, selections[term])) for term in candidates)
    # The largest group decides where the sample cannot, as when it is empty.
    return min(probes, key=lambda probe: (int(probe[1].sizes.take(probe[2]).sum()), probe[1].largest))


def _advance(bindings: Bindings, step: Step, later: list[Step]) -> Iterator[Bindings]:
    """A binding at a hub takes a detour, if a later atom offers far fewer values for the same variables.

    Without that, the triangles of a graph would cost the square of its hub's degree.
    """
    fresh = _fresh_variables(step.atom, bindings)
    for detour in (other for other in later if fresh and _fresh_variables(other.atom, bindings) == fresh):
        counts = _match_counts(bindings, step)
        at_hub = counts > HUB_DEGREE
        if at_hub.any():
            at_hub &= counts > 2 * _match_counts(bindings, detour)
            for found in _matches(bindings.where(at_hub), detour):
                yield from (_guarded(batch, step.guards) for batch in _matches(found, step))
            bindings = bindings.where(~at_hub)
    yield from (_guarded(batch, step.guards) for batch in _matches(bindings, step))


def _match_counts(bindings: Bindings, step: Step) -> Ints:
    index, groups = bindings.probe(step.atom, step.selection)
    return index.sizes.take(groups)


def _matches(bindings: Bindings, step: Step) -> Iterator[Bindings]:
    index, groups = bindings.probe(step.atom, step.selection)
    if index.largest <= 1:
        yield _all_matches(bindings, step.term, step.atom, index, groups)
        return
    for batch in batches(index.sizes.take(groups)):
        yield _all_matches(bindings.take(batch), step.term, step.atom, index, groups[batch])


def _all_matches(bindings: Bindings, term: int, atom: Atom, index: Index, groups: Ints) -> Bindings:
    if index.largest <= 1:
        rows = index.firsts.take(groups)
        return bindings.matching(term, atom, rows).where(rows >= 0)
    owners, rows = members(index, groups)
    return bindings.take(owners).matching(term, atom, rows)


def members(index: Index, groups: Ints) -> tuple[Ints, Ints]:
    """Every row of each of some groups, after the position of that group among them."""
    sizes = index.sizes.take(groups)
    rows = index.rows.take(concatenated_ranges(index.starts.take(groups), sizes))
    return np.repeat(np.arange(len(groups)), sizes), rows


def _some_matches(bindings: Bindings, term: int, atom: Atom, index: Index, groups: Ints) -> Bindings:
    ends = np.cumsum(index.sizes.take(groups))
    chosen = spread(SAMPLE_SIZE, int(ends[-1]))
    owners = np.searchsorted(ends, chosen, side="right")
    group_ends = (index.starts + index.sizes).take(groups[owners])
    return bindings.take(owners).matching(term, atom, index.rows.take(group_ends - (ends[owners] - chosen)))


def _guarded(bindings: Bindings, guards: tuple[Guard, ...]) -> Bindings:
    wanted = np.ones(bindings.size, np.bool_)
    for guard in guards:
        wanted &= bindings.holds(guard.comparison) == guard.wanted
    return bindings.where(wanted)


def _is_decided(guard: Guard, bindings: Bindings) -> bool:
    return all(side.name in bindings.origins for side in children(guard.comparison) if isinstance(side, Variable))


def _fresh_variables(atom: Atom, bindings: Bindings) -> set[str]:
    return {name for name in atom.variables if name not in bindings.origins}
