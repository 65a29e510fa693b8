"""The head of a rule uses `&`. A rule without an arrow is all head.

## Why it matters
A logical rule is one clause, so its head joins atoms with `|` alone. Several conclusions need a rule each.

## Example
```psl
1.0: Married(A, B) -> Knows(A, B) & Trusts(A, B)
```

## Use instead
```psl
1.0: Married(A, B) -> Knows(A, B)
1.0: Married(A, B) -> Trusts(A, B)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import operator_in
from psl_lsp.lint.splitting import split_fixes
from psl_lsp.model.forms import form_of
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import LogicalRule

CHECK = Check("conjunction-in-head", "error")


@CHECK.on_statement
def _conjunctions(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    rule, excerpt = statement.rule, statement.excerpt
    if not isinstance(rule, LogicalRule) or not (operator := operator_in(rule.head, "&", excerpt.text)):
        return
    form = form_of(rule)
    if rule.body or (not form.guards and all(term.binds for term in form.terms)):
        message = "A head cannot use `&`, only `|`. Write one rule for each conclusion."
        yield CHECK.at(excerpt.locate(operator), message, fixes=split_fixes(statement, rule, model))
    else:
        message = "Atoms joined by `&` make a body, and this one has no head. Add `->` and what follows from them."
        yield CHECK.at(excerpt.locate(operator), message)
