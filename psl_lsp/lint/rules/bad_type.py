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

from collections.abc import Iterator
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic, shortened
from psl_lsp.lint.check import Check
from psl_lsp.lint.notes import repeated, undeclared, unknown, wrong_arity
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.model import Model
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
        yield from repeated(CHECK, subject, declared.note.subject, "is already declared")
        return
    for stray in declared.strays[:1]:
        message = f"Expected a constant in quotes, the name of a type, or `*`, but found `{shortened(stray.text)}`."
        yield CHECK.at(stray.location, message)
    for name in [name for name in declared.included if name.text not in model.types.declared][:1]:
        yield unknown(
            CHECK, name, f"`{name.text}` is no type. A constant needs quotes.", model.types.declared, safe=False
        )


def _on_signature(note: Note, subject: Fragment, model: Model) -> Iterator[Diagnostic]:
    types = model.types
    yield from repeated(CHECK, subject, types.signatures[note.name.upper()].subject, "already has types")
    yield from list(undeclared(CHECK, subject, model, safe=False)) or wrong_arity(CHECK, note, subject, model)
    for name in note.parameters:
        if name.text not in types.declared:
            yield unknown(
                CHECK,
                name,
                f"`{name.text}` is no type. Declare it with `/// @type {name.text}`.",
                types.declared,
                safe=False,
            )
