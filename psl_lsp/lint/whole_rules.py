"""Edits that add or remove whole rules, in a rule file or in a config's list."""

import re
from collections.abc import Sequence

from psl_lsp.diagnostics import Edit
from psl_lsp.lint.rewriting import written
from psl_lsp.model.model import Model
from psl_lsp.source import Span
from psl_lsp.syntax.document import Statement

_LIST_DASH = re.compile(r"\s*-\s+")
_NEXT_ITEM = re.compile(r"[ \t]*,[ \t]*")


def adding_after(statement: Statement, rules: Sequence[str], model: Model) -> Edit:
    """In a config, each new rule is a list item of its own, quoted as this one is."""
    excerpt, source = statement.excerpt, statement.excerpt.source
    item = _list_item(statement, model)
    if item is None:
        line = statement.location.end_line
        end = source.offset(line, len(source.text))
        rest = source.text[statement.file_span.end : end].strip()
        place = end if not rest or rest.startswith(("#", "//")) else statement.file_span.end
        return Edit(source.locate(Span(place, place)), "".join(source.newline + rule for rule in rules))
    content = excerpt.file_span(Span(len(excerpt.text) - len(excerpt.text.lstrip()), len(excerpt.text.rstrip())))
    opening, closing = source.text[item.start : content.start], source.text[content.end : item.end].rstrip()
    margin = _margin(statement, item)
    separator = source.newline + margin if _LIST_DASH.fullmatch(margin) else ", "
    if not margin.strip():
        separator = "," + source.newline + margin
    end = content.end + len(closing)
    items = (separator + opening + excerpt.escape(rule) + closing for rule in rules)
    return Edit(source.locate(Span(end, end)), "".join(items))


def removing(statement: Statement, model: Model) -> Edit | None:
    """Takes the line too, if nothing else is on it. None where more than the rule would go."""
    source = statement.excerpt.source
    span = statement.file_span
    if item := _list_item(statement, model):
        if statement.excerpt.text.strip() != statement.text:
            return None
        start, end = item.start, item.start + len(written(item, source.text).rstrip())
        if _LIST_DASH.fullmatch(margin := _margin(statement, item)):
            span = Span(start - len(margin), end)
        elif comma := _NEXT_ITEM.match(source.text, end):
            span = Span(start, comma.end())
        elif (previous := source.text[:start].rstrip()).endswith(('",', "',")):
            return Edit(source.locate(Span(len(previous) - 1, end)), "")
        else:
            span = Span(start, end)
    place = source.locate(span)
    if source.line(place.line)[: place.column].strip() or source.line(place.end_line)[place.end_column :].strip():
        return Edit(place, "")
    return Edit(source.locate(Span(span.start - place.column, source.offset(place.end_line + 1, 0))), "")


def _list_item(statement: Statement, model: Model) -> Span | None:
    """Where a config has the string that holds this rule, with its quotes."""
    source = statement.excerpt.source
    if model.config is None or source.path != model.config.source.path:
        return None
    return source.span_of(model.config.inline_places[statement.excerpt.start])


def _margin(statement: Statement, item: Span) -> str:
    source = statement.excerpt.source
    return source.text[item.start - source.position(item.start)[1] : item.start]
