"""A coefficient divides by `|Y|` where a filter has left no summand.

## Why it matters
The mean of nothing has no value, so the ground rule has no meaning. LINQS aborts on it too.

## Example
```psl
1.0: Score(A, +B) / |B| = Good(A) {B: Trusted(B)}
```
```data
observed Score/2: ann bob 0.5
observed Trusted/1: cy
target Good/1: ann
```

## Use instead
Count an empty sum as 0, or list data that gives every sum a summand.
```psl
1.0: Score(A, +B) / @Max[1, |B|] = Good(A) {B: Trusted(B)}
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, counted
from psl_lsp.engine.grounding import ground_rule
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded

CHECK = Check("division-by-zero", "error")


@CHECK.on_data
def _undefined_coefficients(grounded: Grounded) -> Iterator[Diagnostic]:
    for rule in grounded.grounding.rules:
        if (undefined := rule.block.undefined).size:
            example = ground_rule(rule.statement, undefined, 0).text
            message = (
                f"A coefficient divides by zero in {counted(undefined.size, 'grounding')}, such as `{example}`. "
                "A divisor like `@Max[1, |Y|]` is never zero."
            )
            yield CHECK.at(rule.statement.location, message)
