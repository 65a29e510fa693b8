"""Edits that bring a rule file, or the rules inline in a config, into the canonical style of layout.py."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from psl_lsp.diagnostics import Edit
from psl_lsp.source import LINE_BREAK, Source, Span, edited
from psl_lsp.syntax.document import Document, Excerpt, Fragment, Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.layout import break_lines, comment_text, space_before_comment, words_of
from psl_lsp.syntax.parser import parse_file
from psl_lsp.syntax.tree import Rule

_Change = tuple[Span, str]
_MOST_LINE_BREAKS = 2


class _Layout(NamedTuple):
    """The changes to a rule, by spans of its excerpt; and its tokens alone."""

    changes: list[_Change]
    spelling: str


def format_edits(document: Document) -> list[Edit]:
    """Small edits that do not overlap, in the order of the file. A broken rule and the space around it get none."""
    source = document.source
    if source.path.suffix.lower() != ".psl":
        broken = {fragment.excerpt for fragment in document.broken}
        sound = (statement for statement in document.statements if statement.excerpt not in broken)
        changes = [change for statement in sound for change in _inline_changes(statement)]
    else:
        changes = [(span, text) for span, text in _file_changes(document) if source.text[slice(*span)] != text]
        # Around a mistake, the parser goes by the layout. A new layout must not make it see other rules.
        if changes and document.broken:
            result = parse_file(Source(source.path, edited(source.text, changes)))
            changes = changes if _outline(result) == _outline(document) else []
    return [Edit(source.locate(span), text) for span, text in changes]


def _file_changes(document: Document) -> Iterator[_Change]:
    source, newline = document.source, document.source.newline
    broken, comments = set(document.broken), set(document.comments)
    previous, end, line_has_rule = None, 0, False
    for item in sorted([*document.statements, *broken, *comments], key=lambda item: item.file_span):
        span = item.file_span
        if span.start < end:
            continue
        gap = source.text[end : span.start]
        line_has_rule &= not LINE_BREAK.search(gap)
        if item not in broken and previous not in broken:
            yield Span(end, span.start), _gap_before(item, gap, line_has_rule) if previous else ""
        if isinstance(item, Statement):
            changes = _laid_out(item.rule, item.excerpt.text, newline).changes
            yield from ((item.excerpt.file_span(inner), text) for inner, text in changes)
        elif item in comments and previous not in broken:
            yield span, comment_text(item.text)
        line_has_rule = item not in comments or (line_has_rule and not LINE_BREAK.search(item.text))
        previous, end = item, span.end
    if previous and previous not in broken:
        yield Span(end, len(source.text)), _first_break(source.text[end:], newline)


def _gap_before(item: Fragment, gap: str, line_has_rule: bool) -> str:
    """Each rule gets a line of its own, and each comment stays on or off the line of what precedes it."""
    is_rule = isinstance(item, Statement)
    if breaks := LINE_BREAK.findall(gap):
        # The later lines of a block comment stay where they are, so its first does too.
        indent = LINE_BREAK.split(gap)[-1] if not is_rule and LINE_BREAK.search(item.text) else ""
        return "".join(breaks[:_MOST_LINE_BREAKS]) + indent
    if is_rule:
        return item.excerpt.source.newline if line_has_rule else " "
    return space_before_comment(item.text)


@while_in_use
def _laid_out(rule: Rule, text: str, newline: str) -> _Layout:
    words = words_of(rule, text)
    break_lines(words, text)
    wanted = [(words[0].span, words[0].text)]
    for before, word in pairwise(words):
        start = before.span.end
        space = _first_break(text[start : word.span.start], newline) + word.indent if word.starts_line else word.space
        wanted.append((Span(start, word.span.end), space + word.text))
    changes = [(span, new) for span, new in wanted if text[span.start : span.end] != new]
    return _Layout(changes, " ".join(word.text for word in words))


def _first_break(gap: str, newline: str) -> str:
    own = LINE_BREAK.search(gap)
    return own[0] if own else newline


def _inline_changes(statement: Statement) -> Iterator[_Change]:
    """Each word goes with the space after it, as an escape can depend on both: plain YAML has no `: `."""
    excerpt, words = statement.excerpt, words_of(statement.rule, statement.excerpt.text)
    spaces = [
        None if "COMMENT" in (word.kind, after.kind) else (Span(word.span.end, after.span.start), after.space)
        for word, after in pairwise(words)
    ]
    head, tail = Span(0, statement.span.start), Span(statement.span.end, len(excerpt.text))
    wanted = [] if excerpt[head].strip() else [(head, "")]
    for word, space in zip(words, [*spaces, None if excerpt[tail].strip() else (tail, "")], strict=True):
        span, text = word.span, word.text
        if word.kind in ("STRING", "COMMENT"):
            # These keep the escapes that their author chose.
            span, text = Span(span.end, span.end), ""
        # Line breaks belong to the layout of the config.
        if space and not _has_break(word.span.through(space[0]), excerpt):
            span, text = span.through(space[0]), text + space[1]
        wanted.append((span, text))
    for span, text in wanted:
        if excerpt[span] != text and not _has_break(span, excerpt):
            place, escaped = excerpt.file_span(span), excerpt.escape(text)
            if excerpt.source.text[place.start : place.end] != escaped:
                yield place, escaped


def _has_break(span: Span, excerpt: Excerpt) -> bool:
    """In the string, or in the file, where YAML may have folded it."""
    return bool(LINE_BREAK.search(excerpt[span]) or LINE_BREAK.search(excerpt.source.text, *excerpt.file_span(span)))


def _outline(document: Document) -> tuple[list[str], list[str]]:
    newline = document.source.newline
    rules = [_laid_out(rule.rule, rule.excerpt.text, newline).spelling for rule in document.statements]
    return rules, [fragment.text for fragment in document.broken]
