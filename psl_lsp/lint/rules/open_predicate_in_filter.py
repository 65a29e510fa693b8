"""A filter tests an open predicate.

## Why it matters
A filter decides during grounding which atoms enter a sum. The values of an open predicate are known only after
inference.

## Example
```psl
Leads(+Person, Team) <= 1 . {Person: Senior(Person)}
```
```data
observed Employed/1: ann; bob
target Senior/1: ann; bob
target Leads/2: ann red; bob red
```

## Use instead
Filter by a closed predicate, and relate the open ones in a rule.
```psl
Leads(+Person, Team) <= 1 . {Person: Employed(Person)}
1.0: Leads(Person, Team) -> Senior(Person)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Related
from psl_lsp.lint.check import Check
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Atom, Filter, walk

CHECK = Check("open-predicate-in-filter", "error")


@CHECK.on_statement
def _open_atoms(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    nodes = (node for condition in statement.rule.all(Filter) for node in walk(condition))
    for atom in (node for node in nodes if isinstance(node, Atom)):
        predicate = model.predicates.get(atom.key)
        if predicate and predicate.is_open(model.split):
            message = f"`{atom.name}` is open: its values are inferred, so a filter cannot test it. Use a closed one."
            declared = Related(predicate.location, "It is declared here.")
            yield CHECK.at(statement.excerpt.locate(atom.span), message, [declared])
