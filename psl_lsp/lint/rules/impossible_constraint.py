"""A hard constraint cannot hold, whatever values its atoms have.

## Why it matters
Atoms lie between 0 and 1. As soon as the data gives such a constraint one grounding with a target, the model has no
solution.

## Example
```psl
Rain(Day) + Sun(Day) = 100 .
```

## Use instead
```psl
Rain(Day) + Sun(Day) = 1 .
```
"""

from collections.abc import Iterator

from psl_lsp.lint.bounds import fixed_form, never_passes
from psl_lsp.lint.check import Check, Finding
from psl_lsp.lint.rewriting import formula_span
from psl_lsp.model.forms import form_of
from psl_lsp.syntax.tree import ArithmeticRule, Rule

CHECK = Check("impossible-constraint", "warning")


@CHECK.on_rule
def _never_true(rule: Rule, text: str) -> Iterator[Finding]:
    form = form_of(rule)
    if not isinstance(rule, ArithmeticRule) or not form.hard or any(map(never_passes, form.guards)):
        return
    fixed = fixed_form(form)
    if fixed and (miss := max(fixed.lowest, -fixed.highest if form.equality else 0)) > fixed.slack:
        side = "large" if (fixed.lowest > 0) != (rule.relation == ">=") else "small"
        message = (
            f"This constraint can never hold: atoms lie between 0 and 1, so its left side is too {side} "
            f"by at least {miss:g}."
        )
        yield Finding(formula_span(rule), message)
