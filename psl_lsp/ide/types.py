"""What the editor says about the types of constants."""

from psl_lsp.diagnostics import listed
from psl_lsp.ide.markdown import block, code
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Fragment
from psl_lsp.syntax.tokens import quote

_CONSTANTS_SHOWN = 8


def type_at(snapshot: Snapshot, offset: int) -> Fragment | None:
    """The name of a declared type in a comment."""
    types = snapshot.model.types
    names = [name for found in types.declared.values() for name in (found.note.subject, *found.included)]
    names += [name for note in types.signatures.values() for name in note.parameters]
    for name in filter(None, names):
        is_here = (
            name.excerpt.source.path == snapshot.source.path and name.file_span.start <= offset <= name.file_span.end
        )
        if is_here and name.text in types.declared:
            return name
    return None


def describe_type(model: Model, name: str) -> list[str]:
    """Paragraphs of Markdown."""
    members = model.types.members(name)
    shown = [code(quote(constant)) for constant in sorted(members.constants)[:_CONSTANTS_SHOWN]]
    paragraphs = [block(f"/// @type {name}")]
    if shown:
        paragraphs.append(f"It has {listed(shown, total=len(members.constants))}.")
    if members.from_data:
        names = listed([code(inner) for inner in sorted(members.from_data)], "or")
        paragraphs.append(f"It has every constant that the data puts in an argument of the type {names}.")
    return paragraphs


def describe_arguments(model: Model, key: str, arity: int) -> list[str]:
    """A paragraph of Markdown, if the predicate has a signature."""
    if not (names := model.types.of_arguments(key, arity)):
        return []
    generated = " Each atom of these types is a target unless it is observed."
    return [f"Types: {', '.join(map(code, names))}." + generated * (model.types.signatures[key].tag == "targets")]
