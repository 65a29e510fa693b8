"""A `.data` file lists data for a predicate that it does not declare.

## Why it matters
The data would reach no rule. Often the name is misspelt.

## Example
```yaml
# model.data
predicates:
  Frost/1: open
targets:
  Frosts: orchards.txt
```

## Use instead
```yaml
# model.data
predicates:
  Frost/1: open
targets:
  Frost: orchards.txt
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("unknown-predicate", "error")
