"""A client that drives the real server process, as an editor would."""

import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager, suppress
from textwrap import dedent

import psutil
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import client_capabilities, make_test_lsp_client

from psl_lsp.source import Source
from tests.fixtures import write_files

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@asynccontextmanager
async def editing(folder, encoding="utf-16", **options):
    editor = Editor(encoding)
    await editor.client.start_io(sys.executable, "-P", "-m", "psl_lsp", "server", cwd=folder)
    capabilities = client_capabilities("neovim@0.11")
    capabilities.general.position_encodings = [encoding]
    params = types.InitializeParams(capabilities, root_uri=folder.as_uri(), initialization_options=options)
    await editor.client.initialize_session(params)
    try:
        yield editor
    finally:
        if editor.client._server.returncode is None:
            await asyncio.wait_for(editor.client.shutdown_session(), 180)
        await editor.client.stop()


class Editor:
    def __init__(self, encoding):
        self.client = make_test_lsp_client()
        self.encoding = encoding
        self.texts, self.version, self.statuses, self.published = {}, 0, [], {}
        self.client.feature("psl/status")(lambda params: self.statuses.append(params))
        self.client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = self._published
        for refresh in (types.WORKSPACE_INLAY_HINT_REFRESH, types.WORKSPACE_SEMANTIC_TOKENS_REFRESH):
            self.client.feature(refresh)(lambda params: None)

    @property
    def process(self):
        return psutil.Process(self.client._server.pid)

    async def kill(self, signal=signal.SIGKILL):
        """Returns when the server and all that it had started have ended."""
        family = self.process.children(recursive=True)
        self.process.send_signal(signal)
        await self.gone(family)

    def kill_workers(self):
        for worker in self.process.children():
            # The server too ends workers, when they are stuck.
            with suppress(psutil.NoSuchProcess):
                worker.kill()

    async def gone(self, family):
        await until(lambda: self.client._server.returncode is not None)
        await ended(family)

    def open(self, path, text=None, language="probabilistic-soft-logic"):
        self.texts[path] = path.read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(path.as_uri(), language, self.version, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def close(self, path):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))

    def splice(self, path, start, end, text):
        change = types.TextDocumentContentChangePartial(self.range(path, start, end), text)
        self.texts[path] = self.texts[path][:start] + text + self.texts[path][end:]
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, path.as_uri())
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def replace(self, path, old, new):
        start = self.texts[path].index(old)
        self.splice(path, start, start + len(old), new)

    def document(self, path):
        return types.TextDocumentIdentifier(path.as_uri())

    def position(self, path, offset):
        source = Source(path, self.texts[path] if path in self.texts else path.read_bytes().decode())
        line, column = source.position(offset)
        codec, width = CODECS[self.encoding]
        return types.Position(line, len(source.line(line)[:column].encode(codec)) // width)

    def range(self, path, start, end):
        return types.Range(self.position(path, start), self.position(path, end))

    def range_of(self, path, word):
        start = (self.texts[path] if path in self.texts else path.read_bytes().decode()).index(word)
        return self.range(path, start, start + len(word))

    def at(self, path, word):
        return {"text_document": self.document(path), "position": self.range_of(path, word).start}

    async def hover(self, path, word):
        return (await self.client.text_document_hover_async(types.HoverParams(**self.at(path, word)))).contents.value

    def command(self, name, *paths, request_id=None):
        params = types.ExecuteCommandParams(name, [path.as_uri() for path in paths])
        return self.client.protocol.send_request_async(types.WORKSPACE_EXECUTE_COMMAND, params, request_id)

    def run(self, path, request_id=None):
        return self.command("psl.runInference", path, request_id=request_id)

    def diagnostics(self, path, code=None):
        params = self.published.get(str(path))
        return [found for found in (params.diagnostics if params else ()) if code in (None, found.code)]

    def errors(self, path):
        return [found.code for found in self.diagnostics(path) if found.severity == types.DiagnosticSeverity.Error]

    async def checked(self, path):
        await until(lambda: str(path) in self.published and self.published[str(path)].version == self.version)

    async def state(self, state):
        await until(lambda: self.statuses and self.statuses[-1].state == state)
        return self.statuses[-1]

    def _published(self, params):
        self.published[to_fs_path(params.uri) or params.uri] = params


def run_at_startup(code, folder, monkeypatch):
    """Has the server and its workers run some code first."""
    write_files(folder, f"//- sitecustomize.py\n{dedent(code)}")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


async def ended(processes):
    assert processes
    await until(lambda: not any(map(is_alive, processes)))


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def until(condition, seconds=180):
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value
