"""A constant cannot be a value of the column that it stands in, or is compared with.

## Why it matters
Constants are converted to the type that the config gives their column. One that cannot be converted matches no row.

## Example
```psl
1.0: Grade(Pupil, 'first') -> Beginner(Pupil)
```
```json
{"predicates": {"Grade": {"types": ["UniqueStringID", "Integer"]}, "Beginner/1": {"force-open": true}}}
```

## Use instead
```psl
1.0: Grade(Pupil, '1') -> Beginner(Pupil)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Related
from psl_lsp.lint.check import Check
from psl_lsp.lint.columns import Column, columns_in
from psl_lsp.lint.rewriting import shown
from psl_lsp.model.config import canonical
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Comparison, Constant, Variable

CHECK = Check("mistyped-constant", "error")


@CHECK.on_statement
def _mistyped_constants(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    if not statement.rule.all(Constant) or not model.config or not model.config.is_typed:
        return
    for constant, column in _placed_constants(statement, model):
        if canonical(constant.value, column.type) is None:
            kind = "number" if column.type == "Double" else "whole number"
            message = (
                f"{shown(constant, statement.excerpt.text)} is no {kind}, but {column} has the type `{column.type}`."
            )
            declared = Related(column.predicate.location, "It is declared here.")
            yield CHECK.at(statement.excerpt.locate(constant.span), message, [declared])


def _placed_constants(statement: Statement, model: Model) -> Iterator[tuple[Constant, Column]]:
    columns: dict[str, Column] = {}
    for argument, column in columns_in(statement.rule, model):
        if isinstance(argument, Constant):
            yield argument, column
        else:
            columns.setdefault(argument.name, column)
    for comparison in statement.rule.all(Comparison):
        match comparison.left, comparison.right:
            case (Variable(name), Constant() as constant) | (Constant() as constant, Variable(name)) if name in columns:
                yield constant, columns[name]
