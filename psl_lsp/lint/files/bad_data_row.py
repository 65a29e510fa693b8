"""A row of data has the wrong number of columns, a value outside 0 to 1, or an argument of the wrong type.

## Why it matters
The row names no atom, and inference without it would give another result. A row that is valid but looks like a slip,
such as a header or an argument with spaces around it, is a warning; so is any bad row of truth data, unless learning
reads it. Of each kind, the first 20 rows are reported and the rest are counted.

## Example
```psl
1.0: Cold(A) -> Frost(A)
```
```data
observed Cold/1: hilltop 90
target Frost/1: hilltop
```

## Use instead
```data
observed Cold/1: hilltop 0.9
target Frost/1: hilltop
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("bad-data-row", "error")
