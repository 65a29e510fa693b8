"""The text of a data file, in runs of lines that have tabs between their columns."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.files import read_source
from psl_lsp.source import Location, Source

MAX_DATA_BYTES = 2 * 2**30

# Bounds the working memory, whatever the size of the file.
_CHUNK = 2**22
_OTHER_SPACE = re.compile(r"[^\S \t\n]")
_OTHER_ASCII_SPACES = "\v\f\x1c\x1d\x1e\x1f"


def read_data_text(path: Path) -> Source:
    """Every line break becomes a line feed. Raises `ModelError`."""
    source = read_source(path, MAX_DATA_BYTES)
    text = source.text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in source.text else source.text
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0"))
        message = f"`{path.name}` cannot be read. Line {line + 1} has a NUL byte, as UTF-16 does. Save it as UTF-8."
        raise ModelError([Diagnostic("unreadable-file", "error", message, Location(path, line, 0, line, 0))])
    return Source(path, text, source.byte_order_mark)


def chunks(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Runs of whole lines without the last line break, and where each ends."""
    while start < len(text):
        end = text.find("\n", min(start + _CHUNK, len(text) - 1))
        end = len(text) if end < 0 else end
        yield text[start:end], end
        start = end + 1


def simply_tabbed(chunk: str, separator: str) -> str | None:
    """Lines of CSV with tabs between their cells, and without quotes. None if that takes a real CSV reader.

    It does if a cell is empty, or has blanks around it, or has a tab, a line break or a quote in it.
    """
    if (separator != "\t" and "\t" in chunk) or _has_other_space(chunk):
        return None
    tabbed = _without_quotes(chunk, separator) if '"' in chunk else chunk.replace(separator, "\t").replace("\t ", "\t")
    if tabbed is None or "\t\t" in tabbed or (" " in tabbed and ("\t " in tabbed or " \t" in tabbed)):
        return None
    return tabbed


def _has_other_space(text: str) -> bool:
    return any(map(text.__contains__, _OTHER_ASCII_SPACES)) if text.isascii() else bool(_OTHER_SPACE.search(text))


def _without_quotes(chunk: str, separator: str) -> str | None:
    octets = np.frombuffer(f"\n{chunk}\n".encode(), np.uint8).copy()
    is_quote, is_separator = octets == ord('"'), octets == ord(separator)
    quotes, inside = np.flatnonzero(is_quote), np.logical_xor.accumulate(is_quote)
    # Both a tab and a line feed end a cell.
    if (inside & (octets - np.uint8(ord("\t")) <= 1)).any():
        return None
    octets[is_separator & ~inside] = ord("\t")
    beside = np.concatenate([octets[quotes[::2] - 1], octets[quotes[1::2] + 1]])
    if (beside - np.uint8(ord("\t")) > 1).any():
        return None
    return octets[1:-1].tobytes().translate(None, b'"').decode()
