"""Reading text, noticing that a file has changed, and naming files."""

import codecs
import os
import re
import stat
import time
from collections.abc import Callable
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.source import Location, Source

MAX_SOURCE_BYTES = 64 * 2**20
_CLOCK_TICK_NS = 20_000_000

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


def stamp_of(path: Path, is_wanted: Callable[[int], bool] = stat.S_ISREG) -> tuple[int, ...] | None:
    """A key for caches that changes whenever the file may have. It starts with the size. None for a missing file.

    With `stat.S_ISDIR`, it is that of a folder, and changes with the names in it.
    """
    try:
        status = path.stat()
    except OSError:
        return None
    # File times move in ticks, so a file that was just written can change again and keep its time.
    now = time.time_ns()
    doubt = now if abs(now - status.st_mtime_ns) < _CLOCK_TICK_NS else 0
    stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, doubt)
    return stamp if is_wanted(status.st_mode) else None


def absolute(path: Path) -> Path:
    """The path as an editor would name it: from the root and without `..`, but with its links kept where possible."""
    plain = os.path.normpath(path.absolute())
    if ".." in path.parts and (real := os.path.realpath(path)) != os.path.realpath(plain):
        return Path(real)
    return Path(plain)


def relative(path: Path, folder: Path) -> str:
    """How a file in `folder` names an absolute path, on any system. Only another drive has no relative name."""
    name = (Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path).as_posix()
    return portable_name(name)


def named_path(name: str, folder: Path) -> Path:
    """The reverse of `relative`."""
    # On Windows, merely looking for `//host/share` would connect to that host.
    local = re.sub(r"^[/\\]{2,}", "/", name)
    return absolute(folder / native_path(local))


def portable_name(path: str | Path) -> str:
    """A name in a UTF-8 file stands for those bytes, whatever the locale."""
    return os.fsencode(path).decode(errors="surrogateescape")


def native_path(name: str) -> Path:
    """The reverse of `portable_name`."""
    return Path(os.fsdecode(name.encode(errors="surrogateescape")))


def _unreadable(path: Path, reason: str, line: int = 0) -> ModelError:
    message = f"`{path.name}` cannot be read. {reason}"
    return ModelError([Diagnostic("unreadable-file", "error", message, Location(path, line, 0, line, 0))])
