"""The config names a file that does not exist, or no rules can be found for it.

## Why it matters
A missing data file stops inference. In a check it is a warning, and the checks that need that data stay silent, so a
repository without its data still passes. A missing rule file is an error. A file that neither inference nor learning
needs, such as the truth data of inference, is a hint.

## Example
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets: [orchard.txt]
```
```text
# orchards.txt
hilltop
```

## Use instead
Paths are relative to the config.
```yaml
rules: ["1.0: ~Frost(A)"]
predicates:
  Frost/1:
    targets: [orchards.txt]
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("missing-file", "warning")
