"""Hover, completion, signature help and inlay hints."""

from itertools import accumulate

from lsprotocol import types

from psl_lsp.ide.completion import MAX_COMPLETIONS, Completion, complete, signature_help
from psl_lsp.ide.hints import hints
from psl_lsp.ide.hover import Links, hover
from psl_lsp.ide.markdown import command_link
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.server.connection import Json
from psl_lsp.server.features.documents import markup, offset_of, on_document, span_of
from psl_lsp.server.messages import OPEN_ATOM, OPEN_RULE
from psl_lsp.server.state import Server

_COMPLETION_KINDS = {
    "predicate": types.CompletionItemKind.Function,
    "variable": types.CompletionItemKind.Variable,
    "constant": types.CompletionItemKind.Constant,
    "keyword": types.CompletionItemKind.Keyword,
}


def register(server: Server) -> None:
    on_document(server, types.TEXT_DOCUMENT_HOVER, _hover)
    on_document(server, types.TEXT_DOCUMENT_COMPLETION, _completion, types.CompletionOptions(list("(\"'@{")))
    on_document(server, types.TEXT_DOCUMENT_SIGNATURE_HELP, _signature_help, types.SignatureHelpOptions(list("(,")))
    on_document(server, types.TEXT_DOCUMENT_INLAY_HINT, _inlay_hints)


def _hover(server: Server, snapshot: Snapshot, params: types.HoverParams) -> Json | None:
    history = server.runs.history_of(snapshot.source.path)
    uri = server.buffers.uri(history.path if history else snapshot.source.path)

    def link(title: str, command: str, subject: Json) -> str:
        is_known = command in server.options.get("commands", ())
        return command_link(title, command, {"uri": uri, **subject}) if is_known else ""

    links = Links(
        lambda atom: link("Why?", OPEN_ATOM, {"atom": atom}),
        lambda rule: link("Ground rules", OPEN_RULE, {"rule": rule}),
    )
    if (found := hover(snapshot, offset_of(server, snapshot, params.position), links)) is None:
        return None
    contents = markup(server, "text_document.hover.content_format", found.markdown)
    return {"contents": contents, "range": server.buffers.range(found.location)}


def _completion(server: Server, snapshot: Snapshot, params: types.CompletionParams) -> Json | None:
    if (found := complete(snapshot, offset_of(server, snapshot, params.position))) is None:
        return None
    replaced = server.buffers.range(found.replaced)
    items = [_item(server, item, replaced) | {"sortText": f"{rank:03}"} for rank, item in enumerate(found.items)]
    return {"isIncomplete": len(items) == MAX_COMPLETIONS, "items": items}


def _item(server: Server, item: Completion, replaced: Json) -> Json:
    content: Json = {"label": item.label, "kind": _COMPLETION_KINDS[item.kind], "filterText": item.text}
    text = item.text
    if item.parameters and server.connection.supports("text_document.completion.completion_item.snippet_support"):
        text += f"({', '.join(f'${{{number}:{name}}}' for number, name in enumerate(item.parameters, 1))})"
        content["insertTextFormat"] = types.InsertTextFormat.Snippet
    if item.detail:
        content["detail"] = item.detail
    if item.documentation:
        formats = "text_document.completion.completion_item.documentation_format"
        content["documentation"] = markup(server, formats, item.documentation)
    return content | {"textEdit": {"range": replaced, "newText": text}}


def _signature_help(server: Server, snapshot: Snapshot, params: types.SignatureHelpParams) -> Json | None:
    if (found := signature_help(snapshot, offset_of(server, snapshot, params.position))) is None:
        return None
    abilities, names = "text_document.signature_help.signature_information", found.signature.parameters
    labels: list[object] = list(names)
    if server.connection.supports(f"{abilities}.parameter_information.label_offset_support"):
        starts = accumulate((len(name) + len(", ") for name in names), initial=len(found.signature.name) + 1)
        labels = [[start, start + len(name)] for start, name in zip(starts, names, strict=False)]
    signature = {
        "label": str(found.signature),
        "documentation": markup(server, f"{abilities}.documentation_format", found.documentation),
        "parameters": [{"label": label} for label in labels],
    }
    return {"signatures": [signature], "activeSignature": 0, "activeParameter": found.position}


def _inlay_hints(server: Server, snapshot: Snapshot, params: types.InlayHintParams) -> list[Json]:
    return [
        {"position": server.buffers.range(hint.location)["end"], "label": hint.text, "paddingLeft": True}
        for hint in hints(snapshot, span_of(server, snapshot, params.range))
    ]
