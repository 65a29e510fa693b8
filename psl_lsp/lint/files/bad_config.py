"""A config or `.data` file has broken syntax, an unknown key or a value of the wrong kind.

## Why it matters
What the config declares is then uncertain, so inference stops, and the checks that compare rules with it stay silent.
A repeated key and a misspelt option are warnings: LINQS accepts both, and drops what you wrote without a word.

## Example
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    target: [[hilltop]]
```

## Use instead
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets: [[hilltop]]
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("bad-config", "error")
