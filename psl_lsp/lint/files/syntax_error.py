"""Some text is not a rule.

## Why it matters
A rule that cannot be read is not checked any further, and stops inference. The other rules of the file are still
checked. Where it is clear what was meant, as with `=>` for `->` or `.5` for `0.5`, a safe fix writes that.

## Example
```psl
1.0: Frost(A) & Borders(A, B) => Frost(B)
```

## Use instead
```psl
1.0: Frost(A) & Borders(A, B) -> Frost(B)
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("syntax-error", "error")
