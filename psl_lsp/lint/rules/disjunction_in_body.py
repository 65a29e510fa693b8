"""The body of a rule uses `|`.

## Why it matters
A logical rule is one clause, so its body joins atoms with `&` alone. Alternatives need a rule each.

## Example
```psl
1.0: Colleagues(A, B) | Neighbours(A, B) -> Knows(A, B)
```

## Use instead
```psl
1.0: Colleagues(A, B) -> Knows(A, B)
1.0: Neighbours(A, B) -> Knows(A, B)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import operator_in
from psl_lsp.lint.splitting import split_fixes
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import LogicalRule

CHECK = Check("disjunction-in-body", "error")


@CHECK.on_statement
def _disjunctions(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    rule, excerpt = statement.rule, statement.excerpt
    if isinstance(rule, LogicalRule) and (operator := operator_in(rule.body, "|", excerpt.text)):
        message = "A body cannot use `|`, only `&`. Write one rule for each alternative."
        yield CHECK.at(excerpt.locate(operator), message, fixes=split_fixes(statement, rule, model))
