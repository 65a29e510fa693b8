"""The parts of one file: its symbols, and what can be folded."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.ide.words import words_in
from psl_lsp.model.markup.nodes import Items, Mapping, Node
from psl_lsp.model.model import Model
from psl_lsp.model.reading import parse_tree
from psl_lsp.source import Location, Source
from psl_lsp.syntax.docs import RuleDocs
from psl_lsp.syntax.document import Statement

_LONGEST_NAME = 80
_MAX_RESULTS = 500


class Symbol(NamedTuple):
    kind: Literal["predicate", "rule", "constraint"]
    name: str
    detail: str
    location: Location


class Fold(NamedTuple):
    first_line: int
    last_line: int
    is_comment: bool = False


def symbols(model: Model) -> list[Symbol]:
    """Of all the model's files. A predicate is one where it is declared, and one where it is described."""
    found = [
        Symbol("predicate", f"{predicate.name}/{predicate.arity}", openness, predicate.location)
        for predicate in model.predicates.values()
        for openness in ["open" if predicate.is_open(model.split) else "closed"]
    ]
    for note in model.docs.predicates.values():
        if note.subject:
            place = note.subject.location
            found.append(Symbol("predicate", f"{note.name}/{len(note.parameters)}", note.text, place))
    rules = (statement for document in model.documents for statement in document.statements)
    found += (_rule_symbol(statement, model.docs.rules.get(statement)) for statement in rules)
    return sorted(found, key=lambda symbol: symbol.location)


def search(among: Iterable[Symbol], query: str) -> list[Symbol]:
    """The symbols that match, those with the shortest names first."""
    found = {symbol.location: symbol for symbol in among if _matches(symbol, query)}
    return sorted(found.values(), key=lambda symbol: (len(symbol.name), symbol.location))[:_MAX_RESULTS]


def folds(snapshot: Snapshot) -> list[Fold]:
    """A client that gets folds makes none of its own, so those of a config cover all its markup."""
    source, document = snapshot.source, snapshot.document
    found = [Fold(rule.location.line, rule.location.end_line) for rule in (*document.statements, *document.broken)]
    for comment in document.comments:
        _, line, column, end_line, _ = comment.location
        if source.line(line)[:column].strip() and line == end_line:
            continue
        continues = found and found[-1].is_comment and found[-1].last_line == line - 1
        found.append(Fold(found.pop().first_line if continues else line, end_line, is_comment=True))
    if snapshot.is_config and (root := parse_tree(source).root):
        found += _markup_folds(source, root)
    widest = {fold.first_line: fold for fold in sorted(found) if fold.last_line > fold.first_line}
    return list(widest.values())


def _matches(symbol: Symbol, query: str) -> bool:
    """Whether the letters of the query are in a name, in their order. A rule without a name must hold them in a row."""
    name = symbol.name.casefold()
    if " " in name:
        return query.casefold() in name
    letters = iter(name)
    return all(letter in letters for letter in query.casefold())


def _rule_symbol(statement: Statement, docs: RuleDocs | None) -> Symbol:
    text = statement.text
    if "/" in text or "#" in text:
        for word in words_in(statement):
            text = text.replace(word.text, "", 1) if word.role == "comment" else text
    text = " ".join(text.split())
    text = text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"
    name, detail = (docs.name, text) if docs and docs.name else (text, docs.description if docs else "")
    place = statement.location
    return Symbol("rule" if statement.rule.weight else "constraint", name, detail, place)


def _markup_folds(source: Source, node: Node) -> Iterator[Fold]:
    children: list[tuple[Node, Node]] = []
    if isinstance(node, Mapping):
        children += node.entries
    elif isinstance(node, Items):
        children += ((item, item) for item in node.items if isinstance(item, Mapping | Items))
    for opening, child in children:
        # A closing bracket on a line of its own stays in view.
        content = source.text[opening.start : child.end].rstrip()
        content = content[:-1].rstrip() if content.endswith(("]", "}")) else content
        yield Fold(source.position(opening.start)[0], source.position(opening.start + len(content))[0])
        yield from _markup_folds(source, child)
