"""A `@type`, `@signature` or `@targets` comment does not fit the model, or would generate too many targets.

## Why it matters
Targets would be missing from the run, so this is an error in a model that generates any. Where types only serve the
linter, it is a warning. One predicate can have up to 10,000,000 generated atoms.

## Example
```psl
/// @type Orchard: "hilltop", "mill"
/// @targets Frost(Orchards)
1.0: ~Frost(A)
```

## Use instead
```psl
/// @type Orchard: "hilltop", "mill"
/// @targets Frost(Orchard)
1.0: ~Frost(A)
```
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic, Fix, counted
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import line_of
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.markup.nodes import shortened
from psl_lsp.model.model import Model
from psl_lsp.spelling import nearest
from psl_lsp.syntax.docs import Note
from psl_lsp.syntax.document import Fragment

CHECK = Check("bad-type", "error")


@CHECK.on_model
def _comments(sound: SoundRules) -> Iterator[Diagnostic]:
    notes = sound.model.docs.notes
    generates = any(note.tag == "targets" for note in notes)
    for note in notes:
        if note.subject and note.tag in ("type", "signature", "targets"):
            for found in (_on_type if note.tag == "type" else _on_signature)(note, note.subject, sound.model):
                yield found if generates else replace(found, severity="warning")


def _on_type(note: Note, subject: Fragment, model: Model) -> Iterator[Diagnostic]:
    declared = model.types.declared[note.name]
    if declared.note is not note:
        yield _repeated(subject, declared.note, "is already declared")
        return
    for stray in declared.strays[:1]:
        message = f"Expected a constant in quotes, the name of a type, or `*`, but found `{shortened(stray.text)}`."
        yield CHECK.at(stray.location, message)
    for name in [name for name in declared.included if name.text not in model.types.declared][:1]:
        yield _unknown(name, f"`{name.text}` is no type. A constant needs quotes.", model.types.declared)


def _on_signature(note: Note, subject: Fragment, model: Model) -> Iterator[Diagnostic]:
    key, types = note.name.upper(), model.types
    if types.signatures[key] is not note:
        yield _repeated(subject, types.signatures[key], "already has types")
    declared = model.predicates.get(key)
    arities = [declared.arity] if declared else [arity for used, arity in model.signatures if used == key]
    if not declared and model.config and model.config.complete:
        known = [predicate.name for predicate in model.predicates.values()]
        yield _unknown(subject, f"`{note.name}` is not declared in `{model.config.source.path.name}`.", known)
    elif arities and len(note.parameters) not in arities:
        takes = counted(min(arities), "argument")
        yield CHECK.at(subject.location, f"`{note.name}` takes {takes}, but has {len(note.parameters)} here.")
    for name in note.parameters:
        if name.text not in types.declared:
            yield _unknown(name, f"`{name.text}` is no type. Declare it with `/// @type {name.text}`.", types.declared)


def _repeated(name: Fragment, first: Note, verdict: str) -> Diagnostic:
    return CHECK.at(name.location, f"`{name.text}` {verdict} on {line_of(first.lines[0].location, name.location)}.")


def _unknown(name: Fragment, message: str, known: Collection[str]) -> Diagnostic:
    meant = nearest(name.text, known)
    fixes = [Fix(f"Change to `{meant}`", (name.excerpt.edit(name.span, meant),), safe=False)] if meant else []
    return CHECK.at(name.location, message, fixes=fixes)
