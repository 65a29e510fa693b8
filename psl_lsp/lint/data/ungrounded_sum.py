"""A constraint with a sum has no grounding for some targets, because another of its terms has no listed atom there.

## Why it matters
An arithmetic rule is grounded only where each of its terms matches a listed atom. An unlisted atom, or a sum over
nothing, is not read as 0: the whole constraint is silently left out, and its other atoms are free. The same happens
where a filter leaves no atom at all. Places where the constraint would hold anyway are not reported.

## Example
```psl
Inherited(W, +P) + Borrowed(W, +D) = 1 .
```
```data
target Inherited/2: hand handu; sky skiwo
target Borrowed/2: sky sky_norse
```

## Use instead
List a placeholder that is observed at 0. It adds nothing to the sum, but makes the constraint ground.
```psl
Inherited(W, +P) + Borrowed(W, +D) = 1 .
```
```data
target Inherited/2: hand handu; sky skiwo
target Borrowed/2: sky sky_norse
observed Borrowed/2: hand none 0
```
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.diagnostics import Diagnostic, Related, counted
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.grounding.bindings import Bindings
from psl_lsp.engine.grounding.catalog import listed, one_row_per_sum
from psl_lsp.engine.grounding.instances import Instances, instantiate
from psl_lsp.engine.grounding.join import members
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.wording import binding_at, binding_text, listed_at
from psl_lsp.model.forms import LinearForm
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.printing import written_out
from psl_lsp.syntax.tree import Variable, walk

CHECK = Check("ungrounded-sum", "warning")


class _Gaps(NamedTuple):
    """Bindings of all plain variables that give no grounding. Each has a match for the `anchor` term."""

    anchor: int
    bindings: Bindings


@CHECK.on_data
def _constraints_with_gaps(grounded: Grounded) -> Iterator[Diagnostic]:
    for rule in grounded.grounding.rules:
        form = rule.form
        if form.hard and rule.row_count and any(term.summed for term in form.terms):
            yield from _unlisted_terms(rule)
            yield from _emptied_by_filter(rule)


def _unlisted_terms(rule: GroundedRule) -> Iterator[Diagnostic]:
    form = rule.form
    gaps: dict[int, list[_Gaps]] = defaultdict(list)
    for anchor in _anchors(rule) if len(form.terms) > 1 else ():
        candidates = _candidates(rule, anchor)
        for instances in instantiate(form, candidates.take(np.flatnonzero(_absent(candidates).any(axis=0)))):
            absent = _absent(instances.bindings)
            # An atom with the coefficient 0 is there to select groundings.
            selectors = [number for number, term in enumerate(form.terms) if fixed_value(term.coefficient) == 0]
            matters = _has_target(instances, anchor) & _could_fail(instances, absent) & ~absent[selectors].any(axis=0)
            for term in np.flatnonzero((absent & matters).any(axis=1)).tolist():
                gaps[term].append(_Gaps(anchor, instances.bindings.where(absent[term] & matters)))
    for term, found in sorted(gaps.items()):
        atom, (anchor, bindings) = form.terms[term].atom, found[0]
        binding = binding_at(bindings, 0)
        if form.terms[term].summed:
            cause, remedy = f"no atom matches `{written_out(atom, binding)}`", "List one that is observed at 0"
        else:
            cause, remedy = f"`{written_out(atom, binding)}` is not listed", "List it, if only as observed at 0"
        message = (
            f"This constraint is not enforced for {_cases(form, found)}, because {cause}. "
            f"{remedy}, or `{written_out(form.terms[anchor].atom, binding)}` stays free."
        )
        yield CHECK.at(rule.statement.excerpt.locate(atom.span), message, _first_rows(form, found))


def _emptied_by_filter(rule: GroundedRule) -> Iterator[Diagnostic]:
    form = rule.form
    # A filter that does not look at the summands is there to select groundings.
    if not form.filters or not all(
        any(isinstance(node, Variable) and node.name == condition.variable.name for node in walk(condition.condition))
        for condition in form.filters
    ):
        return
    found = []
    for anchor in _anchors(rule)[:1] if all(term.summed for term in form.terms) else ():
        candidates = _candidates(rule, anchor)
        for instances in instantiate(form, candidates.take(np.flatnonzero(~_absent(candidates).any(axis=0)))):
            emptied = (instances.atom_counts == 0) & _could_fail(instances, _absent(instances.bindings))
            if emptied.any():
                found.append(_Gaps(anchor, instances.bindings.where(emptied)))
    if found:
        message = f"This constraint is not enforced for {_cases(form, found)}, because the filter leaves no summand."
        yield CHECK.at(rule.statement.excerpt.locate(form.filters[0].span), message, _first_rows(form, found))


def _anchors(rule: GroundedRule) -> list[int]:
    """The terms that may hold targets, and whose atoms each stand for one grounding."""
    tables, form = rule.block.bindings.catalog.facts.tables, rule.form
    return [
        number
        for number, term in enumerate(form.terms)
        if tables[term.atom.key].is_open
        and {found.name for found in term.atom.arguments if isinstance(found, Variable)} == set(form.bound_variables)
    ]


def _candidates(rule: GroundedRule, anchor: int) -> Bindings:
    """The matches of one term that pass the guards, each with a row of every other term, or -1."""
    form, start = rule.form, Bindings(rule.block.bindings.catalog)
    atom = form.terms[anchor].atom
    _, rows = members(*start.probe(atom, one_row_per_sum(atom)))
    bindings = start.take(np.zeros(len(rows), np.intp)).matching(anchor, atom, rows)
    for guard in form.guards:
        bindings = bindings.where(bindings.holds(guard.comparison) == guard.wanted)
    for number, term in enumerate(form.terms):
        if number != anchor:
            index, groups = bindings.probe(term.atom, listed(term.atom))
            bindings = bindings.matching(number, term.atom, index.firsts.take(groups))
    return bindings


def _absent(bindings: Bindings) -> Flags:
    """By term and binding."""
    return np.array([rows < 0 for _, rows in sorted(bindings.rows.items())])


def _has_target(instances: Instances, term: int) -> Flags:
    found = instances.occurrences[term]
    unknown = np.isnan(found.values)
    return unknown if found.owners is None else np.bincount(found.owners[unknown], minlength=instances.size) > 0


def _could_fail(instances: Instances, absent: Flags) -> Flags:
    """With 0 for each absent atom, which the instances take for a target if its predicate is open."""
    flags = np.zeros(instances.size, np.bool_)
    for sign in (1, -1) if instances.form.equality else (1,):
        excess = instances.extreme_excess(sign)
        for lacking, coefficient, found in zip(absent, instances.coefficients, instances.occurrences, strict=True):
            if found.owners is None:
                excess -= np.where(lacking & np.isnan(found.values), np.maximum(sign * coefficient, 0), 0)
        flags |= excess > 1e-9
    return flags


def _first_rows(form: LinearForm, gaps: list[_Gaps]) -> Iterator[Related]:
    """The first target of each term that is left free."""
    for anchor, bindings in sorted(
        {found.anchor: found for found in reversed(gaps)}.values(), key=lambda found: found.anchor
    ):
        atom, facts = form.terms[anchor].atom, bindings.catalog.facts
        _, rows = members(*bindings.take(np.arange(1)).probe(atom, listed(atom)))
        table = facts.tables[atom.key]
        yield listed_at(facts, table.first_atom + int(rows[table.is_target[rows].argmax()]))


def _cases(form: LinearForm, gaps: list[_Gaps]) -> str:
    names = list(form.bound_variables)
    if not names:
        return "any atom"
    codes: list[Ints] = [np.concatenate([bindings.codes(name) for _, bindings in gaps]) for name in names]
    others = len(np.unique(np.column_stack(codes), axis=0)) - 1
    first = binding_text(binding_at(gaps[0].bindings, 0))
    return f"{first} and {counted(others, 'other case')}" if others else first
