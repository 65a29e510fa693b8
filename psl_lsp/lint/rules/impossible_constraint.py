"""A hard constraint cannot hold, whatever values its atoms have.

## Why it matters
Atoms lie between 0 and 1. As soon as the data gives such a constraint one grounding with a target, the model has no
solution.

For a weighted rule this is a hint. It is always broken, so it pulls on its atoms whatever their values are. Often a
percentage or a rating stands where a number from 0 to 1 belongs.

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
    if not isinstance(rule, ArithmeticRule) or any(map(never_passes, form.guards)):
        return
    fixed = fixed_form(form)
    if fixed and (miss := max(fixed.lowest, -fixed.highest if form.equality else 0)) > fixed.slack:
        side = "large" if (fixed.lowest > 0) != (rule.relation == ">=") else "small"
        message = (
            f"This {'constraint' if form.hard else 'rule'} can never hold: atoms lie between 0 and 1, "
            f"so its left side is too {side} by at least {miss:g}."
        )
        yield Finding(formula_span(rule), message, is_hint=not form.hard)
