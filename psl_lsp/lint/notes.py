"""What the checks of `///` comments share: whether a comment fits its predicate, and names that are wrong."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache

from psl_lsp.diagnostics import Diagnostic, Fix, Related, counted
from psl_lsp.lint.check import Check
from psl_lsp.lint.rewriting import line_of
from psl_lsp.model.model import Model
from psl_lsp.spelling import nearest
from psl_lsp.syntax.docs import Note
from psl_lsp.syntax.document import Fragment


def arities_of(note: Note, model: Model) -> list[int]:
    """Of the predicate that a comment is about: as declared, or else as the rules use it."""
    declared = model.predicates.get(key := note.name.upper())
    return [declared.arity] if declared else _used_arities(model).get(key, [])


def wrong_arity(check: Check, note: Note, subject: Fragment, model: Model) -> Iterator[Diagnostic]:
    if (arities := arities_of(note, model)) and len(note.parameters) not in arities:
        takes = counted(min(arities), "argument")
        yield check.at(subject.location, f"`{note.name}` takes {takes}, but has {len(note.parameters)} here.")


def undeclared(check: Check, subject: Fragment, model: Model, *, safe: bool) -> Iterator[Diagnostic]:
    if model.config and model.config.complete and subject.text.upper() not in model.predicates:
        message = f"`{subject.text}` is not declared in `{model.config.source.path.name}`."
        yield unknown(check, subject, message, [predicate.name for predicate in model.predicates.values()], safe=safe)


def unknown(check: Check, name: Fragment, message: str, known: Collection[str], *, safe: bool) -> Diagnostic:
    meant = nearest(name.text, known)
    fixes = [Fix(f"Change to `{meant}`", (name.excerpt.edit(name.span, meant),), safe)] if meant else []
    return check.at(name.location, message, fixes=fixes)


def repeated(check: Check, name: Fragment, first: Fragment | None, verdict: str) -> Iterator[Diagnostic]:
    if first and first is not name:
        message = f"`{name.text}` {verdict} on {line_of(first.location, name.location)}."
        yield check.at(name.location, message, [Related(first.location, "It is first here.")])


@lru_cache(maxsize=1)
def _used_arities(model: Model) -> dict[str, list[int]]:
    arities = defaultdict(list)
    for key, arity in model.signatures:
        arities[key].append(arity)
    return arities
