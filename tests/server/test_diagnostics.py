"""Diagnostics, from the real process."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

from psl_lsp.writing import replace_files
from tests.fixtures import write_files, write_model
from tests.server.editor import editing, until

OBSERVED = {"Says/2": "ann t͡ʃã𐌰𐌱; bob 𐌲"}
TARGETS = {"Heard/1": "ann; bob"}
RULES = "1: Says(X, W) -> Heard(X) ^2\n1: !Heard(X) ^2\n"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\r\n"), ("utf-16", "\r"), ("utf-32", "\n")])
async def test_positions_hold_in_every_encoding(tmp_path, encoding, newline):
    path = write_model(tmp_path, RULES, OBSERVED, TARGETS)
    rules = '\ufeff/* 𐌰\u2028 */ 1: Says(X, "t͡ʃã𐌰𐌱") -> Heard(Who) ^2\n1: /* 𐌲 */ !Heard(X) ^2'.replace("\n", newline)
    async with editing(tmp_path, encoding) as editor:
        editor.open(path, rules)
        await editor.checked(path)
        [found] = editor.diagnostics(path, "unbound-variable")
        assert found.range == editor.range_of(path, "Who")
        assert Path(to_fs_path(found.code_description.href)).read_text().startswith("# unbound-variable")
        editor.replace(path, "Who", "X")
        editor.replace(path, "!Heard", "!Herd")
        await editor.checked(path)
        assert editor.errors(path) == ["unknown-predicate"]
        assert editor.diagnostics(path, "unknown-predicate")[0].range == editor.range_of(path, "Herd")
        assert "Heard(X)" in await editor.hover(path, "Heard")


async def test_findings_from_data_move_with_edits_and_follow_the_disk(tmp_path):
    path = write_model(tmp_path, RULES + "1: Says(X, 'no') -> Heard(X) ^2\n", OBSERVED, TARGETS)
    rows, config = tmp_path / "Says_observations.txt", tmp_path / "config.json"
    async with editing(tmp_path) as editor:
        editor.open(path)
        await until(lambda: editor.diagnostics(path, "unknown-constant"))
        editor.splice(path, 0, 0, "\n\n")
        await editor.checked(path)
        assert editor.diagnostics(path, "unknown-constant")[0].range == editor.range_of(path, "'no'")
        editor.replace(path, "'no'", "'𐌲'")
        await editor.checked(path)
        assert not editor.diagnostics(path, "unknown-constant")

        good = rows.read_text(encoding="utf-8")
        # In one step, so that no check sees the file while it is empty.
        replace_files({rows: "ann\t𐌰𐌱\t0.5\nbob\t𐌲\t1.5\n"})
        [found] = await until(lambda: editor.diagnostics(rows))
        assert (found.code, found.range.end) == ("bad-data-row", editor.range_of(rows, "1.5").end)
        rows.write_text(good, encoding="utf-8")
        await until(lambda: not editor.diagnostics(rows))

        config.write_text(config.read_text().replace("Heard/1", "Heard/2"))
        await until(lambda: "arity-mismatch" in editor.errors(path))
        (tmp_path / "psl-lsp.toml").write_text('ignore = ["arity-mismatch", "nonsense"]')
        await until(lambda: editor.errors(tmp_path / "psl-lsp.toml") and not editor.errors(path))
        editor.close(path)
        await until(lambda: not any(params.diagnostics for params in editor.published.values()))


async def test_configs_are_checked_and_other_files_left_alone(tmp_path):
    path = write_model(tmp_path, RULES, OBSERVED, TARGETS)
    config, other = tmp_path / "config.json", write_files(tmp_path, '//- package.json\n{"rules": ["x"], oops')
    async with editing(tmp_path) as editor:
        for file, language in ((other, "json"), (config, "json"), (path, "psl")):
            editor.open(file, language=language)
        editor.replace(config, '"Heard/1"', '"Seen/1"')
        await until(lambda: editor.errors(path) == ["unknown-predicate"] * 2)
        editor.replace(config, '"predicates"', "predicates")
        await until(lambda: editor.errors(config) == ["bad-config"])
        assert str(other) not in editor.published
        assert await editor.client.text_document_hover_async(types.HoverParams(**editor.at(other, "x"))) is None


async def test_buffers_that_are_not_saved_have_findings_at_their_own_lines(tmp_path):
    path, rows = (
        write_model(tmp_path, RULES, {"Says/2": "ann a 1; bob b 7"}, TARGETS),
        tmp_path / "Says_observations.txt",
    )
    async with editing(tmp_path) as editor:
        untitled = types.TextDocumentItem("untitled:New%201", "probabilistic-soft-logic", 0, "1: A(X) -> B(Y)")
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(untitled))
        await until(lambda: editor.errors(untitled.uri) == ["unbound-variable"])
        editor.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(untitled.uri))
        )
        await until(lambda: not editor.diagnostics(untitled.uri))

        editor.open(path)
        editor.open(rows, language="plaintext")
        await until(lambda: editor.diagnostics(rows))
        editor.splice(rows, 0, 0, "cy\tc\t1\n")
        await editor.checked(rows)
        assert [found.range.start.line for found in editor.diagnostics(rows)] == [2]


async def test_bad_options_are_named_and_the_server_ends_cleanly(tmp_path):
    async with editing(tmp_path, trusted="false") as editor:
        [warning] = await until(lambda: editor.client.messages)
        assert "trusted" in warning.message
    assert editor.client._server.returncode == 0


def test_a_request_that_is_malformed_or_too_late_is_still_answered():
    messages = [
        {"id": 1, "method": "initialize", "params": {"processId": None, "rootUri": None, "capabilities": {}}},
        {"id": 2, "method": "textDocument/hover", "params": {"textDocument": {"uri": "untitled:1"}}},
        {"id": 3, "method": "shutdown"},
        {"id": 4, "method": "workspace/symbol", "params": {"query": ""}},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    stream = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    ended = subprocess.run([sys.executable, "-m", "psl_lsp", "server"], input=stream, capture_output=True, check=True)
    answers = [json.loads(part.partition(b"\r\n\r\n")[2]) for part in ended.stdout.split(b"Content-Length")[1:]]
    assert [answer.get("error", {}).get("code") for answer in answers] == [None, -32602, None, -32600]
    assert "position" in answers[1]["error"]["message"]


def test_the_server_process_needs_no_engine():
    script = "import sys, psl_lsp.server.app, psl_lsp.lint.check as c; c.checks_of('rules'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"pygls", "numpy", "sqlalchemy"}.intersection(modules) == {"pygls"}


async def test_findings_are_cleared_under_the_uri_that_they_were_sent_for(tmp_path):
    path = write_model(tmp_path, RULES, OBSERVED, TARGETS)
    uri, heard = path.as_uri().replace("file://", "file://localhost"), {}
    async with editing(tmp_path) as editor:
        editor.client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda params: heard.update(
            {params.uri: [found.code for found in params.diagnostics]}
        )
        item = types.TextDocumentItem(uri, "psl", 0, RULES.replace("!Heard", "!Herd"))
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await until(lambda: "unknown-predicate" in heard.get(uri, ()))
        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))
        await until(lambda: not heard[uri])
