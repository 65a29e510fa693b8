"""What all requests about a document share."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lsprotocol import types

from psl_lsp.diagnostics import Edit
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.server.connection import Json
from psl_lsp.server.state import Server
from psl_lsp.source import Span


def on_document(
    server: Server, method: str, handler: Callable[[Server, Snapshot, Any], object], options: object = None
) -> None:
    """The answer for a document that is not PSL's is null."""

    async def answer(params: Any) -> object:
        snapshot = await server.snapshot(params.text_document.uri)
        return handler(server, snapshot, params) if snapshot else None

    server.connection.on_slow(method, answer, options)


def offset_of(server: Server, snapshot: Snapshot, position: types.Position) -> int:
    return server.buffers.offset(snapshot.source, position.line, position.character)


def span_of(server: Server, snapshot: Snapshot, extent: types.Range) -> Span:
    return Span(offset_of(server, snapshot, extent.start), offset_of(server, snapshot, extent.end))


def markup(server: Server, formats: str, markdown: str) -> Json:
    """`formats` names the client's capability. Our Markdown reads well enough as plain text."""
    accepted = server.connection.supports(formats)
    return {"kind": "plaintext" if accepted and "markdown" not in accepted else "markdown", "value": markdown}


def workspace_edit(server: Server, edits: Iterable[Edit]) -> Json:
    """With versions if the client takes them, so that it refuses an edit that has become outdated."""
    buffers = server.buffers
    by_file: dict[Path, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_file[edit.location.path].append(edit)
    if not server.connection.supports("workspace.workspace_edit.document_changes"):
        return {"changes": {buffers.uri(path): buffers.text_edits(own) for path, own in by_file.items()}}
    versions = {path: buffer.version for path, buffer in buffers.open.items()}
    changes = [
        {"textDocument": {"uri": buffers.uri(path), "version": versions.get(path)}, "edits": buffers.text_edits(own)}
        for path, own in by_file.items()
    ]
    return {"documentChanges": changes}
