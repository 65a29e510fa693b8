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

from psl_lsp.diagnostics import Diagnostic, Fix, Related, counted, listed
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import line_of, variables_in
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.model import Model
from psl_lsp.spelling import nearest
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
        if note.subject and note.tag in ("predicate", "hidden"):
            yield from _on_predicate(note, note.subject, model)
    names: dict[str, Fragment] = {}
    in_split = set(model.statements) if docs.rules else set()
    for statement, described in docs.rules.items():
        for note in described.notes:
            yield from _placeholders(note, _variable_names(statement.rule), "rule")
            if note.subject and note.tag != "rule":
                yield from _on_atom(note.subject, statement.rule)
            elif note.subject and statement in in_split:
                yield from _repeated(note.subject, names.setdefault(note.name, note.subject), "already names a rule")


@while_in_use
def _variable_names(rule: Rule) -> list[str]:
    return list(dict.fromkeys(variable.name for variable in variables_in(rule)))


def _on_predicate(note: Note, subject: Fragment, model: Model) -> Iterator[Diagnostic]:
    key = note.name.upper()
    declared = model.predicates.get(key)
    arities = [declared.arity] if declared else [arity for used, arity in model.signatures if used == key]
    if not arities and model.config and model.config.complete:
        known = [predicate.name for predicate in model.predicates.values()]
        yield _unknown(subject, f"`{note.name}` is not declared in `{model.config.source.path.name}`.", known)
    elif not arities and not model.config and not any(document.broken for document in model.documents):
        yield _unknown(subject, f"No rule uses `{note.name}`.", [atom.name for _, atom in model.first_uses.values()])
    if note.tag == "hidden":
        return
    if arities and len(note.parameters) not in arities:
        takes = counted(min(arities), "argument")
        yield CHECK.at(subject.location, f"`{note.name}` takes {takes}, but has {len(note.parameters)} here.")
    yield from _repeated(subject, model.docs.predicates[key].subject or subject, "is already described")
    parameters: dict[str, Fragment] = {}
    for parameter in note.parameters:
        yield from _repeated(parameter, parameters.setdefault(parameter.text, parameter), "already names an argument")
    yield from _placeholders(note, parameters, "predicate")


def _on_atom(subject: Fragment, rule: Rule) -> Iterator[Diagnostic]:
    atoms = rule.all(Atom)
    if subject.text.isdecimal():
        if subject.text not in (str(position + 1) for position in range(len(atoms))):
            yield CHECK.at(subject.location, f"This rule has {counted(len(atoms), 'atom')}, counted from 1.")
    elif all(atom.key != subject.text.upper() for atom in atoms):
        yield _unknown(subject, f"This rule has no atom of `{subject.text}`.", [atom.name for atom in atoms])


def _placeholders(note: Note, known: Collection[str], owner: str) -> Iterator[Diagnostic]:
    for placeholder in note.placeholders():
        if placeholder.text not in known:
            names = listed([f"`{name}`" for name in known]) or "none"
            message = f"`{placeholder.text}` is no variable of this {owner}, which has {names}."
            yield _unknown(placeholder, message, known)


def _repeated(name: Fragment, first: Fragment, verdict: str) -> Iterator[Diagnostic]:
    if first is not name:
        message = f"`{name.text}` {verdict} on {line_of(first.location, name.location)}."
        yield CHECK.at(name.location, message, [Related(first.location, "It is first here.")])


def _unknown(name: Fragment, message: str, known: Collection[str]) -> Diagnostic:
    meant = nearest(name.text, known)
    fixes = [Fix(f"Change to `{meant}`", (name.excerpt.edit(name.span, meant),), safe=True)] if meant else []
    return CHECK.at(name.location, message, fixes=fixes)
