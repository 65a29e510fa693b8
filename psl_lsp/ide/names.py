"""The things that have names, which of them a cursor is on, and where else each occurs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.ide.words import TAGS_ON_PREDICATES, comment_at, rule_at, words_in, words_of
from psl_lsp.model.model import Model
from psl_lsp.source import Location
from psl_lsp.syntax.docs import Note
from psl_lsp.syntax.document import Fragment, Statement
from psl_lsp.syntax.tokens import unquote


@dataclass(frozen=True)
class PredicateName:
    key: str


@dataclass(frozen=True)
class VariableName:
    """Its `scope` is a rule with its comments, or the comment that describes a predicate."""

    name: str
    scope: Fragment | Note


@dataclass(frozen=True)
class ConstantName:
    value: str


Name = PredicateName | VariableName | ConstantName


class Mention(NamedTuple):
    name: Name
    location: Location


def mention_at(snapshot: Snapshot, offset: int) -> Mention | None:
    """Of two names that touch the cursor, the later."""
    model, document = snapshot.model, snapshot.document
    mentions: Iterator[Mention]
    if comment_at(document, offset):
        mentions = _in_comments(model, snapshot.source.position(offset)[0])
    elif rule := rule_at(document, offset):
        mentions = _in_rule(rule)
    else:
        mentions = _in_config(model)
    cursor = snapshot.source.position(offset)
    touching = [
        mention
        for mention in mentions
        if mention.location.path == snapshot.source.path and mention.location[1:3] <= cursor <= mention.location[3:]
    ]
    return touching[-1] if touching else None


def occurrences(model: Model, name: Name) -> list[Location]:
    if isinstance(name, VariableName):
        return [mention.location for mention in mentions_in_scope(model, name.scope) if mention.name == name]
    declared = [mention.location for mention in (*_in_config(model), *_subjects(model)) if mention.name == name]
    return sorted({*declared, *_in_rules(model, name)})


def mentions_in_scope(model: Model, scope: Fragment | Note) -> Iterator[Mention]:
    if isinstance(scope, Note):
        written = [*scope.parameters, *scope.placeholders()]
    else:
        yield from _in_rule(scope)
        docs = model.docs.rules.get(scope) if isinstance(scope, Statement) else None
        written = [placeholder for note in (docs.notes if docs else ()) for placeholder in note.placeholders()]
    yield from (Mention(VariableName(fragment.text, scope), fragment.location) for fragment in written)


def _in_rule(rule: Fragment) -> Iterator[Mention]:
    for role, text, span in words_in(rule):
        if role == "predicate":
            yield Mention(PredicateName(text.upper()), rule.excerpt.locate(span))
        elif role == "constant":
            yield Mention(ConstantName(unquote(text)), rule.excerpt.locate(span))
        elif role in ("variable", "summation"):
            yield Mention(VariableName(text, rule), rule.excerpt.locate(span))


def _in_rules(model: Model, name: PredicateName | ConstantName) -> Iterator[Location]:
    for excerpt in (excerpt for document in model.documents for excerpt in document.excerpts):
        if isinstance(name, ConstantName):
            words = words_of(excerpt.text) if '"' in excerpt.text or "'" in excerpt.text else []
            found = [word for word in words if word.role == "constant" and unquote(word.text) == name.value]
        else:
            words = words_of(excerpt.text) if name.key in excerpt.text.upper() else []
            found = [word for word in words if word.role == "predicate" and word.text.upper() == name.key]
        yield from (excerpt.locate(word.span) for word in found)


def _in_config(model: Model) -> Iterator[Mention]:
    for key, predicate in model.predicates.items():
        yield from (Mention(PredicateName(key), location) for location in (predicate.location, *predicate.mentions))


def _in_comments(model: Model, line: int) -> Iterator[Mention]:
    """At least those on one line."""
    yield from _subjects(model)
    scopes: list[tuple[Fragment | Note, list[Note]]] = [
        *((note, [note]) for note in model.docs.notes if note.tag in ("predicate", "case")),
        *((statement, docs.notes) for statement, docs in model.docs.rules.items()),
    ]
    for scope, notes in scopes:
        if any(piece.location.line == line for note in notes for piece in note.lines):
            yield from mentions_in_scope(model, scope)


def _subjects(model: Model) -> Iterator[Mention]:
    for note in model.docs.notes:
        if note.subject and note.tag == "constant":
            yield Mention(ConstantName(unquote(note.name)), note.subject.location)
        elif note.subject and note.tag in TAGS_ON_PREDICATES and not note.name.isdigit():
            yield Mention(PredicateName(note.name.upper()), note.subject.location)
