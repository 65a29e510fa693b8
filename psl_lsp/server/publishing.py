"""Diagnostics come from the text, the data and runs. Each source keeps its own, and they are published together."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.ide.analysis import Analysis
from psl_lsp.ide.shifting import REWRITTEN, Shift, shift_between, shifted
from psl_lsp.lint.pages import page_path
from psl_lsp.lint.reporting import in_order, reported
from psl_lsp.server.buffers import Buffers, range_on, read_saved
from psl_lsp.server.connection import Connection, Json
from psl_lsp.server.data_checks import DataFindings

_PUBLISH = "textDocument/publishDiagnostics"
_SEVERITIES = {"error": 1, "warning": 2, "hint": 4}


class Publisher:
    def __init__(self, connection: Connection, buffers: Buffers) -> None:
        self._connection, self._buffers = connection, buffers
        self.shown: dict[Path, list[Diagnostic]] = {}
        self._uris: dict[Path, str] = {}

    def publish(self, diagnostics: Iterable[Diagnostic], edited: Iterable[Path]) -> None:
        """Replaces all diagnostics. The client hears of the `edited` files, and then of others that differ."""
        by_file: dict[Path, list[Diagnostic]] = defaultdict(list)
        for found in in_order(diagnostics):
            by_file[found.location.path].append(found)
        before, self.shown = self.shown, dict(by_file)
        changed = (path for path in {**self.shown, **before} if before.get(path) != self.shown.get(path))
        for path in dict.fromkeys([*edited, *changed]):
            self._send(path)

    def to_json(self, path: Path, diagnostics: list[Diagnostic]) -> list[Json]:
        if not diagnostics:
            return []
        ruler = self._buffers.ruler(path)
        return [{"range": range_on(ruler, found.location), **self._content(found)} for found in diagnostics]

    def _send(self, path: Path) -> None:
        uri = self._buffers.uri(path)
        # A file can have several URIs, and not every client knows that they mean the same.
        if (earlier := self._uris.pop(path, uri)) != uri:
            self._connection.notify(_PUBLISH, {"uri": earlier, "diagnostics": []})
        if path in self.shown:
            self._uris[path] = uri
        params: Json = {"uri": uri, "diagnostics": self.to_json(path, self.shown.get(path, []))}
        if buffer := self._buffers.open.get(path):
            params["version"] = buffer.version
        self._connection.notify(_PUBLISH, params)

    def _content(self, found: Diagnostic) -> Json:
        content: Json = {
            "severity": _SEVERITIES[found.severity],
            "code": found.code,
            "codeDescription": {"href": _page_uri(found.code)},
            "source": "psl-lsp",
            "message": found.message,
        }
        if found.related:
            notes = [
                {"location": self._buffers.locate(note.location), "message": note.message} for note in found.related
            ]
            content["relatedInformation"] = notes
        return content


def diagnostics_of(analysis: Analysis, data: DataFindings, run: list[Diagnostic], buffers: Buffers) -> list[Diagnostic]:
    """`run` has the findings of a run of this very version. Those from the data follow edits until they are renewed."""
    from_data = shifted(data.diagnostics, shifts) if (shifts := _shifts(analysis, data)) else data.diagnostics
    with_data = data.succeeded and data.inputs == analysis.inputs
    found = reported([*analysis.diagnostics, *from_data, *run], analysis.model, analysis.settings, with_data=with_data)
    return shifted(found, unsaved) if (unsaved := _unsaved_data(analysis, buffers)) else found


def _shifts(analysis: Analysis, data: DataFindings) -> dict[Path, Shift]:
    if data.inputs is None or not data.diagnostics:
        return {}
    now = analysis.inputs
    edited = {path: old for path, old in data.inputs.sources.items() if old != now.sources[path]}
    rewritten = {path: REWRITTEN for path, stamp in data.inputs.stamps.items() if stamp != now.stamps.get(path)}
    return rewritten | {path: shift_between(old, now.sources[path]) for path, old in edited.items()}


def _unsaved_data(analysis: Analysis, buffers: Buffers) -> dict[Path, Shift]:
    """Data is read from the disk, even if the client has it open."""
    shifts = {}
    for path in buffers.open.keys() & analysis.inputs.stamps.keys():
        with suppress(ModelError):
            if (saved := read_saved(path)).text != (unsaved := buffers.read(path)).text:
                shifts[path] = shift_between(saved, unsaved)
    return shifts


@cache
def _page_uri(code: str) -> str:
    return page_path(code).as_uri()
