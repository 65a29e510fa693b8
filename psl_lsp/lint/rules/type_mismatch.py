"""A variable stands at two types that have no constant in common, or a constant is not of its argument's type.

## Why it matters
No data of those types can match both atoms. Most often two arguments are swapped. The types are those of the
`@signature` and `@targets` comments. Two types agree if one includes the other, or if they share a type or a constant.

## Example
```psl
/// @type Person
/// @type Book
/// @signature Wrote(Person, Book)
/// @signature Likes(Person, Book)
1.0: Wrote(A, B) -> Likes(B, A)
```

## Use instead
```psl
/// @type Person
/// @type Book
/// @signature Wrote(Person, Book)
/// @signature Likes(Person, Book)
1.0: Wrote(A, B) -> Likes(A, B)
```
"""

from collections import defaultdict
from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic, Related
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import shown
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.config import canonical
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Argument, Atom, Constant

CHECK = Check("type-mismatch", "warning")


@CHECK.on_model
def _mismatches(sound: SoundRules) -> Iterator[Diagnostic]:
    for document in sound.model.documents if sound.model.types.signatures else ():
        for statement in document.statements:
            yield from _in_rule(statement, sound.model)


def _in_rule(statement: Statement, model: Model) -> Iterator[Diagnostic]:
    types, excerpt = model.types, statement.excerpt
    uses: dict[str, dict[str, tuple[Argument, Atom]]] = defaultdict(dict)
    for atom in statement.rule.all(Atom):
        for position, name in enumerate(types.of_arguments(atom.key, len(atom.arguments))):
            argument = atom.arguments[position]
            if isinstance(argument, Constant):
                if not _may_hold(name, argument, atom, position, model):
                    message = f"{shown(argument, excerpt.text)} is not among the constants of the type `{name}`."
                    yield CHECK.at(excerpt.locate(argument.span), message)
            elif name not in (earlier := uses[argument.name]):
                clashing = (other for other in earlier if not _agree(name, other, model))
                if other := next(clashing, None):
                    first, first_atom = earlier[other]
                    message = (
                        f"`{argument.name}` has the type `{name}` in `{atom.name}`, "
                        f"but `{other}` in `{first_atom.name}`. No constant has both."
                    )
                    related = Related(excerpt.locate(first.span), f"It has the type `{other}` here.")
                    yield CHECK.at(excerpt.locate(argument.span), message, [related])
                earlier[name] = argument, atom


def _agree(first: str, second: str, model: Model) -> bool:
    return model.types.members(first).overlaps(model.types.members(second))


def _may_hold(name: str, constant: Constant, atom: Atom, position: int, model: Model) -> bool:
    members = model.types.members(name)
    if members.from_data or constant.value in members.constants:
        return True
    predicate = model.predicates.get(atom.key)
    column = predicate.types[position] if predicate and position < predicate.arity else "String"
    return canonical(constant.value, column) in {canonical(text, column) for text in members.constants}
