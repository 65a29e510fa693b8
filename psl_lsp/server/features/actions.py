"""Code actions, code lenses and formatting."""

from collections.abc import Sequence

from lsprotocol import types

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.files import relative
from psl_lsp.ide.fixes import fix_all
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.lint.silencing import suppression_edit
from psl_lsp.server.connection import Json
from psl_lsp.server.features.documents import on_document, span_of, workspace_edit
from psl_lsp.server.messages import CANCEL_INFERENCE, CHOOSE_CONFIG, RUN_INFERENCE
from psl_lsp.server.state import Server
from psl_lsp.source import Location, Span
from psl_lsp.syntax.formatter import format_edits

_QUICK_FIX = "quickfix"
_FIX_ALL = "source.fixAll.psl-lsp"
_MAX_DIAGNOSTICS = 50
_MAX_CHOICES = 8


def register(server: Server) -> None:
    on_document(server, types.TEXT_DOCUMENT_CODE_ACTION, _actions, types.CodeActionOptions([_QUICK_FIX, _FIX_ALL]))
    on_document(server, types.TEXT_DOCUMENT_CODE_LENS, _lenses)
    on_document(server, types.TEXT_DOCUMENT_FORMATTING, _formatting)
    on_document(server, types.TEXT_DOCUMENT_RANGE_FORMATTING, _range_formatting)


def _actions(server: Server, snapshot: Snapshot, params: types.CodeActionParams) -> list[Json]:
    only, trigger = params.context.only, params.context.trigger_kind
    diagnostics = server.diagnostics(snapshot.source.path)
    actions: list[Json] = []
    if _is_wanted(_QUICK_FIX, only):
        here = _findings_in(snapshot, diagnostics, span_of(server, snapshot, params.range))
        actions += (action for found in here[:_MAX_DIAGNOSTICS] for action in _quick_fixes(server, snapshot, found))
        actions.sort(key=lambda action: not action.get("isPreferred"))
    # Clients ask after each move of the cursor, and fixing a whole file is too much work for that.
    is_asked = only or trigger != types.CodeActionTriggerKind.Automatic
    if is_asked and _is_wanted(_FIX_ALL, only) and (edits := fix_all(snapshot, diagnostics, server.buffers.read)):
        actions.append({"title": "Apply all safe fixes", "kind": _FIX_ALL, "edit": workspace_edit(server, edits)})
    # For clients without code lenses.
    if trigger == types.CodeActionTriggerKind.Invoked and not only:
        actions += ({"title": command["title"], "command": command} for command in _commands(server, snapshot))
    return actions


def _lenses(server: Server, snapshot: Snapshot, _: types.CodeLensParams) -> list[Json]:
    top = server.buffers.range(Location(snapshot.source.path))
    return [{"range": top, "command": command} for command in _commands(server, snapshot)]


def _commands(server: Server, snapshot: Snapshot) -> list[Json]:
    """What can be done next with the model as a whole."""
    path, model, uri = snapshot.source.path, snapshot.model, server.buffers.uri
    if (history := server.runs.history_of(path)) and history.running:
        return [{"title": "Cancel inference", "command": CANCEL_INFERENCE, "arguments": []}]
    if model.config:
        title = "Run inference" + " (results are stale)" * snapshot.stale
        return [{"title": title, "command": RUN_INFERENCE, "arguments": [uri(path)]}] if model.documents else []
    return [
        {
            "title": f"Use the data of {relative(candidate, path.parent)}",
            "command": CHOOSE_CONFIG,
            "arguments": [uri(path), uri(candidate)],
        }
        for candidate in model.candidates[:_MAX_CHOICES]
    ]


def _findings_in(snapshot: Snapshot, diagnostics: list[Diagnostic], span: Span) -> list[Diagnostic]:
    """With the cursor beside all findings, as it often is in a modal editor, those of its line will do."""
    first, last = map(snapshot.source.position, span)
    touched = [found for found in diagnostics if found.location[1:3] <= last and first <= found.location[3:]]
    return touched or [found for found in diagnostics if found.location.line == first[0]]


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


def _is_wanted(kind: str, only: Sequence[types.CodeActionKind | str] | None) -> bool:
    families = (family.value if isinstance(family, types.CodeActionKind) else family for family in only or ())
    return not only or any(f"{kind}.".startswith(f"{family}.") for family in families)
