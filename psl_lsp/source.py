"""Text and places in it. Lines and columns count from 0, in code points; each face converts for its own readers."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

LINE_BREAK = re.compile(r"\r\n?|\n")


class Span(NamedTuple):
    """The offsets from `start` up to, but without, `end`."""

    start: int
    end: int

    def touches(self, offset: int) -> bool:
        """Whether a cursor at `offset` is inside or at either edge."""
        return self.start <= offset <= self.end

    def through(self, last: "Span") -> "Span":
        return Span(self.start, last.end)


class Location(NamedTuple):
    """A range in a file. It holds no text, so it is cheap to keep and to send to another process."""

    path: Path
    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0


@dataclass(frozen=True)
class Source:
    """One version of a file, from the disk or from an editor."""

    path: Path
    text: str
    byte_order_mark: bool = False

    @property
    def as_saved(self) -> str:
        return "\ufeff" * self.byte_order_mark + self.text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_BREAK.finditer(self.text))]

    @cached_property
    def newline(self) -> str:
        """The line break that this file uses, for edits that add lines."""
        first = LINE_BREAK.search(self.text)
        return first[0] if first else "\n"

    def line(self, number: int) -> str:
        """A line without its break. Lines past the end are empty."""
        start, end = (self._start_of(line) for line in (number, number + 1))
        return self.text[start:end].rstrip("\r\n")

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset) - 1
        return line, offset - self.line_starts[line]

    def offset(self, line: int, column: int) -> int:
        """A column past the end of its line means the end of that line."""
        return self._start_of(line) + min(column, len(self.line(line)))

    def locate(self, span: Span) -> Location:
        return Location(self.path, *self.position(span.start), *self.position(span.end))

    def span_of(self, location: Location) -> Span:
        return Span(self.offset(location.line, location.column), self.offset(location.end_line, location.end_column))

    def _start_of(self, line: int) -> int:
        return self.line_starts[line] if line < len(self.line_starts) else len(self.text)


def edited(text: str, changes: Iterable[tuple[Span, str]]) -> str:
    """The text with some spans replaced, which must not overlap."""
    pieces, done = [], 0
    for span, replacement in sorted(changes):
        pieces += [text[done : span.start], replacement]
        done = span.end
    return "".join([*pieces, text[done:]])
