"""Definition, references, highlights and rename."""

import asyncio
from functools import partial
from itertools import chain

from lsprotocol import types

from psl_lsp.diagnostics import UsageError
from psl_lsp.ide.names import VariableName, mention_at
from psl_lsp.ide.navigation import definition, highlights, references
from psl_lsp.ide.relatives import folders_around, models_in, relatives_of
from psl_lsp.ide.renaming import renamable, rename
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.model.model import Model
from psl_lsp.server.connection import Json
from psl_lsp.server.features.documents import offset_of, on_document, workspace_edit
from psl_lsp.server.state import Server


def register(server: Server) -> None:
    on_document(server, types.TEXT_DOCUMENT_DEFINITION, _definition)
    on_document(server, types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, _highlights)
    on_document(server, types.TEXT_DOCUMENT_PREPARE_RENAME, _prepare_rename)
    server.connection.on_slow(types.TEXT_DOCUMENT_REFERENCES, partial(_references, server))
    server.connection.on_slow(types.TEXT_DOCUMENT_RENAME, partial(_rename, server))


def _definition(server: Server, snapshot: Snapshot, params: types.DefinitionParams) -> Json | None:
    location = definition(snapshot, offset_of(server, snapshot, params.position))
    return server.buffers.locate(location) if location else None


def _highlights(server: Server, snapshot: Snapshot, params: types.DocumentHighlightParams) -> list[Json]:
    found = highlights(snapshot, offset_of(server, snapshot, params.position))
    return [{"range": server.buffers.range(location)} for location in found]


def _prepare_rename(server: Server, snapshot: Snapshot, params: types.PrepareRenameParams) -> Json:
    return server.buffers.range(renamable(snapshot, offset_of(server, snapshot, params.position)).location)


async def _references(server: Server, params: types.ReferenceParams) -> list[Json] | None:
    if (snapshot := await server.snapshot(params.text_document.uri)) is None:
        return None
    offset = offset_of(server, snapshot, params.position)
    found = references(snapshot, offset, await _relatives(server, snapshot, offset))
    declaration = None if params.context.include_declaration else definition(snapshot, offset)
    return [server.buffers.locate(location) for location in found if location != declaration]


async def _rename(server: Server, params: types.RenameParams) -> Json | None:
    server.look_at_disk()
    if (snapshot := await server.snapshot(params.text_document.uri)) is None:
        return None
    offset, buffers = offset_of(server, snapshot, params.position), dict(server.buffers.open)
    edits = rename(snapshot, offset, params.new_name, await _relatives(server, snapshot, offset))
    if any(buffers.get(path) is not server.buffers.open.get(path) for path in {edit.location.path for edit in edits}):
        raise UsageError("The text changed during the rename. Try again.")
    return workspace_edit(server, edits)


async def _relatives(server: Server, snapshot: Snapshot, offset: int) -> list[Model]:
    """The search may cover a large workspace, so other requests are answered meanwhile."""
    mention = mention_at(snapshot, offset)
    if mention is None or isinstance(mention.name, VariableName):
        return []
    others = models_in(folders_around(snapshot.model, server.connection.roots()), server.buffers.read)
    in_view = [analysis.model for analysis in server.analyses()]
    return await asyncio.to_thread(relatives_of, snapshot.model, chain(in_view, others))
