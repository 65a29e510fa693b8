"""Symbols, folding and document links."""

import asyncio
import time
from itertools import chain
from pathlib import Path

from lsprotocol import types

from psl_lsp.ide.navigation import links
from psl_lsp.ide.outline import Symbol, folds, search, symbols
from psl_lsp.ide.relatives import models_in
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.server.connection import Json
from psl_lsp.server.features.documents import on_document
from psl_lsp.server.state import Server

_SECONDS_PER_SCAN = 10
_SYMBOL_KINDS = {
    "predicate": types.SymbolKind.Function,
    "rule": types.SymbolKind.Event,
    "constraint": types.SymbolKind.Operator,
}


def register(server: Server) -> None:
    on_document(server, types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _document_symbols)
    on_document(server, types.TEXT_DOCUMENT_FOLDING_RANGE, _folds)
    on_document(server, types.TEXT_DOCUMENT_DOCUMENT_LINK, _links)
    server.connection.on_slow(types.WORKSPACE_SYMBOL, _WorkspaceSymbols(server).answer)


def _document_symbols(server: Server, snapshot: Snapshot, _: types.DocumentSymbolParams) -> list[Json]:
    own = [symbol for symbol in symbols(snapshot.model) if symbol.location.path == snapshot.source.path]
    if not server.connection.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_information(server, symbol) for symbol in own]
    return [
        {"name": name, "detail": detail, "kind": _SYMBOL_KINDS[kind], "range": extent, "selectionRange": extent}
        for kind, name, detail, location in own
        for extent in [server.buffers.range(location)]
    ]


class _WorkspaceSymbols:
    """A client asks again for each letter of a query, so one scan serves for a few seconds, or until an edit."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._scan: asyncio.Task[list[Symbol]] | None = None
        self._versions: dict[Path, int] = {}
        self._scanned = 0.0

    async def answer(self, params: types.WorkspaceSymbolParams) -> list[Json]:
        server = self._server
        versions = {path: buffer.version for path, buffer in server.buffers.open.items()}
        if self._scan is None or versions != self._versions or time.monotonic() - self._scanned > _SECONDS_PER_SCAN:
            in_view = [analysis.model for analysis in server.analyses()]
            models = chain(in_view, models_in(server.connection.roots(), server.buffers.read))
            found = (symbol for model in models for symbol in symbols(model))
            self._scan = asyncio.create_task(asyncio.to_thread(lambda: list(found)))
            self._versions, self._scanned = versions, time.monotonic()
        return [_information(server, symbol) for symbol in search(await asyncio.shield(self._scan), params.query)]


def _information(server: Server, symbol: Symbol) -> Json:
    return {"name": symbol.name, "kind": _SYMBOL_KINDS[symbol.kind], "location": server.buffers.locate(symbol.location)}


def _folds(server: Server, snapshot: Snapshot, _: types.FoldingRangeParams) -> list[Json]:
    return [
        {"startLine": fold.first_line, "endLine": fold.last_line} | ({"kind": "comment"} if fold.is_comment else {})
        for fold in folds(snapshot)
    ]


def _links(server: Server, snapshot: Snapshot, _: types.DocumentLinkParams) -> list[Json]:
    return [
        {"range": server.buffers.range(place), "target": server.buffers.uri(path)} for place, path in links(snapshot)
    ]
