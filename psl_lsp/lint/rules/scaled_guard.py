"""A comparison in an arithmetic rule has a coefficient.

## Why it matters
There a comparison is a guard: it selects the groundings in which it is true, and adds nothing to the sum. Its
coefficient is ignored.

## Example
```psl
1.0: Trusts(A, B) + 0.5 * (A != B) <= 1.2 * Knows(A, B)
```

## Use instead
```psl
1.0: Trusts(A, B) + (A != B) + 0.5 <= 1.2 * Knows(A, B)
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.lint.rewriting import has_comment, shown, written
from psl_lsp.syntax.tree import Comparison, Product, Rule, ungrouped

CHECK = Check("scaled-guard", "warning")


@CHECK.on_rule
def _coefficients(rule: Rule, text: str) -> Iterator[Finding]:
    for product in rule.all(Product):
        for guard in (part for part in product.parts if isinstance(ungrouped(part), Comparison)):
            rewrite = Rewrite("Remove the coefficient", ((product.span, written(guard, text)),), safe=True)
            message = f"{shown(guard, text)} only selects groundings and adds nothing, so its coefficient is ignored."
            yield Finding(product.span, message, () if has_comment(product.span, text) else (rewrite,))
