"""A `psl-lsp: ignore` comment has no list of codes, or names a code that does not exist.

## Why it matters
It silences nothing. Each suppression names its codes, so that it cannot hide a later mistake of another kind.

## Example
```psl
// psl-lsp: ignore
1.0: Frost(A) -> Frost(A)
```

## Use instead
```psl
// psl-lsp: ignore[tautology]
1.0: Frost(A) -> Frost(A)
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("bad-suppression", "warning")
