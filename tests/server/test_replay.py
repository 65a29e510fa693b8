"""Random sessions at the editor, against a fresh check of the files that they leave."""

import random
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

import psl_lsp
from psl_lsp.files import read_source
from tests.fixtures import write_model
from tests.server.editor import editing, until

RULES = """/// @predicate Says(X, W): {X} says 𐌰 {W}
1: Says(X, W) -> Heard(X) ^2
/* 𐌲 */ 2: Says(X, "𐌲") & Says(Y, W) & Heard(Y) -> Heard(X)
1: !Heard(X) ^2
Heard(+X) <= 2 .
"""
PIECES = [
    *"(),&!.'\"{}:\t\n\r𐌰\u2028Y7",
    *["", "", "", "\r\n", "//", "/*", "Heard", "\ncy\t𐌰\t1.5\n"],
    *["\n1: Says(X, 'no') -> Heard(X)\n", "\nHeard(+X) >= 3 .\n", "\n1: !Heard(X) ^2\r\n"],
]
REFUSED = (types.LSPErrorCodes.RequestFailed, types.LSPErrorCodes.ContentModified)


class Author:
    def __init__(self, editor, folder, generator):
        self.editor, self.folder, self.random = editor, folder, generator
        newline = generator.choice(["\n", "\r\n"])
        self.originals = {path: path.read_text("utf-8").replace("\n", newline) for path in sorted(folder.iterdir())}
        self.originals[folder / "other.psl"] = self.originals[folder / "model.psl"]
        self.originals[folder / "psl-lsp.toml"] = 'ignore = ["unknown-constant"]\n'

    async def act(self):
        path = self.random.choice([*self.originals, *[self.folder / "model.psl"] * 3])
        weights = {
            self.edit: 6,
            self.ask: 6,
            self.restore: 3,
            self.save: 2,
            self.close: 1,
            self.rename: 1,
            self.delete: 1,
        }
        await self.random.choices(list(weights), weights.values())[0](path)

    def text(self, path):
        if path not in self.editor.texts:
            language = "psl" if path.suffix == ".psl" else "plaintext"
            self.editor.open(path, None if path.exists() else self.originals[path], language)
        return self.editor.texts[path]

    def span(self, path):
        text = self.text(path)
        # No position lies inside a line break.
        places = [offset for offset in range(len(text) + 1) if text[offset - 1 : offset + 1] != "\r\n"]
        first = self.random.randrange(len(places))
        return places[first], places[min(first + self.random.choice([0, 0, 1, 2, 30]), len(places) - 1)]

    async def edit(self, path):
        self.editor.splice(path, *self.span(path), self.random.choice(PIECES))

    async def restore(self, path):
        self.editor.splice(path, 0, len(self.text(path)), self.originals[path])

    async def save(self, path):
        path.write_text(self.text(path), encoding="utf-8", newline="")
        self.editor.client.text_document_did_save(types.DidSaveTextDocumentParams(self.editor.document(path)))

    async def close(self, path):
        if self.editor.texts.pop(path, None) is not None:
            self.editor.close(path)

    async def delete(self, path):
        path.unlink(missing_ok=True)

    async def rename(self, path):
        await self.close(path)
        if path.exists():
            path.replace(self.random.choice([other for other in self.originals if other.suffix == path.suffix]))

    async def ask(self, path):
        extent, document = self.editor.range(path, *self.span(path)), self.editor.document(path)
        at, style = (document, extent.start), types.FormattingOptions(4, True)
        requests = {
            "textDocument/hover": types.HoverParams(*at),
            "textDocument/completion": types.CompletionParams(*at),
            "textDocument/signatureHelp": types.SignatureHelpParams(*at),
            "textDocument/definition": types.DefinitionParams(*at),
            "textDocument/documentHighlight": types.DocumentHighlightParams(*at),
            "textDocument/references": types.ReferenceParams(types.ReferenceContext(True), *at),
            "textDocument/prepareRename": types.PrepareRenameParams(*at),
            "textDocument/rename": types.RenameParams(*at, "New"),
            "textDocument/codeAction": types.CodeActionParams(document, extent, types.CodeActionContext([])),
            "textDocument/codeLens": types.CodeLensParams(document),
            "textDocument/inlayHint": types.InlayHintParams(document, extent),
            "textDocument/formatting": types.DocumentFormattingParams(document, style),
            "textDocument/rangeFormatting": types.DocumentRangeFormattingParams(document, extent, style),
            "textDocument/documentSymbol": types.DocumentSymbolParams(document),
            "textDocument/documentLink": types.DocumentLinkParams(document),
            "textDocument/foldingRange": types.FoldingRangeParams(document),
            "textDocument/semanticTokens/full": types.SemanticTokensParams(document),
            "workspace/symbol": types.WorkspaceSymbolParams("a"),
            "workspace/executeCommand": types.ExecuteCommandParams("psl.runInference", [document.uri]),
            "psl/model": {"uri": document.uri},
            "psl/viewer/rules": {"model": document.uri},
            "psl/viewer/subject": {"model": document.uri, "uri": document.uri, "line": extent.start.line},
        }
        for method in self.random.sample(list(requests), 4):
            try:
                await self.editor.client.protocol.send_request_async(method, requests[method])
            except JsonRpcException as error:
                if error.code not in REFUSED or "psl-lsp failed" in error.message:
                    raise

    async def compare(self):
        """Any change to a model takes away the findings of its last run, which a check does not have."""
        rule_file = self.folder / "model.psl"
        self.text(rule_file)
        self.editor.splice(rule_file, 0, 0, f"// {self.editor.version}\n")
        for path in list(self.editor.texts):
            await self.save(path)
        for path in self.originals:
            if path.suffix != ".txt" and path != rule_file:
                self.text(path)
                await self.close(path)
        expected = sorted(map(self.placed, psl_lsp.check(rule_file)))
        with suppress(TimeoutError):
            await until(lambda: self.shown() == expected)
        assert self.shown() == expected

    def placed(self, found):
        path = found.location.path
        extent = self.editor.range(path, *read_source(path).span_of(found.location))
        return path, repr(extent), found.code, found.message

    def shown(self):
        published = self.editor.published.items()
        return sorted(
            (Path(path), repr(found.range), found.code, found.message)
            for path, params in published
            for found in params.diagnostics
        )


async def replay(folder, seed, rounds):
    generator = random.Random(seed)
    write_model(folder, RULES, {"Says/2": "ann t͡ʃã𐌰𐌱; bob 𐌲"}, {"Heard/1": "ann; bob"})
    async with editing(folder, generator.choice(["utf-8", "utf-16"])) as editor:
        author = Author(editor, folder, generator)
        for _ in range(rounds):
            for _ in range(12):
                await author.act()
            await author.compare()
            for path in author.originals:
                if generator.random() < 0.7:
                    await author.restore(path)
                    await author.save(path)
        assert not editor.client.messages
        assert not [entry for entry in editor.client.log_messages if "Traceback" in entry.message]


async def test_any_session_ends_in_the_diagnostics_of_a_fresh_check(tmp_path, capfd):
    await replay(tmp_path, seed=0, rounds=6)
    assert "Traceback" not in capfd.readouterr().err
