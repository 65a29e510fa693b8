"""Edits that bring a rule file, or the rules inline in a config, into the canonical style of layout.py."""

from collections.abc import Iterator
from itertools import pairwise

from psl_lsp.diagnostics import Edit
from psl_lsp.source import LINE_BREAK, Source, Span, edited
from psl_lsp.syntax.document import Document, Fragment, Statement
from psl_lsp.syntax.layout import Word, break_lines, comment_text, space_before_comment, words_of
from psl_lsp.syntax.parser import parse_file

_Change = tuple[Span, str]
_MOST_LINE_BREAKS = 2


def format_edits(document: Document) -> list[Edit]:
    """Small edits that do not overlap, in the order of the file. A broken rule and the space around it get none."""
    source = document.source
    if source.path.suffix.lower() != ".psl":
        changes = [change for statement in document.statements for change in _inline_changes(statement)]
    else:
        changes = [(span, text) for span, text in _file_changes(document) if source.text[slice(*span)] != text]
        # Around a mistake, the parser goes by the layout. A new layout must not make it see other rules.
        if changes and _outline(parse_file(Source(source.path, edited(source.text, changes)))) != _outline(document):
            return []
    return [Edit(source.locate(span), text) for span, text in changes]


def _file_changes(document: Document) -> Iterator[_Change]:
    source, broken = document.source, set(document.broken)
    comments = set(document.comments)
    previous, end, line_has_rule = None, 0, False
    for item in sorted([*document.statements, *broken, *comments], key=lambda item: item.file_span):
        span = item.file_span
        if span.start < end:
            continue
        gap = source.text[end : span.start]
        line_has_rule &= not LINE_BREAK.search(gap)
        if item not in broken and previous not in broken:
            yield Span(end, span.start), _gap_before(item, gap, line_has_rule).lstrip(None if previous is None else "")
        if isinstance(item, Statement):
            yield from _rule_changes(item)
        elif item in comments:
            yield span, comment_text(item.text)
        line_has_rule = item not in comments or (line_has_rule and not LINE_BREAK.search(item.text))
        previous, end = item, span.end
    if previous and previous not in broken:
        yield Span(end, len(source.text)), _first_break(source.text[end:], source)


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


def _rule_changes(statement: Statement) -> Iterator[_Change]:
    excerpt, words = statement.excerpt, words_of(statement)
    break_lines(words, excerpt.text)
    yield excerpt.file_span(words[0].span), words[0].text
    for before, word in pairwise(words):
        gap = Span(before.span.end, word.span.start)
        space = _first_break(excerpt[gap], excerpt.source) + word.indent if word.starts_line else word.space
        yield excerpt.file_span(gap.through(word.span)), space + word.text


def _first_break(gap: str, source: Source) -> str:
    own = LINE_BREAK.search(gap)
    return own[0] if own else source.newline


def _inline_changes(statement: Statement) -> Iterator[_Change]:
    """Line breaks and comments belong to the config's own layout, so the space around them stays as it is."""
    excerpt, words = statement.excerpt, words_of(statement)
    wanted = [_with_space_after(word, following) for word, following in pairwise(words)]
    wanted.append((words[-1].span, words[-1].text))
    if not excerpt.text[: statement.span.start].strip(" \t"):
        wanted.insert(0, (Span(0, statement.span.start), ""))
    if not excerpt.text[statement.span.end :].strip(" \t"):
        wanted.append((Span(statement.span.end, len(excerpt.text)), ""))
    source = excerpt.source.text
    for span, text in wanted:
        if excerpt[span] == text:
            continue
        start, end = place = excerpt.file_span(span)
        edge = excerpt.file_span(Span(max(span.start - (span.start == span.end), 0), span.end)).start
        if not LINE_BREAK.search(excerpt[span] + source[edge:end]) and source[start:end] != excerpt.escape(text):
            yield place, excerpt.escape(text)


def _with_space_after(word: Word, following: Word) -> _Change:
    """An escape can depend on both: plain YAML has no space after a colon. A constant keeps its own escapes."""
    if word.kind == "COMMENT":
        return Span(word.span.end, word.span.end), ""
    if following.kind == "COMMENT":
        return (Span(word.span.end, word.span.end), "") if word.kind == "STRING" else (word.span, word.text)
    if word.kind == "STRING":
        return Span(word.span.end, following.span.start), following.space
    return Span(word.span.start, following.span.start), word.text + following.space


def _outline(document: Document) -> tuple[list[list[str]], list[str]]:
    rules = [[word.text for word in words_of(statement)] for statement in document.statements]
    return rules, [fragment.text for fragment in document.broken]
