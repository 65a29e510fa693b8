"""A `.data` file lists targets for a predicate that it declares `closed`.

## Why it matters
Only open predicates are inferred. LINQS leaves these targets out of the result and does not say so.

## Example
```yaml
# model.data
predicates:
  Frost/1: closed
targets:
  Frost: orchards.txt
```

## Use instead
Declare the predicate `open`, or list its atoms under `observations`.
```yaml
# model.data
predicates:
  Frost/1: open
targets:
  Frost: orchards.txt
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("closed-target", "error")
