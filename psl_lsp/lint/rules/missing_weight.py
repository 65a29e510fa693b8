"""A rule has neither a weight nor a final dot.

## Why it matters
A rule with a weight may be broken at a cost, and one that ends in a dot must hold. Only its author knows which it is.

## Example
```psl
Knows(A, B) -> Knows(B, A)
```

## Use instead
```psl
1.0: Knows(A, B) -> Knows(B, A)
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.lint.rewriting import after, before, formula_span
from psl_lsp.syntax.tree import Rule

CHECK = Check("missing-weight", "error")


@CHECK.on_rule
def _neither(rule: Rule, text: str) -> Iterator[Finding]:
    if rule.weight or rule.dot:
        return
    weighted = Rewrite("Give it the weight 1.0", ((before(rule.span), "1.0: "),), safe=False)
    if rule.exponent:
        yield Finding(rule.span, "A rule with an exponent needs a weight. Start it with one, like `1.0:`.", (weighted,))
        return
    hard = Rewrite("Make it a hard constraint", ((after(formula_span(rule)), " ."),), safe=False)
    message = "This rule needs a weight like `1.0:` at its start, or `.` at its end to make it a hard constraint."
    yield Finding(rule.span, message, (weighted, hard))
