"""A run cannot read a table or query from its database.

## Why it matters
Without those rows the run would give another result, so it stops. Only an explicit run opens a database, so `check`
never finds this. The message holds no part of the URL, which may have a password in it.

## Use instead
Set the variable that the config names to the whole URL, with special characters in the password percent-encoded, and
install the driver:
```sh
pip install pg8000
export ORCHARD_DB='postgresql://reader:PASSWORD@localhost/orchard'
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("unreadable-database", "error")
