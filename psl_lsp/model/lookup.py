"""Finding the atom that a user names, as in `Knows("ann", "bob")`."""

import re
from collections.abc import Sequence

from psl_lsp.diagnostics import UsageError, counted, listed
from psl_lsp.model.config import Predicate
from psl_lsp.model.decisions import Pattern
from psl_lsp.model.facts import Facts, Table, atom_text
from psl_lsp.spelling import nearest
from psl_lsp.syntax.tokens import NAME, quote, unquote

_ARGUMENT = re.compile(r""" "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | [^\s,()"'] (?:\s*+[^\s,()"])*+ """, re.VERBOSE)
_ATOM = re.compile(rf"\s*({NAME})\s*\(((?:\s*(?:{_ARGUMENT.pattern})\s*(?:,|(?=\))))++)(?<!,)\)\s*", re.VERBOSE)


def parse_atom(text: str) -> Pattern:
    """A shell swallows quotes, so a bare argument is a constant, unless it is `*`. Raises `UsageError`."""
    if not (match := _ATOM.fullmatch(text)):
        raise UsageError(f'`{text}` is no atom. Expected one like `Knows("ann", "bob")`.')
    written = _ARGUMENT.findall(match[2])
    return Pattern(match[1], tuple(None if one == "*" else unquote(one) if one[0] in "'\"" else one for one in written))


def find_table(facts: Facts, predicate: str) -> Table:
    if (table := facts.tables.get(predicate.upper())) is not None:
        return table
    names = [table.predicate.name for table in facts.tables.values()]
    if meant := nearest(predicate, names):
        raise UsageError(f"The model has no predicate `{predicate}`. Did you mean `{meant}`?")
    known = listed([f"`{name}`" for name in names[:10]], total=len(names))
    raise UsageError(f"The model has no predicate `{predicate}`. It has {known}.")


def find_atom(facts: Facts, text: str) -> int:
    """Raises `UsageError` with the cause."""
    atom = parse_atom(text)
    table = find_table(facts, atom.predicate)
    predicate, arguments = table.predicate, [argument for argument in atom.arguments if argument is not None]
    if not atom.is_atom:
        raise UsageError(f"`{atom}` stands for many atoms. Name one by its constants.")
    require_arity(predicate, arguments)
    if (number := facts.find(predicate.key, arguments)) is not None:
        return number
    message = f"`{atom_text(predicate.name, arguments)}` is neither an observation nor a target."
    closed = f" `{predicate.name}` is closed, so it counts as 0." * (not table.is_open)
    raise UsageError(message + (unknown_constants(facts, predicate, arguments) or closed))


def require_arity(predicate: Predicate, arguments: Sequence[str | None]) -> None:
    if len(arguments) != predicate.arity:
        raise UsageError(f"`{predicate.name}` takes {counted(predicate.arity, 'argument')}, not {len(arguments)}.")


def unknown_constants(facts: Facts, predicate: Predicate, arguments: Sequence[str | None]) -> str:
    """Sentences to append to a message: one for each argument that no atom holds."""
    sentences = ""
    for argument, column in zip(arguments, predicate.types, strict=True):
        if argument is not None and facts.code(argument, column) is None:
            meant = nearest(argument, facts.constants[:20_000])
            sentences += f" No atom holds `{quote(argument)}`." + (f" Did you mean `{quote(meant)}`?" if meant else "")
    return sentences
