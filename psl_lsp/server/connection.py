"""pygls, with custom requests as typed dictionaries, commands that can be cancelled, and our errors as responses."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import attrs
import cattrs
from lsprotocol import converters, types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCResponseMessage, LanguageServerProtocol

from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.server.uris import is_on_disk, path_of
from psl_lsp.server.worker_process import WorkerError
from psl_lsp.system_errors import described

P = TypeVar("P")
Json = dict[str, Any]
Command = Callable[[types.ExecuteCommandParams], Awaitable[object]]

# pygls breaks lines where LSP does not, and it does not pass a cancellation on to a command.
_REPLACED = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
)
_SHAPES = cattrs.Converter()


class Connection(LanguageServer):
    def __init__(self) -> None:
        super().__init__("psl-lsp", version("psl-lsp"), protocol_cls=_Protocol, converter_factory=_converter)
        for method in _REPLACED:
            del self.protocol.fm.builtin_features[method]
        self.protocol.fm.features[types.WORKSPACE_EXECUTE_COMMAND] = self._execute

    def on(self, method: str, handler: Callable[[Any], object], options: object = None) -> None:
        """A method of LSP that is answered at once."""

        def answer(params: Any) -> object:
            with _failing_politely():
                return handler(params)

        self.feature(method, options)(answer)

    def on_slow(self, method: str, handler: Callable[[Any], Awaitable[object]], options: object = None) -> None:
        async def answer(params: Any) -> object:
            with _failing_politely():
                return await handler(params)

        self.feature(method, options)(answer)

    def request(self, method: str, shape: type[P], handler: Callable[[P], Awaitable[object]]) -> None:
        """A request of our own. `shape` is the `TypedDict` of its parameters, and its result is plain JSON."""
        self.on_slow(method, lambda params: handler(shaped(params, shape)))

    def on_command(self, name: str, handler: Command) -> None:
        self.protocol.fm.commands[name] = handler

    def supports(self, capability: str) -> Any:
        """A capability of the client, named like `window.work_done_progress`."""
        return get_capability(self.client_capabilities, capability)

    def roots(self) -> list[Path]:
        """The folders of the workspace."""
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        return list(filter(is_on_disk, map(path_of, uris)))

    def notify(self, method: str, params: object) -> None:
        """Plain JSON is many times quicker to send than the classes of lsprotocol."""
        self.protocol._send_data({"jsonrpc": "2.0", "method": method, "params": params})

    def warn(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def log(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Warning, message))

    async def _execute(self, params: types.ExecuteCommandParams) -> object:
        if params.command not in self.protocol.fm.commands:
            raise JsonRpcInvalidParams(f"There is no command `{params.command}`.")
        with _failing_politely():
            return await self.protocol.fm.commands[params.command](params)


class RequestFailedError(JsonRpcException):
    CODE = types.LSPErrorCodes.RequestFailed.value


class ContentModifiedError(JsonRpcException):
    CODE = types.LSPErrorCodes.ContentModified.value


class _Protocol(LanguageServerProtocol):
    """pygls leaves a request unanswered if it is malformed or comes after `shutdown`, and its client waits for ever."""

    def structure_message(self, data: Json) -> Any:
        if not data.keys() >= {"jsonrpc", "id", "method"}:
            return super().structure_message(data)
        error: JsonRpcException = JsonRpcInvalidRequest("The server has been shut down.")
        if not self._shutdown:
            try:
                return super().structure_message(data)
            except JsonRpcInvalidParams as refusal:
                error = _invalid(refusal.__cause__ or refusal)
        self._send_response(data["id"], error=error.to_response_error())
        return None

    def handle_message(self, message: Any) -> None:
        if message is not None:
            super().handle_message(message)


@contextmanager
def _failing_politely() -> Iterator[None]:
    try:
        yield
    except (ModelError, UsageError, WorkerError) as error:
        raise RequestFailedError(str(error)) from None
    except OSError as error:
        raise RequestFailedError(described(error)) from None


def shaped(value: object, shape: type[P]) -> P:
    """Raises `JsonRpcInvalidParams`, which names the fields at fault."""
    try:
        return _SHAPES.structure(value, shape)
    except Exception as error:
        raise _invalid(error) from None


def _invalid(error: BaseException) -> JsonRpcInvalidParams:
    return JsonRpcInvalidParams(f"Invalid parameters: {'; '.join(cattrs.transform_error(error))}.")


def _exactly(value: object, kind: type[P]) -> P:
    """cattrs would convert, and so read `"false"` as true."""
    if not isinstance(value, kind):
        raise ValueError(value)
    return value


for _kind in (str, bool, int):
    _SHAPES.register_structure_hook(_kind, _exactly)


def _converter() -> cattrs.Converter:
    """Unlike the one of pygls, it leaves custom parameters as they are, and does not copy results."""
    converter = converters.get_converter()
    converter.register_unstructure_hook(JsonRPCResponseMessage, lambda message: attrs.asdict(message, recurse=False))
    return converter
