"""A rule with `|` in its body or `&` in its head, as several rules that have neither."""

from itertools import product

from psl_lsp.diagnostics import Fix
from psl_lsp.lint.rewriting import adding_after, formula_span, has_comment, written
from psl_lsp.model.model import Model
from psl_lsp.source import Span, edited
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.lexer import span_of, tokenize
from psl_lsp.syntax.tree import Expression, Junction, LogicalRule, ungrouped, walk

MAX_ALTERNATIVES = 16


def operator_in(formula: Expression | None, operator: str, text: str) -> Span | None:
    """Where a formula first uses `&` or `|`."""
    for node in walk(formula) if formula else ():
        if isinstance(node, Junction) and node.operator == operator:
            start, end = node.parts[0].span.end, node.parts[1].span.start
            found = next(span_of(token) for token in tokenize(text[start:end]) if token.type != "COMMENT")
            return Span(start + found.start, start + found.end)
    return None


def is_clause(rule: LogicalRule, text: str) -> bool:
    return not operator_in(rule.body, "|", text) and not operator_in(rule.head, "&", text)


def alternatives(formula: Expression, operator: str) -> list[list[Expression]] | None:
    """Lists of literals that the other operator joins, and that `operator` would join to give the formula.

    None if there are too many.
    """
    junction = ungrouped(formula)
    if not isinstance(junction, Junction):
        return [[formula]]
    found: list[list[Expression]] = [] if junction.operator == operator else [[]]
    for part in junction.parts:
        if (more := alternatives(part, operator)) is None:
            return None
        found = found + more if junction.operator == operator else [a + b for a, b in product(found, more)]
        if len(found) > MAX_ALTERNATIVES:
            return None
    return found


def split_fixes(statement: Statement, rule: LogicalRule, model: Model) -> list[Fix]:
    text = statement.excerpt.text
    sides = [(rule.head, "&", " | "), *([(rule.body, "|", " & ")] if rule.body else [])]
    choices = []
    for side, operator, joint in sides:
        found = alternatives(side, operator)
        if found is None or has_comment(formula_span(rule), text):
            return []
        choices.append([(side.span, joint.join(written(part, text) for part in parts)) for parts in found])
    first, *others = product(*choices)
    rules = [edited(text[: rule.span.end], changes)[rule.span.start :] for changes in others]
    edits = (*(statement.excerpt.edit(*change) for change in first), adding_after(statement, rules, model))
    return [Fix(f"Split it into {len(rules) + 1} rules", edits, safe=False)]
