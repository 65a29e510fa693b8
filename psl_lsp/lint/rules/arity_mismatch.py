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

CHECK = Check("arity-mismatch", "error", __doc__)


@CHECK.on_statement
def _wrong_arities(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    for atom in statement.rule.all(Atom):
        if predicate := model.predicates.get(atom.key):
            if len(atom.arguments) != predicate.arity:
                yield _mismatch(statement, atom, predicate.arity, Related(predicate.location, "It is declared here."))
            continue
        first_statement, first = model.first_uses[atom.key]
        if len(atom.arguments) != len(first.arguments):
            first_use = Related(first_statement.excerpt.locate(first.span), "It is first used here.")
            yield _mismatch(statement, atom, len(first.arguments), first_use)


def _mismatch(statement: Statement, atom: Atom, arity: int, origin: Related) -> Diagnostic:
    message = f"`{atom.name}` takes {counted(arity, 'argument')}, but has {len(atom.arguments)} here."
    return CHECK.at(statement.excerpt.locate(atom.span), message, [origin])
