"""LINQS would refuse a config or data file, or read it in another way.

## Why it matters
psl-lsp reads what you evidently meant, so the two engines would not agree on this model. These forms cause it:

- A config whose name ends in `.yml`, and a byte-order mark in JSON or data.
- In YAML: aliases, a weighted rule without quotes, and bare words like `no` and `010`, which LINQS turns into `false`
  and `8`.
- A path where a list of paths belongs, and a text in a list of rules that does not hold exactly one rule.
- In a data file: a separator other than tabs, quoted columns, decimal commas, a header or a title.
- Parquet files, databases, columns chosen by name, and targets from a `@targets` comment.

`psl-lsp export` writes any such model as files that LINQS runs.

## Example
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets: [[se], [no]]
```

## Use instead
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets: [[se], ["no"]]
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("linqs-differs", "warning")
