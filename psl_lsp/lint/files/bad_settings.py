"""`psl-lsp.toml`, or `[tool.psl-lsp]` in `pyproject.toml`, has an unknown setting or code, or an invalid value.

## Why it matters
The setting keeps its default, so a check would not do what you asked. A misspelt code under `select` would switch off
the very check that you wanted.

## Example
```toml
ignore = "linqs-differs"
```

## Use instead
```toml
ignore = ["linqs-differs"]
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("bad-settings", "error")
