"""An atom is listed twice.

## Why it matters
With two values it has no meaning, which is an error. With the same value it counts once and is a warning, because LINQS
fails on it with a database error.

## Example
```psl
1.0: Cold(A) -> Frost(A)
```
```data
observed Cold/1: hilltop 0.9; hilltop 0.4
target Frost/1: hilltop
```

## Use instead
```data
observed Cold/1: hilltop 0.9
target Frost/1: hilltop
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("duplicate-row", "error")
