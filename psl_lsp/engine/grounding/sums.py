"""The atoms that a sum covers under each binding."""

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.grounding.bindings import Bindings
from psl_lsp.engine.grounding.catalog import listed
from psl_lsp.engine.grounding.join import members
from psl_lsp.model.forms import LinearForm, Term
from psl_lsp.syntax.tree import Atom, Filter, conjuncts

# Rows are matched under a number that no term has, as a term's own row may be where a plain variable comes from.
_SPARE_TERM = -1


def summands(form: LinearForm, term: Term, bindings: Bindings) -> tuple[Ints, Ints]:
    """The binding and the table row of each summand that passes the filters."""
    guide, _ = _guide(form, term, bindings)
    owners, rows = members(*bindings.probe(guide, listed(guide)))
    if guide is not term.atom:
        guided = bindings.take(owners).matching(_SPARE_TERM, guide, rows)
        positions, rows = members(*guided.probe(term.atom, listed(term.atom)))
        owners = owners.take(positions)
    for condition in _filters(form, term):
        passed = bindings.take(owners).summing(_SPARE_TERM, term.atom, rows).holds(condition.condition)
        owners, rows = owners[passed], rows[passed]
    return owners, rows


def summand_counts(form: LinearForm, bindings: Bindings) -> Ints:
    """About how many atoms each binding must look at for its sums."""
    counts = (_guide(form, term, bindings)[1] for term in form.terms if term.summed)
    return sum(counts, np.zeros(bindings.size, np.intp))


def _guide(form: LinearForm, term: Term, bindings: Bindings) -> tuple[Atom, Ints]:
    """The atom whose matches lead to the summands most directly, and their number for each binding.

    In `T(+Y) {Y: Edge(X, Y)}` that is `Edge`: going through all of `T` for each `X` would be quadratic.
    """
    atoms = [term.atom]
    if len(term.summed) == 1:
        required = (part for condition in _filters(form, term) for part in conjuncts(condition.condition))
        atoms += [part for part in required if isinstance(part, Atom) and term.summed[0] in part.variables]
    probes = [bindings.probe(atom, listed(atom)) for atom in atoms]
    counts = [index.sizes.take(groups) for index, groups in probes]
    return min(zip(atoms, counts, strict=True), key=lambda option: int(option[1].sum()))


def _filters(form: LinearForm, term: Term) -> list[Filter]:
    return [condition for condition in form.filters if condition.variable.name in term.summed]
