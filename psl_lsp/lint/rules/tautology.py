"""A rule holds whatever values its atoms have.

## Why it matters
It can never be broken, so it has no effect. Mostly a variable or a relation is not the one that was meant.

## Example
```psl
1.0: Knows(A, B) & Colleagues(A, B) -> Knows(A, B)
```

## Use instead
```psl
1.0: Knows(A, B) & Colleagues(A, B) -> Knows(B, A)
```
"""

from collections.abc import Iterator

from psl_lsp.lint.bounds import fixed_form, never_passes
from psl_lsp.lint.check import Check, Finding
from psl_lsp.lint.rewriting import formula_span, shown
from psl_lsp.model.forms import form_of, structure
from psl_lsp.syntax.tree import Atom, Rule, walk

CHECK = Check("tautology", "warning")


@CHECK.on_rule
def _always_true(rule: Rule, text: str) -> Iterator[Finding]:
    form = form_of(rule)
    if guard := next(filter(never_passes, form.guards), None):
        truth = "false" if guard.wanted else "true"
        message = f"{shown(guard.comparison, text)} is always {truth}, so this rule never applies."
        yield Finding(guard.comparison.span, message)
        return
    fixed = fixed_form(form)
    if fixed is None or fixed.highest > fixed.slack or (form.equality and fixed.lowest < -fixed.slack):
        return
    cancelled = [term.atom for factor, term in fixed.terms if not factor and len(fixed.terms) < len(form.terms)]
    reason = (
        f"{shown(cancelled[0], text)} {_cancellation(cancelled[0], rule)}" if cancelled else "atoms lie between 0 and 1"
    )
    yield Finding(formula_span(rule), f"This rule always holds, because {reason}. It has no effect.")


def _cancellation(atom: Atom, rule: Rule) -> str:
    sides = [side for side in rule.roots[:2] if structure(atom) in map(structure, walk(side))]
    return "is on both sides" if len(sides) > 1 else "cancels itself"
