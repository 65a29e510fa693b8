"""A `///` comment is malformed, or names something that the model does not have.

## Why it matters
These comments give predicates and rules the words that hovers and explanations use. One that does not fit the model is
passed over, or shows a placeholder where a constant should be.

## Example
```psl
/// @predicate Knows(A, B): {A} knows {C}
1.0: Knows(A, B) -> Knows(B, A)
```

## Use instead
```psl
/// @predicate Knows(A, B): {A} knows {B}
1.0: Knows(A, B) -> Knows(B, A)
```
"""

from collections.abc import Collection, Iterator

from psl_lsp.diagnostics import Diagnostic, counted, listed
from psl_lsp.lint.check import Check
from psl_lsp.lint.notes import arities_of, repeated, undeclared, unknown, wrong_arity
from psl_lsp.lint.rewriting import variables_in
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.model import Model
from psl_lsp.syntax.docs import Note
from psl_lsp.syntax.document import Fragment
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import Atom, Rule

CHECK = Check("bad-doc-comment", "warning")


@CHECK.on_model
def _comments(sound: SoundRules) -> Iterator[Diagnostic]:
    model, docs = sound.model, sound.model.docs
    yield from (CHECK.at(*problem) for problem in docs.problems)
    for note in docs.notes:
        if note.subject and note.tag in ("predicate", "case", "hidden"):
            yield from _on_predicate(note, note.subject, model)
    names: dict[str, Fragment] = {}
    in_split = set(model.statements) if docs.rules else set()
    for statement, described in docs.rules.items():
        for note in described.notes:
            yield from _placeholders(note, _variable_names(statement.rule), "rule")
            if note.subject and note.tag != "rule":
                yield from _on_atom(note.subject, statement.rule)
            elif note.subject and statement in in_split:
                yield from repeated(
                    CHECK, note.subject, names.setdefault(note.name, note.subject), "already names a rule"
                )


@while_in_use
def _variable_names(rule: Rule) -> list[str]:
    return list(dict.fromkeys(variable.name for variable in variables_in(rule)))


def _on_predicate(note: Note, subject: Fragment, model: Model) -> Iterator[Diagnostic]:
    if not arities_of(note, model):
        yield from undeclared(CHECK, subject, model, safe=True)
        if not model.config and not any(document.broken for document in model.documents):
            known = [atom.name for _, atom in model.first_uses.values()]
            yield unknown(CHECK, subject, f"No rule uses `{note.name}`.", known, safe=True)
    if note.tag == "hidden":
        return
    yield from wrong_arity(CHECK, note, subject, model)
    if note.tag == "case":
        yield from _placeholders(note, [parameter.text for parameter in note.parameters], "predicate")
        return
    yield from repeated(CHECK, subject, model.docs.predicates[note.name.upper()].subject, "is already described")
    parameters: dict[str, Fragment] = {}
    for parameter in note.parameters:
        yield from repeated(
            CHECK, parameter, parameters.setdefault(parameter.text, parameter), "already names an argument"
        )
    yield from _placeholders(note, parameters, "predicate")


def _on_atom(subject: Fragment, rule: Rule) -> Iterator[Diagnostic]:
    atoms = rule.all(Atom)
    if subject.text.isdecimal():
        if subject.text not in (str(position + 1) for position in range(len(atoms))):
            yield CHECK.at(subject.location, f"This rule has {counted(len(atoms), 'atom')}, counted from 1.")
    elif all(atom.key != subject.text.upper() for atom in atoms):
        yield unknown(
            CHECK, subject, f"This rule has no atom of `{subject.text}`.", [atom.name for atom in atoms], safe=True
        )


def _placeholders(note: Note, known: Collection[str], owner: str) -> Iterator[Diagnostic]:
    for placeholder in note.placeholders():
        if placeholder.text not in known:
            names = listed([f"`{name}`" for name in known]) or "none"
            message = f"`{placeholder.text}` is no variable of this {owner}, which has {names}."
            yield unknown(CHECK, placeholder, message, known, safe=True)
