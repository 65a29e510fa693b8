"""A `psl-lsp: ignore` comment names a code that is not found there.

## Why it matters
It misleads the reader, and would hide a new finding. It is reported only if the check concerned has run in full: not
while the model has errors, not for a code that is switched off or that needs a run, and not for one that needs a config
or data that was not read.

## Example
```psl
// psl-lsp: ignore[negative-weight]
1.0: Cold(A) -> Frost(A)
```

## Use instead
```psl
1.0: Cold(A) -> Frost(A)
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("unused-suppression", "warning")
