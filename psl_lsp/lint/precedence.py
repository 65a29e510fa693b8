"""One finding for one cause, where checks of different stages see the same thing."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.source import Location

# A finding with the first code gives way to one in the same place with any of the others.
_BETTER = {
    "cross-product": ("too-many-groundings", "unquoted-constant"),
    "disjoint-columns": ("lookalike-constants",),
    "impossible-constraint": ("constraint-conflict",),
    "lookalike-constants": ("missing-target",),
    "misspelt-variable": ("unquoted-constant",),
    "no-groundings": ("tautology", "rule-without-target", "unknown-constant"),
    "undecided-target": ("ungrounded-sum",),
    "unused-predicate": ("undecided-target",),
}
_RIVALS = {code for codes in _BETTER.values() for code in codes}


def without_repeats(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Keeps the order. Errors always stay."""
    distinct = list(dict.fromkeys(diagnostics))
    taken: dict[tuple[str, Path, int], list[Location]] = defaultdict(list)
    conflicting: set[Location] = set()
    for found in distinct:
        for place in _places(found) if found.code in _RIVALS else ():
            for line in _lines(place):
                taken[found.code, place.path, line].append(place)
        if found.code == "constraint-conflict" and found.severity == "error":
            conflicting.update(_places(found))

    def gives_way(found: Diagnostic) -> bool:
        if found.code == "constraint-conflict":
            # The rules alone only suggest what the data has shown.
            return conflicting.issuperset(_places(found))
        if found.code == "no-groundings" and found.related:
            # A predicate without rows is a cause of its own, and may concern other rules too.
            return False
        return any(
            _overlap(place, other)
            for code in _BETTER.get(found.code, ())
            for place in _places(found)
            for line in _lines(place)
            for other in taken.get((code, place.path, line), ())
        )

    return [found for found in distinct if found.severity == "error" or not gives_way(found)]


def _places(diagnostic: Diagnostic) -> list[Location]:
    return [diagnostic.location, *(related.location for related in diagnostic.related)]


def _lines(place: Location) -> range:
    return range(place.line, place.end_line + 1)


def _overlap(first: Location, second: Location) -> bool:
    start = max((first.line, first.column), (second.line, second.column))
    return start < min((first.end_line, first.end_column), (second.end_line, second.end_column))
