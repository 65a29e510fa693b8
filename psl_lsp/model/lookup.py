"""Finding the atom that a user names, as in `Knows("ann", "bob")`."""

from collections.abc import Sequence

from psl_lsp.diagnostics import UsageError, counted, listed
from psl_lsp.model.config import Predicate
from psl_lsp.model.facts import Facts, Table, atom_text
from psl_lsp.spelling import nearest
from psl_lsp.syntax.builder import build_rule
from psl_lsp.syntax.lexer import tokenize
from psl_lsp.syntax.mistakes import MistakeError
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Atom, Constant


def parse_atom(text: str) -> Atom:
    """Raises `UsageError` unless the text is one atom."""
    advice = f'`{text}` is no atom. Expected one like `Knows("ann", "bob")`.'
    try:
        roots = build_rule(tokens).roots if (tokens := tokenize(text)) else ()
    except MistakeError as mistake:
        raise UsageError(f"{advice} {mistake.message}") from None
    match roots:
        case [Atom() as atom] if not text.replace(text[slice(*atom.span)], "").strip():
            return atom
    raise UsageError(advice)


def find_table(facts: Facts, predicate: str) -> Table:
    if (table := facts.tables.get(predicate.upper())) is not None:
        return table
    names = [table.predicate.name for table in facts.tables.values()]
    if meant := nearest(predicate, names):
        raise UsageError(f"The model has no predicate `{predicate}`. Did you mean `{meant}`?")
    known = listed([f"`{name}`" for name in names[:10]], total=len(names))
    raise UsageError(f"The model has no predicate `{predicate}`. It has {known}.")


def find_atom(facts: Facts, text: str) -> int:
    """A shell swallows quotes, so a bare argument is read as a constant. Raises `UsageError` with the cause."""
    atom = parse_atom(text)
    predicate = find_table(facts, atom.name).predicate
    arguments = [argument.value if isinstance(argument, Constant) else argument.name for argument in atom.arguments]
    if len(arguments) != predicate.arity:
        raise UsageError(f"`{predicate.name}` takes {counted(predicate.arity, 'argument')}, not {len(arguments)}.")
    if (number := facts.find(atom.key, arguments)) is not None:
        return number
    message = f"`{atom_text(predicate.name, arguments)}` is neither an observation nor a target."
    raise UsageError(message + unknown_constants(facts, predicate, arguments))


def unknown_constants(facts: Facts, predicate: Predicate, arguments: Sequence[str | None]) -> str:
    """Sentences to append to a message: one for each argument that no atom holds."""
    sentences = ""
    for argument, column in zip(arguments, predicate.types, strict=True):
        if argument is not None and facts.code(argument, column) is None:
            meant = nearest(argument, facts.constants[:20_000])
            sentences += f" No atom holds `{quote(argument)}`." + (f" Did you mean `{quote(meant)}`?" if meant else "")
    return sentences
