"""Semantic tokens."""

import asyncio
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from lsprotocol import types

from psl_lsp.ide.highlighting import Colour, Highlight, closed_predicates, highlight_config, highlight_text
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.server.connection import Json
from psl_lsp.server.positions import Ruler
from psl_lsp.server.state import Server
from psl_lsp.source import Source
from psl_lsp.syntax.keeping import while_in_use

# Most themes colour no modifiers, so a closed predicate has a type of its own too.
_TYPES: dict[Colour, str] = {
    "predicate": "function",
    "closed": "type",
    "variable": "variable",
    "summation": "parameter",
    "constant": "string",
    "number": "number",
    "function": "macro",
    "operator": "operator",
    "comment": "comment",
    "tag": "keyword",
}
_NUMBERS = {colour: number for number, colour in enumerate(_TYPES)}


def register(server: Server) -> None:
    legend = types.SemanticTokensLegend(list(_TYPES.values()), ["readonly"])
    server.connection.on_slow(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, partial(_tokens, server), legend)


async def _tokens(server: Server, params: types.SemanticTokensParams) -> Json | None:
    if (snapshot := await server.snapshot(params.text_document.uri)) is None:
        return None
    source, encoding = snapshot.source, server.buffers.encoding
    buffer = server.buffers.open.get(source.path)
    margin = buffer.ruler.margin if buffer else ""
    if snapshot.is_config:
        return {"data": list(_encoded(highlight_config(snapshot), Ruler(source, encoding, margin)))}
    # The first time, thousands of rules take a second.
    return {"data": await asyncio.to_thread(_rule_file_tokens, snapshot, encoding, margin)}


def _rule_file_tokens(snapshot: Snapshot, encoding: str, margin: str) -> list[int]:
    closed = closed_predicates(snapshot.model)
    data: list[int] = []
    last_line = 0
    for excerpt in snapshot.document.excerpts:
        if tokens := _excerpt_tokens(excerpt.text, closed, encoding, "" if excerpt.start else margin):
            line = snapshot.source.position(excerpt.start)[0]
            data.append(tokens[0] + line - last_line)
            data += tokens[1:]
            last_line = line + sum(tokens[::5])
    return data


@while_in_use
def _excerpt_tokens(text: str, closed: frozenset[str], encoding: str, margin: str) -> tuple[int, ...]:
    """The excerpts of a rule file are whole lines, so only their first number depends on their place."""
    return tuple(_encoded(highlight_text(text, closed), Ruler(Source(Path(), text), encoding, margin)))


def _encoded(highlights: Iterable[Highlight], ruler: Ruler) -> Iterator[int]:
    """Five numbers for each token, which must not span lines."""
    source, last_line, last_start = ruler.source, 0, 0
    for span, colour in highlights:
        _, first, column, last, end_column = source.locate(span)
        for line in range(first, last + 1):
            start = ruler.units(line, column if line == first else 0)
            end = ruler.units(line, end_column if line == last else len(source.line(line)))
            if end > start:
                yield from (line - last_line, start - last_start * (line == last_line), end - start)
                yield from (_NUMBERS[colour], int(colour == "closed"))
                last_line, last_start = line, start
