"""A rule with `|` in its body or `&` in its head, as several rules that have neither."""

from collections.abc import Sequence
from itertools import product

from psl_lsp.diagnostics import Fix
from psl_lsp.lint.rewriting import formula_span, has_comment, written
from psl_lsp.lint.whole_rules import adding_after
from psl_lsp.model.model import Model
from psl_lsp.source import Span, edited
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import Expression, Junction, LogicalRule, ungrouped

_MAX_ALTERNATIVES = 16


def split_fixes(statement: Statement, rule: LogicalRule, model: Model) -> list[Fix]:
    changes, others = _split(rule, statement.excerpt.text)
    if not others:
        return []
    edits = (*(statement.excerpt.edit(*change) for change in changes), adding_after(statement, others, model))
    return [Fix(f"Split it into {len(others) + 1} rules", edits, safe=False)]


@while_in_use
def _split(rule: LogicalRule, text: str) -> tuple[Sequence[tuple[Span, str]], list[str]]:
    """The changes that make it the first of the new rules, and the other ones."""
    if has_comment(formula_span(rule), text):
        return (), []
    choices = []
    for side, operator, joint in [(rule.head, "&", " | "), *([(rule.body, "|", " & ")] if rule.body else [])]:
        if (found := _alternatives(side, operator)) is None:
            return (), []
        choices.append([(side.span, joint.join(written(part, text) for part in parts)) for parts in found])
    first, *others = product(*choices)
    return first, [edited(text[: rule.span.end], changes)[rule.span.start :] for changes in others]


def _alternatives(formula: Expression, operator: str) -> list[list[Expression]] | None:
    """Lists of literals that the other operator joins, and that `operator` would join to give the formula.

    None if there are too many.
    """
    junction = ungrouped(formula)
    if not isinstance(junction, Junction):
        return [[formula]]
    found: list[list[Expression]] = [] if junction.operator == operator else [[]]
    for part in junction.parts:
        if (more := _alternatives(part, operator)) is None:
            return None
        found = found + more if junction.operator == operator else [a + b for a, b in product(found, more)]
        if len(found) > _MAX_ALTERNATIVES:
            return None
    return found
