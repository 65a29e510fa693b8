"""Edits that add and remove suppressions."""

from psl_lsp.diagnostics import Diagnostic, Edit
from psl_lsp.lint.suppressions import Suppression, Suppressions, rules_of, stand_ins
from psl_lsp.model.config import Config
from psl_lsp.model.model import Model
from psl_lsp.source import Location, Source, Span
from psl_lsp.syntax.document import Fragment


def suppression_edit(diagnostic: Diagnostic, model: Model) -> Edit | None:
    """The comment that silences a finding, or one more code for one that is there. None if there is no place."""
    for suppression in Suppressions(model).covering(diagnostic.location):
        if suppression.scope and suppression.codes:
            return _after(suppression.codes[-1], f", {diagnostic.code}")
    words = f"psl-lsp: ignore[{diagnostic.code}]"
    place = stand_ins(diagnostic.location, model.config)[0]
    rules = [rule for document in model.documents if document.source.path == place.path for rule in rules_of(document)]
    rule = next((rule for rule in rules if place[1:3] < rule.location[3:]), None)
    if model.config and place.path == model.config.source.path:
        return _in_config(words, place, rule, model.config)
    if rule is None:
        return None
    source, start = rule.excerpt.source, rule.location
    if source.line(start.line)[: start.column].strip():
        return _after(rule, f" /* {words} */")
    return _line_above(source, start.line, f"// {words}")


def removal_of(code: Fragment, suppression: Suppression) -> Edit:
    """The last code takes its comment along, and that takes its line if nothing else is on it."""
    excerpt, codes = code.excerpt, suppression.codes
    if code is not codes[-1]:
        return excerpt.edit(Span(code.span.start, codes[codes.index(code) + 1].span.start), "")
    if len(codes) > 1:
        return excerpt.edit(Span(codes[-2].span.end, code.span.end), "")
    source, (start, end), place = excerpt.source, suppression.comment.file_span, suppression.comment.location
    before, after = source.line(place.line)[: place.column], source.line(place.end_line)[place.end_column :]
    if not before.strip() and not after.strip():
        start, end = start - len(before), source.offset(place.end_line + 1, 0)
    elif before.strip() and not after[:1].isalnum():
        start -= len(before) - len(before.rstrip())
    return Edit(source.locate(Span(start, end)), "")


def _in_config(words: str, place: Location, rule: Fragment | None, config: Config) -> Edit | None:
    source, line = config.source, place.line
    is_json = source.path.suffix.lower() == ".json"
    if rule and (string := config.inline_places[rule.excerpt.start])[1:3] <= place[1:3]:
        if is_json:
            # Inside the string, the file stays plain JSON for other programs.
            return _after(rule, f" /* {words} */")
        line = string.line
    spanning = [*config.inline_places.values(), *(comment.location for comment in config.comments)]
    if any(other.line < line <= other.end_line and (line, 0) < other[3:] for other in spanning):
        return None
    return _line_above(source, line, f"{'//' if is_json else '#'} {words}")


def _after(fragment: Fragment, text: str) -> Edit:
    return fragment.excerpt.edit(Span(fragment.span.end, fragment.span.end), text)


def _line_above(source: Source, line: int, comment: str) -> Edit:
    below = source.line(line)
    indent = below[: len(below) - len(below.lstrip())]
    return Edit(Location(source.path, line, 0, line, 0), indent + comment + source.newline)
