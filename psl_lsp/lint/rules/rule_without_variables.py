"""A logical rule has no variable.

## Why it matters
PSL grounds a logical rule by finding values for its variables, and refuses one that has none. An arithmetic rule may
be about single atoms.

## Example
```psl
5.0: Wet('lawn') -> Rained('today')
```

## Use instead
The inequality has the same cost. Each of its atoms must be listed in the data.
```psl
5.0: Wet('lawn') <= Rained('today')
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding
from psl_lsp.lint.rewriting import as_arithmetic, formula_span, is_clause, variables_in
from psl_lsp.syntax.tree import LogicalRule, Rule

CHECK = Check("rule-without-variables", "error")


@CHECK.on_rule
def _no_variables(rule: Rule, text: str) -> Iterator[Finding]:
    if isinstance(rule, LogicalRule) and not variables_in(rule):
        rewrite = as_arithmetic(rule, text) if is_clause(rule, text) else None
        message = "A logical rule needs a variable. Write a rule about single atoms as arithmetic, with `<=` or `>=`."
        yield Finding(formula_span(rule), message, (rewrite,) if rewrite else ())
