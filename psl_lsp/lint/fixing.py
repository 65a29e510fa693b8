"""Applying fixes to the texts of files."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from psl_lsp.diagnostics import Diagnostic, Fix, errors_in
from psl_lsp.files import Reader, read_source
from psl_lsp.source import Source, Span, edited

# A rule with several syntax errors loses one in each round.
_MAX_ROUNDS = 100

_Change = tuple[Span, str]


class Fixed(NamedTuple):
    """`texts` has the new text of each file that changed."""

    texts: dict[Path, str]
    applied: list[Fix]


class Settled(NamedTuple):
    """`versions` has each file that changed, and `diagnostics` are about those."""

    versions: dict[Path, Source]
    diagnostics: list[Diagnostic]
    fix_count: int


def settle(
    diagnostics: list[Diagnostic],
    check: Callable[[Reader], list[Diagnostic]],
    choose: Callable[[list[Diagnostic]], list[Fix]],
    read: Reader,
) -> Settled:
    """Applies fixes and checks again until none is left, or they would break a file or restore an earlier text."""
    state = Settled({}, diagnostics, 0)
    seen = {frozenset[Source]()}
    for _ in range(_MAX_ROUNDS):
        texts, applied = apply_fixes(choose(state.diagnostics), _reading(state.versions, read))
        versions = state.versions | {path: replace(read(path), text=text) for path, text in texts.items()}
        versions = {path: source for path, source in versions.items() if source != read(path)}
        if frozenset(versions.values()) in seen:
            break
        seen.add(frozenset(versions.values()))
        later = check(_reading(versions, read))
        if _broken_files(later) - _broken_files(state.diagnostics):
            break
        state = Settled(versions, later, state.fix_count + len(applied))
    return state


def preferred_fixes(diagnostics: Sequence[Diagnostic], *, unsafe: bool = False) -> list[Fix]:
    """The first safe fix of each finding that has one; or with `unsafe`, the first of any kind.

    In a config with errors, where a rule starts and ends is a guess, so its rules get only safe fixes.
    """
    broken = {found.location.path for found in errors_in(diagnostics) if found.code == "bad-config"}

    def is_allowed(fix: Fix, found: Diagnostic) -> bool:
        return fix.safe or (unsafe and (found.code == "bad-config" or found.location.path not in broken))

    firsts = (next((fix for fix in found.fixes if is_allowed(fix, found)), None) for found in diagnostics)
    return [fix for fix in firsts if fix]


def apply_fixes(fixes: Iterable[Fix], read: Reader = read_source) -> Fixed:
    """Applies each fix whole, unless it touches the text of an earlier one. Check again to find those that are left.

    `read` must give the texts that the fixes were made for. An edit that several fixes share is made once.
    """
    source_of = cache(read)
    changes: dict[Path, list[_Change]] = defaultdict(list)
    applied = []
    for fix in fixes:
        placed = [(edit.location, edit.text) for edit in fix.edits]
        wanted = [(place.path, (source_of(place.path).span_of(place), text)) for place, text in placed]
        neighbours = [_touching(changes[path], change) for path, change in wanted]
        if all(touching in ([], [change]) for touching, (_, change) in zip(neighbours, wanted, strict=True)):
            for touching, (path, change) in zip(neighbours, wanted, strict=True):
                if not touching:
                    insort(changes[path], change)
            applied.append(fix)
    return Fixed({path: edited(source_of(path).text, made) for path, made in changes.items() if made}, applied)


def _reading(versions: dict[Path, Source], read: Reader) -> Reader:
    return lambda path: versions.get(path) or read(path)


def _broken_files(diagnostics: list[Diagnostic]) -> set[Path]:
    return {found.location.path for found in errors_in(diagnostics) if found.code in ("syntax-error", "bad-config")}


def _touching(made: list[_Change], change: _Change) -> list[_Change]:
    span, _ = change
    index = bisect_left(made, change)
    nearby = made[max(index - 1, 0) : index + 1]
    if change in nearby:
        return [change]
    # Two removals may meet, as those of neighbouring lines do. Where text is added, its order would be a guess.
    return [
        other
        for other in nearby
        if (other[0].start < span.end and span.start < other[0].end)
        or ((other[1] or change[1]) and other[0].start <= span.end and span.start <= other[0].end)
    ]
