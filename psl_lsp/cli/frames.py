"""Findings with the lines that they are about."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, east_asian_width

from click import style

from psl_lsp.cli.escaping import path_text, printable, visible, without_commands
from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.files import read_source
from psl_lsp.passwords import without_passwords
from psl_lsp.source import Location, Source

COLOURS = {"error": "red", "warning": "yellow", "hint": "cyan"}

_MARGIN_COLOUR = "blue"
_TAB = "    "
_CUT = "..."
_WIDTH_WITHOUT_A_TERMINAL = 140
_NARROWEST = 40
_MOST_RELATED = 8
_LINES_AT_EACH_END = 2
_CODE = re.compile(r"`[^`]+`")


class _Mark(NamedTuple):
    location: Location
    sign: str
    colour: str
    label: str = ""


class _Page(NamedTuple):
    """Where frames go, and the files that they show."""

    source_of: Callable[[Path], Source | None]
    encoding: str
    width: int


def framed(diagnostics: Iterable[Diagnostic], encoding: str) -> str:
    """Styled text for `click.echo`, with an empty line after each finding. The files are read from the disk."""
    columns = shutil.get_terminal_size((_WIDTH_WITHOUT_A_TERMINAL, 0)).columns
    page = _Page(lru_cache(maxsize=8)(_readable), encoding, columns)
    return "".join(f"{line}\n" for found in diagnostics for line in [*_frame(found, page), ""])


def headline(found: Diagnostic) -> str:
    message = _CODE.sub(lambda code: style(code[0], bold=True), printable(found.message))
    return f"{style(f'{found.severity}[{found.code}]', fg=COLOURS[found.severity], bold=True)}: {message}"


def place_text(location: Location) -> str:
    return printable(f"{path_text(location.path)}:{location.line + 1}:{location.column + 1}")


def _frame(found: Diagnostic, page: _Page) -> Iterator[str]:
    related = found.related[:_MOST_RELATED]
    marks = [_Mark(note.location, "-", _MARGIN_COLOUR, printable(note.message)) for note in related]
    # A note on the very place of the finding becomes its label.
    own = next((marks.pop(index).label for index, mark in enumerate(marks) if mark.location == found.location), "")
    marks.insert(0, _Mark(found.location, "^", COLOURS[found.severity], own))
    indent = " " * len(str(max(mark.location.end_line for mark in marks) + 1))
    yield headline(found)
    for path in dict.fromkeys(mark.location.path for mark in marks):
        yield from _excerpt([mark for mark in marks if mark.location.path == path], indent, page)
    notes = [f"{_bold('fix' if fix.safe else 'unsafe fix')}: {printable(fix.title)}" for fix in found.fixes]
    if more := len(found.related) - len(related):
        notes.insert(0, f"{_bold('note')}: `psl-lsp check --output-format json` lists {more:,} more related places.")
    yield from (f"{indent} {_margin('=')} {note}" for note in notes)


def _excerpt(marks: list[_Mark], indent: str, page: _Page) -> Iterator[str]:
    """The part of a frame that is in one file. A location with no line or column means the whole file."""
    first = marks[0].location
    yield f"{indent}{_margin('-->')} {place_text(first)}"
    source = page.source_of(first.path)
    placed = [mark for mark in marks if any(mark.location[1:])] if source else []
    if source and placed:
        yield f"{indent} {_margin('|')}"
        yield from _marked_lines(placed, source, indent, page)
        yield f"{indent} {_margin('|')}"
    yield from (f"{indent} {_margin('=')} {mark.label}" for mark in marks if mark.label and mark not in placed)


def _marked_lines(marks: list[_Mark], source: Source, indent: str, page: _Page) -> Iterator[str]:
    by_line = sorted((line, order) for order, mark in enumerate(marks) for line in _shown_lines(mark.location))
    previous = None
    for number, orders in groupby(by_line, key=lambda pair: pair[0]):
        if previous is not None and number > previous + 1:
            yield _margin(_CUT)
        previous, text, last_shown = number, without_passwords(source.line(number)), None
        for mark in (marks[order] for _, order in orders):
            start, end = _columns(mark.location, number, text)
            shown, offset, length = _window(text, start, end, max(page.width - len(indent) - 3, _NARROWEST), page)
            if shown != last_shown:
                yield f"{_margin(f'{number + 1:>{len(indent)}} |')} {shown}".rstrip()
            last_shown = shown
            label = f" {mark.label}" if mark.label and number == _shown_lines(mark.location)[-1] else ""
            underline = style(mark.sign * length + label, fg=mark.colour, bold=True)
            yield f"{indent} {_margin('|')} {' ' * offset}{underline}"


def _shown_lines(location: Location) -> list[int]:
    ends_with_a_break = location.end_line > location.line and not location.end_column
    lines = range(location.line, location.end_line + 1 - ends_with_a_break)
    return sorted({*lines[:_LINES_AT_EACH_END], *lines[-_LINES_AT_EACH_END:]})


def _columns(location: Location, number: int, text: str) -> tuple[int, int]:
    start = location.column if number == location.line else len(text) - len(text.lstrip())
    end = location.end_column if number == location.end_line else len(text.rstrip())
    return min(start, len(text)), min(max(start, end), len(text))


def _window(text: str, start: int, end: int, width: int, page: _Page) -> tuple[str, int, int]:
    """As much of a line as fits, around the start of a range; and where the range begins there, and its length."""

    def cells(part: str) -> list[str]:
        return [_cell(character, page.encoding) for character in part]

    before, inside = cells(text[max(start - width, 0) : start]), cells(text[start : min(end, start + width)])
    after = cells(text[end : end + width])
    if len(text) > width or _width([*before, *inside, *after]) > width:
        room = width - 2 * len(_CUT)
        before = _fitting(before[::-1], max(room // 4, room - _width(inside) - min(_width(after), room // 4)))[::-1]
        rest = _fitting([*inside, *after], room - _width(before))
        inside, after = rest[: len(inside)], rest[len(inside) :]
        if start + len(rest) < len(text):
            after.append(_CUT)
        if len(before) < start:
            before.insert(0, _CUT)
    left, through = (without_commands("|" + "".join(part))[1:] for part in (before, [*before, *inside]))
    shown = without_commands("|" + "".join([*before, *inside, *after]))[1:]
    return shown, _width([left]), max(_width([through]) - _width([left]), 1)


def _fitting(cells: list[str], room: int) -> list[str]:
    for count, cell in enumerate(cells):
        if (room := room - _width([cell])) < 0:
            return cells[:count]
    return cells


@lru_cache(maxsize=2**12)
def _cell(character: str, encoding: str) -> str:
    """What the terminal gets for a character."""
    return _TAB if character == "\t" else visible(character).encode(encoding, "backslashreplace").decode(encoding)


def _width(cells: list[str]) -> int:
    text = "".join(cells)
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text if category(letter) not in ("Mn", "Me"))


def _readable(path: Path) -> Source | None:
    try:
        return read_source(path)
    except ModelError:
        return None


def _margin(text: str) -> str:
    return style(text, fg=_MARGIN_COLOUR, bold=True)


def _bold(text: str) -> str:
    return style(text, bold=True)
