"""Symbols, folding and document links."""

import asyncio
from functools import partial
from itertools import chain

from lsprotocol import types

from psl_lsp.ide.navigation import links
from psl_lsp.ide.outline import Symbol, folds, search, symbols
from psl_lsp.ide.relatives import models_in
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.server.connection import Json
from psl_lsp.server.features.documents import on_document
from psl_lsp.server.state import Server

_SYMBOL_KINDS = {
    "predicate": types.SymbolKind.Function,
    "rule": types.SymbolKind.Event,
    "constraint": types.SymbolKind.Operator,
}


def register(server: Server) -> None:
    on_document(server, types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _document_symbols)
    on_document(server, types.TEXT_DOCUMENT_FOLDING_RANGE, _folds)
    on_document(server, types.TEXT_DOCUMENT_DOCUMENT_LINK, _links)
    server.connection.on_slow(types.WORKSPACE_SYMBOL, partial(_workspace_symbols, server))


def _document_symbols(server: Server, snapshot: Snapshot, _: types.DocumentSymbolParams) -> list[Json]:
    own = [symbol for symbol in symbols(snapshot.model) if symbol.location.path == snapshot.source.path]
    if not server.connection.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_information(server, symbol) for symbol in own]
    return [
        {"name": name, "detail": detail, "kind": _SYMBOL_KINDS[kind], "range": extent, "selectionRange": extent}
        for kind, name, detail, location in own
        for extent in [server.buffers.range(location)]
    ]


async def _workspace_symbols(server: Server, params: types.WorkspaceSymbolParams) -> list[Json]:
    in_view = [analysis.model for analysis in server.analyses()]
    others = models_in(server.connection.roots(), server.buffers.read)
    found = await asyncio.to_thread(search, chain(in_view, others), params.query)
    return [_information(server, symbol) for symbol in found]


def _information(server: Server, symbol: Symbol) -> Json:
    return {"name": symbol.name, "kind": _SYMBOL_KINDS[symbol.kind], "location": server.locate(symbol.location)}


def _folds(server: Server, snapshot: Snapshot, _: types.FoldingRangeParams) -> list[Json]:
    return [
        {"startLine": fold.first_line, "endLine": fold.last_line} | ({"kind": "comment"} if fold.is_comment else {})
        for fold in folds(snapshot)
    ]


def _links(server: Server, snapshot: Snapshot, _: types.DocumentLinkParams) -> list[Json]:
    return [
        {"range": server.buffers.range(place), "target": server.buffers.uri(path)} for place, path in links(snapshot)
    ]
