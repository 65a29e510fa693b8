"""A number stands as an argument without quotes.

## Why it matters
PSL quotes every constant, also in a column of numbers. A word without quotes is a variable.

## Example
```psl
1.0: Stars(Film, 5) -> Good(Film)
```

## Use instead
```psl
1.0: Stars(Film, '5') -> Good(Film)
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.syntax.tree import Constant, Rule

CHECK = Check("unquoted-constant", "error")


@CHECK.on_rule
def _bare_numbers(rule: Rule, text: str) -> Iterator[Finding]:
    constants = rule.all(Constant)
    mark = next((text[constant.span.start] for constant in constants if constant.quoted), "'")
    for constant in constants:
        if not constant.quoted:
            quoted = f"{mark}{constant.value}{mark}"
            rewrite = Rewrite(f"Write `{quoted}`", ((constant.span, quoted),), safe=True)
            yield Finding(constant.span, f"Constants need quotes, even numbers. Write `{quoted}`.", (rewrite,))
