"""The files as the client sees them: its unsaved text before the disk, under its URIs and in its positions."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from psl_lsp.diagnostics import Edit, ModelError
from psl_lsp.files import read_source, stamp_of
from psl_lsp.server.connection import Json
from psl_lsp.server.positions import BYTE_ORDER_MARK, Ruler
from psl_lsp.server.uris import path_of, uri_of
from psl_lsp.source import Location, Source


class Buffer(NamedTuple):
    uri: str
    language: str
    version: int
    ruler: Ruler

    @property
    def source(self) -> Source:
        return self.ruler.source


class Buffers:
    def __init__(self) -> None:
        self.encoding = "utf-16"
        self.open: dict[Path, Buffer] = {}

    def add(self, item: types.TextDocumentItem) -> Path:
        path = path_of(item.uri)
        self.open[path] = Buffer(item.uri, item.language_id, item.version, self._ruler_for(path, item.text))
        return path

    def change(self, params: types.DidChangeTextDocumentParams) -> Path:
        path = path_of(params.text_document.uri)
        if buffer := self.open.get(path):
            ruler = buffer.ruler
            for change in params.content_changes:
                text = change.text
                if isinstance(change, types.TextDocumentContentChangePartial):
                    ends = (change.range.start, change.range.end)
                    start, end = sorted(ruler.offset(at.line, at.character) for at in ends)
                    text = ruler.margin + ruler.source.text[:start] + text + ruler.source.text[end:]
                ruler = self._ruler_for(path, text)
            self.open[path] = buffer._replace(version=params.text_document.version, ruler=ruler)
        return path

    def read(self, path: Path) -> Source:
        return buffer.source if (buffer := self.open.get(path)) else read_saved(path)

    def uri(self, path: Path) -> str:
        return buffer.uri if (buffer := self.open.get(path)) else uri_of(path)

    def offset(self, source: Source, line: int, character: int) -> int:
        buffer = self.open.get(source.path)
        return (buffer.ruler if buffer else Ruler(source, self.encoding)).offset(line, character)

    def ruler(self, path: Path) -> Ruler:
        """For the way out only."""
        return buffer.ruler if (buffer := self.open.get(path)) else _saved_ruler(path, stamp_of(path), self.encoding)

    def range(self, location: Location) -> Json:
        return range_on(self.ruler(location.path), location)

    def locate(self, location: Location) -> Json:
        return {"uri": self.uri(location.path), "range": self.range(location)}

    def text_edits(self, edits: Iterable[Edit]) -> list[Json]:
        return [{"range": self.range(edit.location), "newText": edit.text} for edit in edits]

    def _ruler_for(self, path: Path, text: str) -> Ruler:
        margin = BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK)
        return Ruler(Source(path, text.removeprefix(margin), bool(margin)), self.encoding, margin)


def range_on(ruler: Ruler, location: Location) -> Json:
    _, line, column, end_line, end_column = location
    return {
        "start": {"line": line, "character": ruler.units(line, column)},
        "end": {"line": end_line, "character": ruler.units(end_line, end_column)},
    }


def read_saved(path: Path) -> Source:
    """Data files can be large, so only the latest version of each is kept."""
    versions, stamp = _saved_versions(path), stamp_of(path)
    if (source := versions.get(stamp)) is None:
        versions.clear()
        source = versions[stamp] = read_source(path)
    return source


@lru_cache(maxsize=64)
def _saved_versions(path: Path) -> dict[object, Source]:
    return {}


@lru_cache(maxsize=16)
def _saved_ruler(path: Path, stamp: object, encoding: str) -> Ruler:
    """Data files can be large, so one that needs no conversion is not kept."""
    try:
        source = read_source(path) if stamp else Source(path, "")
    except ModelError:
        source = Source(path, "")
    return Ruler(Source(path, "") if source.text.isascii() else source, encoding)
