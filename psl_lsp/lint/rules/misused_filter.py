"""A filter is not about a summation variable, or mentions a second one.

## Why it matters
The filter `{Y: ...}` decides for each value of `+Y` whether it enters the sum. It may use `Y` and the rule's plain
variables, which have one value in each grounding. Another summation variable has no value at that point.

## Example
```psl
Assigned(Worker, +Task) <= 1 . {Worker: Junior(Worker)}
```

## Use instead
```psl
Assigned(Worker, +Task) <= 1 . {Task: Junior(Worker)}
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import listed
from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.lint.typos import meant_variable
from psl_lsp.syntax.tree import ArithmeticRule, Rule, Variable, walk

CHECK = Check("misused-filter", "error")


@CHECK.on_rule
def _misused_filters(rule: Rule, text: str) -> Iterator[Finding]:
    if not isinstance(rule, ArithmeticRule):
        return
    for condition in rule.filters:
        name = condition.variable.name
        if name not in rule.summed:
            yield _not_summed(condition.variable, rule.summed)
            continue
        for node in walk(condition.condition):
            if isinstance(node, Variable) and node.name != name and node.name in rule.summed:
                message = (
                    f"The filter of `{name}` cannot use `{node.name}`, which is summed too. "
                    f"It may use `{name}` and plain variables."
                )
                yield Finding(node.span, message)


def _not_summed(variable: Variable, summed: list[str]) -> Finding:
    message = f"A filter chooses among summands, but no atom has `+{variable.name}`."
    if summed:
        message += f" The rule sums over {listed([f'`{name}`' for name in summed])}."
    meant = meant_variable(variable.name, summed)
    rewrites = (Rewrite(f"Filter `{meant}`", ((variable.span, meant),), safe=False),) if meant else ()
    return Finding(variable.span, message, rewrites)
