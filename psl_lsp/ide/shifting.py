"""Carrying findings from the text that they were made on to the text as it is now."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from psl_lsp.diagnostics import Diagnostic, Fix, Related
from psl_lsp.source import LINE_BREAK, Location, Source


class Shift(NamedTuple):
    """The lines before `first` are unchanged, and those from `rest` on have moved by `distance`."""

    first: int
    rest: int
    distance: int


# For a file of which the earlier text is not known.
REWRITTEN = Shift(0, 2**63, 0)


def shift_between(old: Source, new: Source) -> Shift:
    before, after = LINE_BREAK.split(old.text), LINE_BREAK.split(new.text)
    first = _common_start(before, after)
    same_end = _common_start(before[first:][::-1], after[first:][::-1])
    return Shift(first, len(before) - same_end, len(after) - len(before))


def shifted(diagnostics: Iterable[Diagnostic], shifts: Mapping[Path, Shift]) -> list[Diagnostic]:
    """Without those on changed lines, and without the fixes that edit a changed file."""
    return [
        replace(diagnostic, location=location, related=_related(diagnostic, shifts), fixes=_fixes(diagnostic, shifts))
        for diagnostic in diagnostics
        if (location := _moved(diagnostic.location, shifts))
    ]


def _common_start(left: list[str], right: list[str]) -> int:
    differing = (index for index, (one, other) in enumerate(zip(left, right, strict=False)) if one != other)
    return next(differing, min(len(left), len(right)))


def _related(diagnostic: Diagnostic, shifts: Mapping[Path, Shift]) -> tuple[Related, ...]:
    return tuple(Related(at, note.message) for note in diagnostic.related if (at := _moved(note.location, shifts)))


def _fixes(diagnostic: Diagnostic, shifts: Mapping[Path, Shift]) -> tuple[Fix, ...]:
    return tuple(fix for fix in diagnostic.fixes if all(edit.location.path not in shifts for edit in fix.edits))


def _moved(location: Location, shifts: Mapping[Path, Shift]) -> Location | None:
    shift = shifts.get(location.path)
    if shift is None or location.end_line < shift.first:
        return location
    if location.line < shift.rest:
        return None
    return location._replace(line=location.line + shift.distance, end_line=location.end_line + shift.distance)
