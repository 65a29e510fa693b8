"""The client's URIs as paths, and back."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath, PureWindowsPath
from typing import TypeVar
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from psl_lsp.files import absolute

_Path = TypeVar("_Path", bound=PurePath)

# Buffers that are no files get a path in a folder that cannot exist.
_NOWHERE = absolute(Path(os.devnull))
_DRIVE = re.compile(r"/*([A-Za-z]):(?:[/\\]|$)")


@lru_cache(maxsize=256)
def path_of(uri: str) -> Path:
    file = file_of(uri, Path)
    return absolute(file) if file else _NOWHERE / quote(uri, safe="", errors="surrogatepass")


@lru_cache(maxsize=256)
def uri_of(path: Path) -> str:
    return path.as_uri() if is_on_disk(path) else unquote(path.name, errors="surrogatepass")


def is_on_disk(path: Path) -> bool:
    """False for the path of a URI like `untitled:1`. The file need not exist."""
    return path.parent != _NOWHERE


def file_of(uri: str, kind: type[_Path]) -> _Path | None:
    """The file that a URI names (RFC 8089), on a system with this kind of paths."""
    with suppress(ValueError):
        scheme, host, escaped, _, _ = urlsplit(uri)
        host = "" if host.lower() == "localhost" else host
        # The escapes stand for bytes, whatever the locale.
        name = os.fsdecode(unquote_to_bytes(f"//{host}{escaped}" if host else escaped))
        if scheme != "file" or "\0" in name:
            return None
        if isinstance(kind(), PureWindowsPath):
            file = kind(f"{drive[1].upper()}:/{name[drive.end() :]}" if (drive := _DRIVE.match(name)) else name)
            return file if file.is_absolute() else None
        if not host and name.startswith("/"):
            return kind("/" + name.lstrip("/"))
    return None
