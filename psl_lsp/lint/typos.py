"""Which variable a misspelt one was meant to be."""

import re
from collections.abc import Iterable

from psl_lsp.spelling import nearest

# Authors tell related variables apart by a number or a capital: `Item` and `Item2`, `UserA` and `UserB`.
_MARKS = re.compile(r"[0-9_]|[A-Z](?![a-z])")
_SHORTEST_WORD = 4


def meant_variable(name: str, others: Iterable[str]) -> str | None:
    """One that differs only in the case of its letters, or by a slip within a word."""
    names = [other for other in others if other != name]
    if same := [other for other in names if other.lower() == name.lower()]:
        return same[0]
    marks = _MARKS.findall(name)
    alike = [
        other
        for other in names
        if len(other) >= _SHORTEST_WORD and abs(len(other) - len(name)) <= 1 and _MARKS.findall(other) == marks
    ]
    return nearest(name, alike, likeness=0.75) if alike else None
