"""All predicates of a rule are closed.

## Why it matters
Inference changes only targets. A rule about observations alone has no effect on the result. Mostly a predicate was
meant to be open, or its targets are listed as observations.

For a constraint this is only a hint, since it may be there to test the data: `constraint-conflict` reports the
observations that break it.

## Example
```psl
1.0: Likes(A, B) -> Knows(A, B)
```
```data
observed Likes/2: ann bob
observed Knows/2: ann bob
```

## Use instead
```psl
1.0: Likes(A, B) -> Knows(A, B)
```
```data
observed Likes/2: ann bob
target Knows/2: ann bob
```
"""

from collections.abc import Iterator
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic, listed
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import formula_span
from psl_lsp.model.forms import form_of
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement

CHECK = Check("rule-without-target", "warning")


@CHECK.on_statement
def _all_closed(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    if model.config is None or not model.config.complete:
        return
    predicates = {term.atom.key: model.predicates[term.atom.key] for term in form_of(statement.rule).terms}
    if not any(predicate.open_splits or predicate.external for predicate in predicates.values()):
        names = listed([f"`{predicate.name}`" for predicate in predicates.values()])
        message = f"This rule cannot change any value: {names} {'are' if len(predicates) > 1 else 'is'} closed."
        found = CHECK.at(statement.excerpt.locate(formula_span(statement.rule)), message)
        if not statement.rule.weight:
            found = replace(found, severity="hint", message=f"{message} It only tests the observations.")
        yield found
