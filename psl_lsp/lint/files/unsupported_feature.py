"""The config asks for something that psl-lsp cannot run: a Java function, a neural predicate or `inference.skip`.

## Why it matters
The rules can still be checked, and LINQS can run the model. A result without the feature would be that of another
model, so for `infer` this is an error.

## Example
```yaml
rules: ["1.0: Cold(A) -> Frost(A)"]
predicates:
  Cold/1:
    function: com.example.Thermometer
  Frost/1:
    targets: [[hilltop]]
```

## Use instead
Compute the values beforehand, and list them as observations.
```yaml
rules: ["1.0: Cold(A) -> Frost(A)"]
predicates:
  Cold/1:
    observations: [[hilltop, 0.9]]
  Frost/1:
    targets: [[hilltop]]
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("unsupported-feature", "warning")
