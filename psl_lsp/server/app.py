"""Putting the server together, and the messages that keep it in step with its client."""

import asyncio
import gc
import logging
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from threading import Event
from typing import NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async

from psl_lsp.server import commands, features
from psl_lsp.server.connection import RequestFailedError, shaped
from psl_lsp.server.messages import Options
from psl_lsp.server.opening import LARGE_TEXT
from psl_lsp.server.pipelines.requests import Pipelines
from psl_lsp.server.state import Server
from psl_lsp.server.uris import path_of
from psl_lsp.server.viewer.bridge import Bridge


def serve() -> None:
    server = Server()
    _keep_in_step(server)
    commands.register(server)
    features.register(server)
    viewer = Bridge(server, Pipelines(server))
    server.connection.on(types.INITIALIZED, lambda _: viewer.watch_stores())
    logging.basicConfig(level=logging.ERROR)
    logging.root.handlers[0].addFilter(_is_unexpected)
    protocol, sys.stdout = sys.stdout, sys.stderr
    # A full collection walks every syntax tree, which takes longer than checking a large file. Trees hold no cycles.
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
    # A request passes between threads several times, and each time it waits this long for one that is busy.
    sys.setswitchinterval(0.001)
    server.connection.protocol.set_writer(_Writer(protocol.buffer))
    asyncio.run(_listen(server))


class _Writer(StdoutWriter):
    def write(self, data: bytes) -> None:
        try:
            super().write(data)
        except OSError:
            # The client has gone. The workers see their pipes close, and end too.
            os._exit(1)


async def _listen(server: Server) -> NoReturn:
    """Ends the process when the client says so or has gone, without waiting for a search in another thread."""
    connection, status = server.connection, 1
    try:
        reader = StdinAsyncReader(sys.stdin.buffer, ThreadPoolExecutor(1))
        await run_async(Event(), reader, connection.protocol, error_handler=connection.report_server_error)
    except SystemExit as request:
        status = int(request.code != 0)
    finally:
        # Nobody hears how the last jobs end.
        connection.protocol.set_writer(StdoutWriter(BytesIO()))
        await asyncio.wait([asyncio.create_task(server.shut_down())], timeout=1)
        os._exit(status)


def _keep_in_step(server: Server) -> None:
    on, buffers = server.connection.on, server.buffers
    on(types.INITIALIZE, partial(_initialize, server))
    on(types.SHUTDOWN, lambda _: asyncio.create_task(server.shut_down()))
    on(types.TEXT_DOCUMENT_DID_OPEN, partial(_open, server))
    on(types.TEXT_DOCUMENT_DID_CHANGE, lambda params: server.note_edit(buffers.change(params)))
    on(types.TEXT_DOCUMENT_DID_CLOSE, partial(_close, server))
    on(types.TEXT_DOCUMENT_DID_SAVE, lambda _: server.look_at_disk())
    on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, lambda _: server.look_at_disk())
    on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, partial(_reconfigure, server))


def _initialize(server: Server, params: types.InitializeParams) -> None:
    encoding = server.connection.workspace.position_encoding
    server.buffers.encoding = types.PositionEncodingKind(encoding).value
    _set_options(server, params.initialization_options)
    server.keep_looking_at_disk()


def _open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    path = server.buffers.add(params.text_document)
    if len(params.text_document.text) > LARGE_TEXT:
        server.openings.begin(path)
    server.note_edit(path)


def _close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    path = path_of(params.text_document.uri)
    server.buffers.open.pop(path, None)
    server.note_edit(path)


def _reconfigure(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict):
        _set_options(server, params.settings.get("psl"))
        server.refresh_soon()


def _set_options(server: Server, given: object) -> None:
    try:
        server.options |= shaped(given or {}, Options)
    except JsonRpcInvalidParams as error:
        server.connection.warn(f"psl-lsp ignores its options. {error.message}")


def _is_unexpected(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for every request that is refused."""
    return not (record.exc_info and isinstance(record.exc_info[1], RequestFailedError | JsonRpcInvalidParams))
