"""A summation variable `+Y`, or its count `|Y|`, is used where it has no meaning.

## Why it matters
`+Y` sums one atom of an arithmetic rule over all values of `Y`. Outside that atom, `Y` has no single value. So it
cannot be summed a second time, and only `|Y|` and the filter `{Y: ...}` may mention it.

## Example
```psl
1.0: Votes(+Voter, Party) / |Voter| = Popular(Party) + Active(Voter)
```

## Use instead
```psl
1.0: Votes(+Voter, Party) / |Voter| = Popular(Party) {Voter: Active(Voter)}
```
"""

from collections.abc import Iterator

from psl_lsp.lint.check import Check, Finding, Rewrite
from psl_lsp.lint.rewriting import unused_name, variables_in
from psl_lsp.lint.typos import meant_variable
from psl_lsp.source import Span
from psl_lsp.syntax.tree import ArithmeticRule, Cardinality, Rule, SummationVariable, Variable

CHECK = Check("misused-summation", "error")


@CHECK.on_rule
def _misplaced_sums(rule: Rule, text: str) -> Iterator[Finding]:
    seen = set()
    for variable in rule.all(SummationVariable):
        name, span = variable.name, Span(text.rindex("+", 0, variable.span.start), variable.span.end)
        plain = (Rewrite(f"Write `{name}`", ((span, name),), safe=False),)
        if not isinstance(rule, ArithmeticRule):
            yield Finding(
                span, f"`+{name}` is a sum, which needs an arithmetic rule: one with `<=`, `>=` or `=`.", plain
            )
        elif span.start > rule.right.span.end:
            yield Finding(span, f"A filter tests one summand at a time. Write `{name}` without the `+`.", plain)
        elif name in seen:
            fresh = unused_name(name, [other.name for other in variables_in(rule)])
            rewrite = Rewrite(f"Sum over `{fresh}`", ((variable.span, fresh),), safe=False)
            yield Finding(span, f"`+{name}` is already summed. Each sum needs a variable of its own.", (rewrite,))
        seen.add(name)


@CHECK.on_rule
def _misused_names(rule: Rule, text: str) -> Iterator[Finding]:
    if not isinstance(rule, ArithmeticRule):
        return
    summed = dict.fromkeys(rule.summed)
    counted = {cardinality.variable for cardinality in rule.all(Cardinality)}
    if not summed and not counted:
        return
    for variable in rule.all(Variable):
        name = variable.name
        if variable in counted and name not in summed:
            message = f"`|{name}|` counts the summands of `+{name}`, but no atom sums over `{name}`."
            if meant := meant_variable(name, summed):
                rewrite = Rewrite(f"Write `|{meant}|`", ((variable.span, meant),), safe=False)
                yield Finding(variable.span, f"{message} Did you mean `|{meant}|`?", (rewrite,))
            else:
                yield Finding(variable.span, message)
        elif variable not in counted and name in summed and variable.span.end <= rule.right.span.end:
            message = (
                f"`{name}` is summed as `+{name}`, so it has no single value here. "
                f"To choose among the summands, use a filter: `{{{name}: ...}}`."
            )
            yield Finding(variable.span, message)
