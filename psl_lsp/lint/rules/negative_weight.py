"""A rule has a weight below zero.

## Why it matters
A negative weight rewards breaking the rule. The problem is then no longer convex, and no optimum can be certified.
LINQS runs such a model, but its result is arbitrary; if all weights are negative, it silently makes them positive.

## Example
```psl
-2.0: Rivals(A, B) -> Trusts(A, B)
```

## Use instead
Say what should hold, with a positive weight.
```psl
2.0: Rivals(A, B) -> !Trusts(A, B)
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.lint.rewriting import before, written
from psl_lsp.source import Span
from psl_lsp.syntax.tree import Atom, LogicalRule, Not, Rule

CHECK = Check("negative-weight", "error")


@CHECK.on_rule
def _below_zero(rule: Rule, text: str) -> Iterator[Finding]:
    if not rule.weight or rule.weight.value >= 0:
        return
    rewrites: tuple[Rewrite, ...] = ()
    if isinstance(rule, LogicalRule) and isinstance(head := rule.head, Atom | Not):
        positive = (rule.weight.span, written(rule.weight, text)[1:].lstrip())
        negated = (before(head.span), "!")
        if isinstance(head, Not):
            negated = (Span(head.span.start, head.operand.span.start), "")
        rewrites = (Rewrite("Make the weight positive and negate the head", (positive, negated), safe=False),)
    message = "A weight cannot be negative. To speak against something, give the opposite rule a positive weight."
    yield Finding(rule.weight.span, message, rewrites)
