"""Each request once, through the real process. What the answers say is tested in `tests/ide`."""

import asyncio

from lsprotocol import types

from tests.fixtures import write_model
from tests.server.editor import editing

RULES = """\
// 𐌰
// 𐌱
1: Says(X, "𐌰𐌱") & Says(X, 7) -> Heard(X) ^2
0:!Heard(X) ^2
"""


async def test_every_editing_request_is_answered_in_the_positions_of_the_client(tmp_path):
    path = write_model(tmp_path, RULES, {"Says/2": "ann 𐌰𐌱; ann 7"}, {"Heard/1": "ann"})
    config = tmp_path / "config.json"
    async with editing(tmp_path) as editor:
        editor.open(path)
        client, document, heard = editor.client, editor.document(path), editor.range_of(path, "Heard")
        declaration = types.Location(config.as_uri(), editor.range_of(config, "Heard"))
        at_heard, everything = editor.at(path, "Heard"), editor.range(path, 0, len(RULES))

        assert await client.text_document_definition_async(types.DefinitionParams(**at_heard)) == declaration
        uses = await client.text_document_references_async(
            types.ReferenceParams(types.ReferenceContext(include_declaration=False), **at_heard)
        )
        marked = await client.text_document_document_highlight_async(types.DocumentHighlightParams(**at_heard))
        assert [use.range for use in uses] == [mark.range for mark in marked] == [heard, uses[1].range]
        assert await client.text_document_prepare_rename_async(types.PrepareRenameParams(**at_heard)) == heard
        renamed = await client.text_document_rename_async(types.RenameParams(**at_heard, new_name="Seen"))
        assert {uri: edits[0].range for uri, edits in renamed.changes.items()} == {
            config.as_uri(): declaration.range,
            path.as_uri(): heard,
        }

        offered = await client.text_document_completion_async(types.CompletionParams(**editor.at(path, "!Heard")))
        assert offered.items[0].text_edit.new_text == "Says(${1:A}, ${2:B})"
        help = await client.text_document_signature_help_async(types.SignatureHelpParams(**editor.at(path, "7")))
        assert (help.signatures[0].label, help.active_parameter) == ("Says(A, B)", 1)

        tokens = (await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))).data
        line = character = 0
        colours = {}
        for down, right, length, kind, _ in zip(*[iter(tokens)] * 5, strict=True):
            line, character = line + down, right + character * (down == 0)
            colours[line, character, character + length] = kind
        assert colours[2, heard.start.character, heard.end.character] != colours[2, 3, 7]
        assert colours[2, heard.start.character, heard.end.character] == colours[3, 3, 8]

        outline = await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
        assert [symbol.range.start.line for symbol in outline] == [2, 3]
        found = await client.workspace_symbol_async(types.WorkspaceSymbolParams("hrd"))
        assert [symbol.location for symbol in found] == [declaration]
        [fold] = await client.text_document_folding_range_async(types.FoldingRangeParams(document))
        assert (fold.start_line, fold.end_line) == (0, 1)
        links = await client.text_document_document_link_async(types.DocumentLinkParams(editor.document(config)))
        assert links[0].target == path.as_uri()
        options = types.FormattingOptions(4, insert_spaces=True)
        [space] = await client.text_document_formatting_async(types.DocumentFormattingParams(document, options))
        assert space.range.start.line == 3

        async def actions(word, *only):
            context = types.CodeActionContext([], only=list(only) or None)
            params = types.CodeActionParams(document, editor.range_of(path, word), context)
            return await client.text_document_code_action_async(params)

        [quote] = (await actions("7", "quickfix"))[0].edit.changes[path.as_uri()]
        assert (quote.range, quote.new_text[1:-1]) == (editor.range_of(path, "7"), "7")
        [fix_all] = await actions("7", "source.fixAll")
        assert quote.new_text in fix_all.edit.changes[path.as_uri()][0].new_text
        assert "Ignore zero-weight here" in [action.title for action in await actions("0:")]

        editor.replace(path, "7", "'7'")
        hints = []
        async with asyncio.timeout(180):
            while len(hints) < 2:
                await asyncio.sleep(0.05)
                hints = await client.text_document_inlay_hint_async(types.InlayHintParams(document, everything))
        assert (hints[0].label, hints[0].position) == ("1 grounding", editor.range_of(path, "^2").end)
