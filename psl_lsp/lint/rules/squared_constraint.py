"""A hard constraint has an exponent.

## Why it matters
An exponent shapes the cost of breaking a weighted rule. A hard constraint cannot be broken, and has no cost.

## Example
```psl
Label(Item, +Class) = 1 ^2 .
```

## Use instead
```psl
Label(Item, +Class) = 1 .
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.lint.rewriting import shown, with_space_before
from psl_lsp.syntax.tree import Rule

CHECK = Check("squared-constraint", "error")


@CHECK.on_rule
def _exponent(rule: Rule, text: str) -> Iterator[Finding]:
    if rule.exponent and rule.dot and not rule.weight:
        exponent = shown(rule.exponent, text)
        removal = Rewrite(f"Remove {exponent}", ((with_space_before(rule.exponent.span, text), ""),), safe=True)
        message = f"A hard constraint takes no exponent. Remove {exponent}, or use a weight instead of the dot."
        yield Finding(rule.exponent.span, message, (removal,))
