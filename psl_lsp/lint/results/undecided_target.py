"""The model leaves targets undecided: values more than 0.01 apart are equally good for them.

## Why it matters
The belief of such a target is one choice among many, and another engine, or another run of LINQS, will make another.
It happens where no rule pushes a target, or where rules that are not squared push it up and down with equal force.
Targets that no ground rule holds at all are found from the data, and are written as 0. The others need a run.

## Example
```psl
1.0: Praised(B) -> Good(B)
1.0: Panned(B) -> !Good(B)
```
```data
observed Praised/1: atlas
observed Panned/1: atlas
target Good/1: atlas
```

## Use instead
A squared prior, however weak, leaves one best value. Where rules push against each other, so does squaring them.
```psl
1.0: Praised(B) -> Good(B) ^2
1.0: Panned(B) -> !Good(B) ^2
```
"""

from collections.abc import Iterator

import numpy as np

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.inference import Inference
from psl_lsp.lint.check import Check
from psl_lsp.lint.evidence.targets import by_predicate

CHECK = Check("undecided-target", "warning")


@CHECK.on_result
def _wide_ranges(inference: Inference) -> Iterator[Diagnostic]:
    facts, ranges = inference.facts, inference.ranges
    targets = np.setdiff1d(ranges.undecided(), inference.grounding.untouched)
    doubtful = facts.target_atoms[ranges.doubtful()]
    for group in by_predicate(inference.model, inference.grounding, targets):
        first = int(group.atoms[0])
        low, high = (round(value, 3) + 0.0 for value in ranges.of(int(facts.target_numbers[first])))
        message = f"Any value from {low:g} to {high:g} is equally good for `{facts.text_of(first)}`."
        if len(group.atoms) > 1:
            at_least = "at least " * any(0 <= row < len(group.table) for row in doubtful - group.table.first_atom)
            message = f"The model leaves {at_least}{group.share} undecided. {message}"
        else:
            message = f"The model leaves a target undecided. {message}"
        yield CHECK.at(
            group.location, f"{message} A weak prior such as `{group.prior}` would decide it.", group.related
        )
