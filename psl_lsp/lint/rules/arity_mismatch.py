"""An atom has more or fewer arguments than its predicate.

## Why it matters
Each argument stands for one column of the predicate's data, so the atom can match no row. Without a config, the first
use of a predicate sets its arity.

## Example
```psl
1.0: Knows(A, B) -> Knows(B, A)
1.0: !Knows(A)
```

## Use instead
```psl
1.0: Knows(A, B) -> Knows(B, A)
1.0: !Knows(A, B)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Related, counted
from psl_lsp.lint.check import Check
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Atom

CHECK = Check("arity-mismatch", "error")


@CHECK.on_statement
def _wrong_arities(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    if statement.rule.signatures.isdisjoint(model.misfits):
        return
    for atom in statement.rule.all(Atom):
        if arity := model.misfits.get((atom.key, len(atom.arguments))):
            message = f"`{atom.name}` takes {counted(arity, 'argument')}, but has {len(atom.arguments)} here."
            yield CHECK.at(statement.excerpt.locate(atom.span), message, [_origin(atom, model)])


def _origin(atom: Atom, model: Model) -> Related:
    if predicate := model.predicates.get(atom.key):
        return Related(predicate.location, "It is declared here.")
    statement, first = model.first_uses[atom.key]
    return Related(statement.excerpt.locate(first.span), "It is first used here.")
