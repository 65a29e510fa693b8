"""An atom is both an observation and a target.

## Why it matters
Its value cannot be both given and inferred. To keep a known value for comparison, list it as truth.

## Example
```psl
1.0: Cold(A) -> Frost(A)
```
```data
observed Cold/1: hilltop 0.9
observed Frost/1: meadow 1
target Frost/1: hilltop; meadow
```

## Use instead
```data
observed Cold/1: hilltop 0.9
observed Frost/1: meadow 1
target Frost/1: hilltop
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("observed-target", "error")
