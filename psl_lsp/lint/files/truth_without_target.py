"""Truth data gives a value for an atom that is neither a target nor an observation.

## Why it matters
Nothing is inferred for that atom, so an evaluation leaves it out. Often the constants are spelt differently in the two
files, or the truth belongs to another split.

## Example
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets: [[hilltop]]
    truth: [[Hilltop, 1]]
```

## Use instead
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets: [[hilltop]]
    truth: [[hilltop, 1]]
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("truth-without-target", "warning")
