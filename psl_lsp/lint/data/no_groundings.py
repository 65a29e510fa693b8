"""A rule has no groundings on this data.

## Why it matters
The rule has no effect, and LINQS does not say so. The message names the first thing that leaves it with none: a
predicate without rows, an atom or join without a match, a comparison, or one of the reasons for which groundings are
dropped. A grounding is dropped if it has no target, or holds whatever the beliefs are.

## Example
```psl
1.0: Follows(A, B) & Follows(B, A) -> Friends(A, B)
```
```data
observed Follows/2: ann bob; bob cy
target Friends/2: ann bob; bob cy
```

## Use instead
Loosen the rule, supply the data that it needs, or delete it.
```psl
1.0: Follows(A, B) -> Friends(A, B)
```
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from psl_lsp.diagnostics import Diagnostic, Related, counted, listed
from psl_lsp.engine.grounding import GroundedRule, ground_rule
from psl_lsp.engine.grounding.bindings import Bindings
from psl_lsp.engine.grounding.instances import instantiate
from psl_lsp.engine.grounding.join import Plan, Step, run_join
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.columns import disjoint_slots, strangers
from psl_lsp.lint.rewriting import shown
from psl_lsp.source import Location, Span
from psl_lsp.syntax.printing import written_out
from psl_lsp.syntax.tree import Atom

CHECK = Check("no-groundings", "warning")


@CHECK.on_data
def _rules_without_rows(grounded: Grounded) -> Iterator[Diagnostic]:
    tables = grounded.facts.tables
    uses_of_empty: dict[str, list[Location]] = defaultdict(list)
    for rule in grounded.grounding.rules:
        if rule.row_count or _is_explained(rule):
            continue
        locate = rule.statement.excerpt.locate
        if empty := next(
            (term.atom for term in rule.form.terms if term.binds and not len(tables[term.atom.key])), None
        ):
            uses_of_empty[empty.key].append(locate(empty.span))
        else:
            span, cause = _emptied_join(rule) or (rule.statement.span, _dropped(rule))
            yield CHECK.at(locate(span), f"This rule has no groundings: {cause}.")
    for key, (first, *others) in uses_of_empty.items():
        predicate = tables[key].predicate
        subject = f"This rule and {counted(len(others), 'other')} have" if others else "This rule has"
        related = [
            Related(predicate.location, f"`{predicate.name}` is declared here."),
            *(Related(location, "This rule needs it too.") for location in others),
        ]
        yield CHECK.at(first, f"{subject} no groundings: `{predicate.name}` has no rows in the data.", related)


def _is_explained(rule: GroundedRule) -> bool:
    """Whether another check has the cause."""
    block, form = rule.block, rule.form
    catalog = block.bindings.catalog
    return (
        bool(block.missing or block.undefined.size or block.broken.size)
        or not any(catalog.facts.tables[term.atom.key].is_open for term in form.terms)
        or any(found.slot.binds and not found.comparison for found in strangers(form, catalog))
        or any(second.binds for _, second in disjoint_slots(form, catalog))
    )


def _emptied_join(rule: GroundedRule) -> tuple[Span, str] | None:
    plan, text = rule.size.plan, rule.statement.excerpt.text
    if _has_result(plan, plan.steps):
        return None
    for step in plan.steps:
        if not _has_result(plan, [replace(step, guards=())]):
            return step.atom.span, _without_match(plan, step)
    for position, step in enumerate(plan.steps):
        if step.survivors:
            # The sample has already shown a match that gets this far.
            continue
        earlier = plan.steps[:position]
        if not _has_result(plan, [*earlier, replace(step, guards=())]):
            shared = listed([f"`{name}`" for name in step.shared])
            cause = f"no listed `{written_out(step.atom)}` agrees on {shared} with {_matches_of(earlier, 'any')}"
            return step.atom.span, cause + _zeros(plan, [*earlier, replace(step, guards=())])
        for count, guard in enumerate(step.guards, 1):
            if not _has_result(plan, [*earlier, replace(step, guards=step.guards[:count])]):
                outcome = f"{'false' if guard.wanted else 'true'} for {_matches_of([*earlier, step], 'every')}"
                also = " that passes the other comparisons" * (count > 1 or any(other.guards for other in earlier))
                return guard.comparison.span, f"{shown(guard.comparison, text)} is {outcome}{also}"
    return None


def _has_result(plan: Plan, steps: list[Step]) -> bool:
    """The plan's own figures may come from a sample, which cannot show that there is nothing."""
    return any(bindings.size for bindings in run_join(replace(plan, steps=steps, exact=False)))


def _without_match(plan: Plan, step: Step) -> str:
    if _has_result(plan, _with_zeros([replace(step, guards=())])):
        return f"every listed `{written_out(step.atom)}` is observed at 0"
    return f"no row of `{step.atom.name}` matches `{written_out(step.atom)}`"


def _zeros(plan: Plan, steps: list[Step]) -> str:
    # Only a small join is tried again, as the zeros may be many.
    matter = plan.exact and plan.form.logical and _has_result(plan, _with_zeros(steps))
    return ", apart from atoms that are observed at 0" * matter


def _with_zeros(steps: list[Step]) -> list[Step]:
    return [replace(step, selection=step.selection._replace(without_zeros=False)) for step in steps]


def _matches_of(steps: list[Step], quantifier: str) -> str:
    atoms: list[Atom] = sorted((step.atom for step in steps), key=lambda atom: atom.span)
    return f"{quantifier} match of {listed([f'`{written_out(atom)}`' for atom in atoms])}"


def _dropped(rule: GroundedRule) -> str:
    form = rule.form
    total = with_target = filtered = 0
    example: Bindings | None = None
    for instances in (found for joined in run_join(rule.size.plan) for found in instantiate(form, joined)):
        total += instances.size
        with_target += int(instances.has_target.sum())
        filtered += int(np.count_nonzero(instances.atom_counts == 0))
        if instances.size and (example is None or instances.has_target.any()):
            example = instances.bindings.take(np.array([instances.has_target.argmax()]))
    assert example
    matches = "its only match" if total == 1 else f"each of its {total:,} matches"
    if filtered == total:
        return f"the filter leaves no summand in {matches}"
    if not with_target:
        left = " that the filter leaves" * bool(form.filters)
        cause = f"in {matches}, all atoms{left} are observed"
    elif with_target == total:
        cause = f"{matches} holds whatever the beliefs are"
    else:
        cause = f"{matches} has no target, or holds whatever the beliefs are"
    return f"{cause}, as in `{ground_rule(rule.statement, example, 0).text}`{_decisive(rule, example)}"


def _decisive(rule: GroundedRule, example: Bindings) -> str:
    """The observation that makes a clause true, if one does."""
    facts = example.catalog.facts
    atoms = (
        atom for found in ground_rule(rule.statement, example, 0).terms if not found.term.binds for atom in found.atoms
    )
    return next((f", where `{facts.text_of(atom)}` is observed at 1" for atom in atoms if facts.values[atom] == 1), "")
