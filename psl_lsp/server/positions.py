"""Columns in code points, as all our layers count, to and from the code units in which a client counts."""

from bisect import bisect_right
from itertools import accumulate

from psl_lsp.source import Source

BYTE_ORDER_MARK = "\ufeff"

# The first code points that take a second, third and fourth unit.
_WIDER_FROM = {"utf-8": (0x80, 0x800, 0x10000), "utf-16": (0x10000,), "utf-32": ()}


class Ruler:
    """Converts within one version of a file. `margin` is what the client has before the text: a byte-order mark."""

    def __init__(self, source: Source, encoding: str, margin: str = "") -> None:
        self.source = source
        self.margin = margin
        self._wider_from = _WIDER_FROM[encoding]
        self._is_plain = not margin and source.text.isascii()
        self._lines: dict[int, list[int] | None] = {}

    def units(self, line: int, column: int) -> int:
        starts = self._starts(line)
        return column if starts is None else starts[min(column, len(starts) - 1)]

    def offset(self, line: int, units: int) -> int:
        """A position inside a character means its start, and one past the end of a line that end."""
        starts = self._starts(line)
        return self.source.offset(line, units if starts is None else max(bisect_right(starts, units) - 1, 0))

    def _starts(self, line: int) -> list[int] | None:
        """The unit at which each character of a line starts, and its end. None if each is one unit."""
        if self._is_plain:
            return None
        if line not in self._lines:
            text, margin = self.source.line(line), sum(map(self._width, self.margin)) if line == 0 else 0
            is_plain = text.isascii() and not margin
            self._lines[line] = None if is_plain else list(accumulate(map(self._width, text), initial=margin))
        return self._lines[line]

    def _width(self, character: str) -> int:
        return 1 + bisect_right(self._wider_from, ord(character))
