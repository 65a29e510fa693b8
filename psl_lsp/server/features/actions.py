"""Code actions and formatting."""

import os

from lsprotocol import types

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.ide.fixes import fix_all, safe_fixes
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.lint.silencing import suppression_edit
from psl_lsp.server.connection import Json
from psl_lsp.server.features.documents import on_document, span_of, workspace_edit
from psl_lsp.server.messages import CHOOSE_CONFIG
from psl_lsp.server.state import Server
from psl_lsp.syntax.formatter import format_edits

_QUICK_FIX = "quickfix"
_FIX_ALL = "source.fixAll.psl-lsp"
_MAX_DIAGNOSTICS = 50
_MAX_CHOICES = 8


def register(server: Server) -> None:
    on_document(server, types.TEXT_DOCUMENT_CODE_ACTION, _actions, types.CodeActionOptions([_QUICK_FIX, _FIX_ALL]))
    on_document(server, types.TEXT_DOCUMENT_FORMATTING, _formatting)
    on_document(server, types.TEXT_DOCUMENT_RANGE_FORMATTING, _range_formatting)


def config_choices(server: Server, snapshot: Snapshot) -> list[Json]:
    """A command for each config that could go with a rule file."""
    path, uri = snapshot.source.path, server.buffers.uri
    return [
        {
            "title": f"Use the data of {os.path.relpath(candidate, path.parent)}",
            "command": CHOOSE_CONFIG,
            "arguments": [uri(path), uri(candidate)],
        }
        for candidate in snapshot.model.candidates[:_MAX_CHOICES]
        if snapshot.model.config is None
    ]


def _actions(server: Server, snapshot: Snapshot, params: types.CodeActionParams) -> list[Json]:
    def is_wanted(kind: str) -> bool:
        return not params.context.only or any(
            f"{kind}.".startswith(f"{only}.") for only in map(_text, params.context.only)
        )

    diagnostics = server.diagnostics(snapshot.source.path)
    actions: list[Json] = []
    if is_wanted(_QUICK_FIX):
        first, last = map(snapshot.source.position, span_of(server, snapshot, params.range))
        here = [found for found in diagnostics if found.location[1:3] <= last and first <= found.location[3:]]
        # With the cursor beside all findings, as it often is in a modal editor, those of its line will do.
        here = here or [found for found in diagnostics if found.location.line == first[0]]
        actions += (action for found in here[:_MAX_DIAGNOSTICS] for action in _quick_fixes(server, snapshot, found))
        if not params.context.only or first[0] == 0:
            actions += (
                {"title": one["title"], "kind": _QUICK_FIX, "command": one} for one in config_choices(server, snapshot)
            )
    # Clients ask after each move of the cursor, and fixing a whole file is too much work for that.
    is_asked = params.context.only or params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if is_asked and is_wanted(_FIX_ALL) and safe_fixes(diagnostics):
        edit = workspace_edit(server, fix_all(snapshot, diagnostics, server.buffers.read))
        actions.append({"title": "Apply all safe fixes", "kind": _FIX_ALL, "edit": edit})
    return sorted(actions, key=lambda action: not action.get("isPreferred"))


def _quick_fixes(server: Server, snapshot: Snapshot, found: Diagnostic) -> list[Json]:
    about = {"kind": _QUICK_FIX, "diagnostics": server.publisher.to_json(snapshot.source.path, [found])}
    actions = [
        {"title": fix.title, "edit": workspace_edit(server, fix.edits), "isPreferred": fix is found.fixes[0], **about}
        for fix in found.fixes
    ]
    # Hiding an error would not let the model run.
    if found.severity != "error" and (edit := suppression_edit(found, snapshot.model)):
        actions.append({"title": f"Ignore {found.code} here", "edit": workspace_edit(server, [edit]), **about})
    return actions


def _formatting(server: Server, snapshot: Snapshot, _: types.DocumentFormattingParams) -> list[Json]:
    return server.buffers.text_edits(format_edits(snapshot.document))


def _range_formatting(server: Server, snapshot: Snapshot, params: types.DocumentRangeFormattingParams) -> list[Json]:
    wanted, placed = span_of(server, snapshot, params.range), snapshot.source.span_of
    edits = format_edits(snapshot.document)
    return server.buffers.text_edits(edit for edit in edits if all(map(wanted.touches, placed(edit.location))))


def _text(kind: types.CodeActionKind | str) -> str:
    return kind.value if isinstance(kind, types.CodeActionKind) else kind
