"""No grounding of a rule is active: each holds with room to spare.

## Why it matters
Only active groundings, those that are violated or about to be, shape the beliefs. There are two readings. Other rules
may already cover this one's reasoning, and then it is not needed. Or it was meant to matter, and must demand more. A
larger weight cannot help, as activity does not depend on it. A constraint that is there as a safeguard may well be
inactive on most data.

## Example
```psl
1.0: Cited(P) -> Known(P) ^2
1.0: Cited(P) & Recent(P) -> Known(P) ^2
0.1: !Known(P) ^2
```
```data
observed Cited/1: atlas 0.9
observed Recent/1: atlas 0.5
target Known/1: atlas
```

## Use instead
Delete the rule, or let it say something that the others do not.
```psl
1.0: Cited(P) -> Known(P) ^2
1.0: Recent(P) -> !Known(P) ^2
0.1: !Known(P) ^2
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.inference import Inference
from psl_lsp.lint.check import Check
from psl_lsp.model.decisions import is_decided

CHECK = Check("inactive-rule", "hint")


@CHECK.on_result
def _rules_with_slack(inference: Inference) -> Iterator[Diagnostic]:
    for rule in inference.grounding.rules:
        if not rule.row_count or inference.active[rule.rows].any() or is_decided(rule.statement.location):
            continue
        excesses = inference.excesses[rule.rows]
        closest = inference.grounding.ground_rule(rule.rows.start + int(excesses.argmax())).text
        which = "Its only grounding" if rule.row_count == 1 else f"The closest of its {rule.row_count:,} groundings"
        message = (
            f"This rule is never active. {which}, `{closest}`, holds with {-excesses.max():.2g} to spare. "
            "Either other rules already cover it and it is not needed, or it must demand more to have any influence."
        )
        yield CHECK.at(rule.statement.location, message)
