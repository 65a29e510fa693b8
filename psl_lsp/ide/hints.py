"""The note after each rule: its number of groundings, and after a run how many are violated."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from psl_lsp.diagnostics import counted
from psl_lsp.ide.digests import Count, key_of
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.source import Location, Span
from psl_lsp.syntax.document import Statement


class Hint(NamedTuple):
    """It belongs at the end of its location."""

    location: Location
    text: str


def hints(snapshot: Snapshot, span: Span) -> list[Hint]:
    statements = snapshot.document.statements
    first, last = bisect_left(statements, span.start, key=_end), bisect_right(statements, span.end, key=_end)
    return [Hint(rule.location, text) for rule in statements[first:last] if (text := _text(snapshot, rule))]


def count_text(count: Count) -> str:
    if count.exact:
        return counted(round(count.groundings), "grounding")
    return "about " + counted(round(float(f"{count.groundings:.2g}")), "grounding")


def _text(snapshot: Snapshot, statement: Statement) -> str | None:
    if statement in snapshot.analysis.sound.duplicates:
        return None
    key = key_of(statement)
    if snapshot.results and not snapshot.stale and (result := snapshot.results.rules.get(key)):
        return counted(result.groundings, "grounding") + f", {result.violated:,} violated" * bool(result.violated)
    return count_text(snapshot.counts[key]) if key in snapshot.counts else None


def _end(statement: Statement) -> int:
    return statement.file_span.end
