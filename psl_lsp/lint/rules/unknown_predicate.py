"""A rule uses a predicate that the config does not declare.

## Why it matters
The config says how many arguments a predicate has and where its data is, so the rule cannot be grounded. The check is
silent without a config, and while the config has errors of its own.

## Example
```psl
1.0: Likes(A, B) -> Knwos(A, B)
```
```data
observed Likes/2: ann bob
target Knows/2: ann bob
```

## Use instead
Correct the name, or declare the predicate.
```psl
1.0: Likes(A, B) -> Knows(A, B)
```
"""

from collections.abc import Iterator
from functools import lru_cache

from psl_lsp.diagnostics import Diagnostic, Fix
from psl_lsp.lint.check import Check
from psl_lsp.lint.declaring import declaration
from psl_lsp.model.model import Model
from psl_lsp.spelling import nearest
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Atom

CHECK = Check("unknown-predicate", "error")

# Comparing spellings is slow, and more unknown names than this are the wrong config, not slips.
_MAX_RESPELT = 100


@CHECK.on_statement
def _undeclared_atoms(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    config = model.config
    if config is None or not config.complete:
        return
    excerpt = statement.excerpt
    for atom in statement.rule.all(Atom):
        if atom.key in config.predicates:
            continue
        arity = len(atom.arguments)
        message = f"`{atom.name}` is not declared in `{config.source.path.name}`."
        fixes = []
        if _may_be_slips(model) and (meant := _meant(atom.name, arity, config.signatures)):
            message += f" Did you mean `{meant}`?"
            fixes.append(Fix(f"Change to `{meant}`", (excerpt.edit(atom.name_span, meant),), safe=False))
        if edit := declaration(model, atom.name, arity):
            fixes.append(Fix(f"Declare `{atom.name}/{arity}` in `{config.source.path.name}`", (edit,), safe=False))
        yield CHECK.at(excerpt.locate(atom.name_span), message, fixes=fixes)


@lru_cache(maxsize=1)
def _may_be_slips(model: Model) -> bool:
    return sum(key not in model.predicates for key, _ in model.signatures) <= _MAX_RESPELT


@lru_cache(maxsize=2**12)
def _meant(name: str, arity: int, declared: frozenset[tuple[str, int]]) -> str | None:
    fitting = nearest(name, sorted(other for other, count in declared if count == arity))
    return fitting or nearest(name, sorted(other for other, _ in declared), likeness=0.8)
