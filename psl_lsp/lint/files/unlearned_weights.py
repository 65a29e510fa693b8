"""LINQS would learn weights from this config before it infers.

## Why it matters
`infer` uses the weights as they are written, so its beliefs differ from those of a LINQS run of the same config.

## Example
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets:
      learn: [[meadow]]
      infer: [[hilltop]]
    truth:
      learn: [[meadow, 0]]
```

## Use instead
`psl-lsp run` learns and then infers, as LINQS does. Or write the weights into the rules with `psl-lsp learn`, and
to have LINQS use them as written too, switch learning off.
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets:
      learn: [[meadow]]
      infer: [[hilltop]]
    truth:
      learn: [[meadow, 0]]
options:
  runtime.learn: false
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("unlearned-weights", "hint")
