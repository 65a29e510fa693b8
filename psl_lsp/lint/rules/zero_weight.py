"""A rule has the weight 0.

## Why it matters
Breaking the rule costs nothing, so it has no effect on the result, but grounding it still takes time. Weight learning
leaves such rules behind where it found no use for them.

## Example
```psl
1.0: Likes(A, B) -> Knows(A, B)
0.0: Knows(A, B) -> Knows(B, A)
```

## Use instead
Give the rule a weight, or remove it.
```psl
1.0: Likes(A, B) -> Knows(A, B)
0.5: Knows(A, B) -> Knows(B, A)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.lint.check import Check
from psl_lsp.lint.text_stage import SoundRules

CHECK = Check("zero-weight", "warning")


@CHECK.on_model
def _zeros(sound: SoundRules) -> Iterator[Diagnostic]:
    weighted = [statement for statement in sound.statements if statement.rule.weight]
    zeros = [
        statement.excerpt.locate(weight.span)
        for statement in weighted
        if (weight := statement.rule.weight) and weight.value == 0
    ]
    if len(zeros) == len(weighted) > 1:
        yield CHECK.at(zeros[0], f"All {len(zeros):,} weights are 0, so those rules have no effect. Set or learn them.")
        return
    for place in zeros:
        yield CHECK.at(place, "With the weight 0 this rule has no effect. Give it a weight, or remove it.")
