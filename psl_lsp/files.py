"""Reading text, and replacing files so that none is ever half-written."""

import codecs
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.source import Location, Source

MAX_SOURCE_BYTES = 64 * 2**20

Reader = Callable[[Path], Source]
"""Reads like `read_source`. The editor passes one that prefers its unsaved buffers."""


def read_source(path: Path, max_bytes: int = MAX_SOURCE_BYTES) -> Source:
    """Raises `ModelError` with an `unreadable-file` diagnostic."""
    try:
        if path.stat().st_size > max_bytes:
            raise _unreadable(path, f"It is larger than the limit of {max_bytes // 2**20:,} MB.")
        content = path.read_bytes()
        return Source(path, content.decode("utf-8-sig"), content.startswith(codecs.BOM_UTF8))
    except OSError as error:
        raise _unreadable(path, f"{error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start)
        raise _unreadable(path, f"Line {line + 1} is not UTF-8. Save the file as UTF-8.", line) from error


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text stream whose content takes the place of `path` once the block has ended well."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _unreadable(path: Path, reason: str, line: int = 0) -> ModelError:
    message = f"`{path.name}` cannot be read. {reason}"
    return ModelError([Diagnostic("unreadable-file", "error", message, Location(path, line, 0, line, 0))])
