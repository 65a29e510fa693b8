"""Pieces of new rule text, and edits that add or remove whole rules in a rule file or a config's list."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from psl_lsp.diagnostics import Edit
from psl_lsp.lint.check import Rewrite
from psl_lsp.model.forms import form_of
from psl_lsp.model.model import Model
from psl_lsp.source import Location, Span
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.lexer import tokenize
from psl_lsp.syntax.tree import LogicalRule, Node, Rule, SummationVariable, Variable

# A fix that looks at all of its rule is not worked out for each finding in a larger one.
MAX_REWRITTEN_NODES = 500

_SHOWN_LENGTH = 80
_OPPOSITES = {"==": "!=", "!=": "=="}
_LIST_DASH = re.compile(r"\s*-\s+")
_NEXT_ITEM = re.compile(r"[ \t]*,[ \t]*")


def written(node: Node | Span, text: str) -> str:
    start, end = node if isinstance(node, Span) else node.span
    return text[start:end]


def shown(node: Node | Span, text: str) -> str:
    """For a message: on one line, of a bearable length, and in backticks."""
    line = " ".join(written(node, text).split())
    return f"`{line}`" if len(line) <= _SHOWN_LENGTH else f"`{line[:_SHOWN_LENGTH]}…`"


def line_of(place: Location, seen_from: Location) -> str:
    return f"line {place.line + 1}" + f" of `{place.path.name}`" * (place.path != seen_from.path)


def has_comment(span: Span, text: str) -> bool:
    """A fix that writes this span anew would lose the comment."""
    return any(token.type == "COMMENT" for token in tokenize(written(span, text)))


def before(span: Span) -> Span:
    return Span(span.start, span.start)


def after(span: Span) -> Span:
    return Span(span.end, span.end)


def with_space_before(span: Span, text: str) -> Span:
    return Span(len(text[: span.start].rstrip(" \t")), span.end)


def formula_span(rule: Rule) -> Span:
    """The rule without its weight, ending and filters."""
    spans = sorted(root.span for root in rule.roots[:2])
    return spans[0].through(spans[-1])


def variables_in(rule: Rule) -> list[Variable | SummationVariable]:
    return [*rule.all(Variable), *rule.all(SummationVariable)]


def unused_name(stem: str, taken: Collection[str]) -> str:
    """`stem`, or that with a number, whichever no name in `taken` equals in any case of its letters."""
    known = {name.upper() for name in taken}
    return next(name for number in count(1) if (name := stem + str(number) * (number > 1)).upper() not in known)


def renaming(rule: Rule, old: str, new: str, *, safe: bool) -> Rewrite:
    edits = tuple((variable.span, new) for variable in variables_in(rule) if variable.name == old)
    return Rewrite(f"Rename `{old}` to `{new}`", edits, safe)


def as_arithmetic(rule: LogicalRule, text: str) -> Rewrite | None:
    """The inequality that has the same distance as the clause. All of its atoms bind."""
    form, span = form_of(rule), formula_span(rule)
    guards = []
    for guard in form.guards:
        comparison = guard.comparison
        operator = comparison.operator if guard.wanted else _OPPOSITES.get(comparison.operator)
        if operator is None:
            return None
        guards.append(f"({written(comparison.left, text)} {operator} {written(comparison.right, text)})")
    if not form.terms or has_comment(span, text):
        return None
    causes = [written(term.atom, text) for term in form.terms if term.binds]
    effects = [written(term.atom, text) for term in form.terms if not term.binds]
    left = " + ".join([*(causes or effects), *guards])
    if not causes:
        formula = f"{left} >= 1"
    elif not effects:
        formula = f"{left} <= {len(causes) - 1}"
    else:
        formula = f"{left}{f' - {len(causes) - 1}' * (len(causes) > 1)} <= {' + '.join(effects)}"
    # A dot right after a number would look like a decimal point.
    gap = " " * text.startswith(".", span.end)
    return Rewrite(f"Write it as arithmetic: `{formula}`", ((span, formula + gap),), safe=False)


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
