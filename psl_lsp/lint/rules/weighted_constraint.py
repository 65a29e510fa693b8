"""A rule has both a weight and a final dot.

## Why it matters
The dot is no full stop. It marks a hard constraint, which must hold and so has no weight.

## Example
```psl
2.0: Knows(A, B) -> Knows(B, A) .
```

## Use instead
```psl
2.0: Knows(A, B) -> Knows(B, A)
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.lint.rewriting import formula_span, with_space_before
from psl_lsp.source import Span
from psl_lsp.syntax.tree import Rule

CHECK = Check("weighted-constraint", "error")


@CHECK.on_rule
def _both(rule: Rule, text: str) -> Iterator[Finding]:
    if not rule.weight or not rule.dot:
        return
    weighted = Rewrite("Remove the dot", ((with_space_before(rule.dot, text), ""),), safe=False)
    removed = [Span(rule.span.start, formula_span(rule).start)]
    if rule.exponent:
        removed.append(with_space_before(rule.exponent.span, text))
    hard = Rewrite("Remove the weight", tuple((span, "") for span in removed), safe=False)
    message = "A dot marks a hard constraint, which has no weight. Remove the dot or the weight."
    yield Finding(rule.dot, message, (weighted, hard))
