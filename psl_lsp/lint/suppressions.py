"""Reading the comments that silence findings: `psl-lsp: ignore[code]` and `psl-lsp: ignore-file[code]`."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from psl_lsp.model.config import Config
from psl_lsp.model.model import Model
from psl_lsp.source import Location, Span
from psl_lsp.syntax.document import Document, Fragment
from psl_lsp.syntax.tokens import COMMENT

_OPENING = r"(?:#|//|/\*)[\s#/*]*psl[-_]lsp"
_ATTEMPT = re.compile(rf"{_OPENING}[\s:]+(?:ignore|disable|noqa)\b", re.IGNORECASE)
_SUPPRESSION = re.compile(rf"{_OPENING}\s*:\s*ignore(?P<file>-file)?\s*\[(?P<codes>[^\]]*)\]", re.IGNORECASE)
_MENTION = re.compile("-lsp|_lsp|-LSP|_LSP")
_CODE = re.compile(r"[^\s,]+")
_BLANKS_AND_COMMENTS = re.compile(rf"(?:\s+|{COMMENT})*+")
_FILE_SPAN = attrgetter("file_span")
# Scopes are looked up by blocks of this many characters, since a generated config may be a single line.
_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Suppression:
    """It silences the findings that start in `scope`, a span of its file; or with no scope, all in that file.

    A malformed comment has no `codes`.
    """

    comment: Fragment
    codes: list[Fragment]
    scope: Span | None


class Suppressions:
    """Those of one model."""

    def __init__(self, model: Model) -> None:
        self.all = [found for document in model.documents for found in _suppressions_in(document, model.config)]
        self._model = model
        self._by_block: dict[tuple[Path, int | None], list[Suppression]] = defaultdict(list)
        for suppression in self.all:
            scope = suppression.scope
            for block in range(scope.start // _BLOCK, scope.end // _BLOCK + 1) if scope else [None]:
                self._by_block[suppression.comment.excerpt.source.path, block].append(suppression)

    def covering(self, location: Location) -> Iterator[Suppression]:
        for path, line, column, _, _ in stand_ins(location, self._model.config):
            yield from self._by_block.get((path, None), ())
            if (source := self._model.sources.get(path)) and line < len(source.line_starts):
                offset = source.line_starts[line] + column
                nearby = self._by_block.get((path, offset // _BLOCK), ())
                yield from (found for found in nearby if found.scope and found.scope.start <= offset < found.scope.end)


def stand_ins(location: Location, config: Config | None) -> list[Location]:
    """A data file has no comments, so the places where the config names it stand in for all of its own."""
    return (config and config.data_places.get(location.path)) or [location]


def rules_of(document: Document) -> list[Fragment]:
    """The broken ones too, in the order of the file."""
    rules: list[Fragment] = [*document.statements, *document.broken]
    return sorted(rules, key=_FILE_SPAN) if document.broken else rules


def _suppressions_in(document: Document, config: Config | None) -> Iterator[Suppression]:
    if not _MENTION.search(document.source.text):
        return
    rules = rules_of(document)
    is_config = config is not None and config.source.path == document.source.path
    strings = sorted(config.inline_places.values()) if config and is_config else []
    for comment in document.comments:
        excerpt = comment.excerpt
        if not _ATTEMPT.match(excerpt.text, *comment.span):
            continue
        match = _SUPPRESSION.match(excerpt.text, *comment.span)
        words = _CODE.finditer(excerpt.text, *match.span("codes")) if match else ()
        codes = [Fragment(excerpt, Span(*word.span())) for word in words]
        if match and match["file"]:
            scope = None
        else:
            scope = _scope_in_config(comment, strings) if is_config else _scope_among_rules(comment, rules)
        yield Suppression(comment, codes, scope)


def _scope_among_rules(comment: Fragment, rules: list[Fragment]) -> Span:
    """The rule that the comment is in or trails; or else the next rule, with all comments before it."""
    following = bisect_left(rules, comment.file_span, key=_FILE_SPAN)
    previous = rules[following - 1] if following else None
    if previous and previous.location.end_line >= comment.location.line:
        return Span(previous.file_span.start, max(previous.file_span.end, comment.file_span.end))
    last = rules[following].file_span.end if following < len(rules) else len(comment.excerpt.source.text)
    return Span(previous.file_span.end if previous else 0, last)


def _scope_in_config(comment: Fragment, strings: list[Location]) -> Span:
    """The string that the comment is in. Or else the line that it trails or precedes, with the strings on that line."""
    source, place = comment.excerpt.source, comment.location
    if (index := bisect_right(strings, place)) and place[3:] <= strings[index - 1][3:]:
        return source.span_of(strings[index - 1])
    line = place.line
    if not source.line(line)[: place.column].strip():
        skipped = _BLANKS_AND_COMMENTS.match(source.text, comment.file_span.end)
        line, _ = source.position(skipped.end() if skipped else 0)
    start, end = source.line_starts[place.line], source.offset(line + 1, 0)
    first = bisect_left(strings, line, key=attrgetter("end_line"))
    if touching := strings[first : bisect_right(strings, line, key=attrgetter("line"))]:
        return Span(min(start, source.span_of(touching[0]).start), max(end, source.span_of(touching[-1]).end))
    return Span(start, end)
