"""Comparisons and joins. LINQS is strict about types, and makes a text of every constant that it compares."""

from collections.abc import Iterator

from psl_lsp.lint.check import Finding, Rewrite
from psl_lsp.lint.columns import Column, columns_in
from psl_lsp.lint.rewriting import MAX_REWRITTEN_NODES, has_comment, shown, variables_in, written
from psl_lsp.model.forms import Guard, form_of
from psl_lsp.model.model import Model
from psl_lsp.source import Span
from psl_lsp.syntax.tree import (
    Comparison,
    Constant,
    Group,
    Junction,
    LogicalRule,
    Not,
    Rule,
    Variable,
    literals,
    ungrouped,
)

_IDS = ("UniqueStringID", "UniqueIntID")


def apostrophes(rule: Rule, text: str) -> Iterator[Finding]:
    for guard in form_of(rule).guards:
        for side in (guard.comparison.left, guard.comparison.right):
            if isinstance(side, Constant) and "'" in side.value:
                message = "LINQS crashes on an apostrophe in a constant that is compared. In an atom it does no harm."
                yield Finding(side.span, message, tuple(_substitution(rule, guard, text)))


def type_clashes(rule: Rule, text: str, model: Model) -> Iterator[Finding]:
    columns: dict[str, Column] = {}
    for argument, column in columns_in(rule, model):
        if (
            not isinstance(argument, Constant)
            and (first := columns.setdefault(argument.name, column)).type != column.type
        ):
            message = (
                f"`{argument.name}` is a `{first.type}` in {first}, but a `{column.type}` in {column}. "
                "LINQS does not convert between types. Give both the same one."
            )
            yield Finding(argument.span, message)
    guards = {guard.comparison: guard for guard in form_of(rule).guards}
    for comparison in rule.all(Comparison):
        sides = (comparison.left, comparison.right)
        typed = {
            side.name: columns[side.name].type for side in sides if isinstance(side, Variable) and side.name in columns
        }
        guard = guards.get(comparison)
        if guard and (others := [name for name, kind in typed.items() if kind not in _IDS]):
            message = f"LINQS compares only ids, and crashes here: `{others[0]}` has the type `{typed[others[0]]}`."
            yield Finding(comparison.span, message, tuple(_substitution(rule, guard, text)))
        elif len(set(typed.values())) > 1:
            kinds = " with ".join(f"a `{kind}`" for kind in typed.values())
            yield Finding(comparison.span, f"LINQS cannot compare {kinds}. Give both columns the same type.")
        elif set(typed.values()) - {"UniqueStringID", "String"} and any(isinstance(side, Constant) for side in sides):
            yield from _number_and_text(rule, comparison, guard, text)


def _number_and_text(rule: Rule, comparison: Comparison, guard: Guard | None, text: str) -> Iterator[Finding]:
    """The database compares them as numbers, but LINQS then compares them again. Two forms survive that."""
    ordered = comparison.operator == "%" and isinstance(comparison.left, Variable)
    passes_the_database = guard and guard.wanted and (comparison.operator == "!=" or ordered)
    if passes_the_database and isinstance(rule, LogicalRule):
        return
    rewrites = list(_substitution(rule, guard, text)) if guard else []
    if isinstance(rule, LogicalRule) and guard and comparison.operator == "==" and not guard.wanted:
        unequal = f"{written(comparison.left, text)} != {written(comparison.right, text)}"
        negated = not rule.body or not rule.body.span.touches(comparison.span.start)
        replacement = f"{'!' * negated}({unequal})"
        literal = _literal_around(comparison, rule)
        rewrites.append(Rewrite(f"Write `{replacement}`", ((literal, replacement),), safe=True))
    outcome = "crashes" if passes_the_database else "never finds them equal or in order"
    message = f"LINQS compares a number with a text in {shown(comparison, text)}, and {outcome}. Here both are numbers."
    yield Finding(comparison.span, message, tuple(rewrites))


def _substitution(rule: Rule, guard: Guard, text: str) -> Iterator[Rewrite]:
    """Where a body demands that a variable is a constant, the constant can take its place."""
    comparison = guard.comparison
    sides = {type(side): side for side in (comparison.left, comparison.right)}
    variable, constant = sides.get(Variable), sides.get(Constant)
    body = ungrouped(rule.body) if isinstance(rule, LogicalRule) and rule.body else None
    if not isinstance(variable, Variable) or not constant or not isinstance(body, Junction):
        return
    if not guard.equates or len(rule.nodes) > MAX_REWRITTEN_NODES or has_comment(body.span, text):
        return
    spans = [part.span for part in body.parts]
    uses = [use.span for use in variables_in(rule) if use.name == variable.name and use is not variable]
    if (literal := _literal_around(comparison, rule)) not in spans or len(uses) + 1 == len(variables_in(rule)):
        return
    place = spans.index(literal)
    removed = Span(spans[place - 1].end, literal.end) if place else Span(literal.start, spans[1].start)
    edits = ((removed, ""), *((use, written(constant, text)) for use in uses))
    # Two atoms may become the same literal, which then counts once.
    keys = [term.atom.key for term in form_of(rule).terms]
    yield Rewrite(f"Write {shown(constant, text)} for `{variable.name}`", edits, safe=len(set(keys)) == len(keys))


def _literal_around(comparison: Comparison, rule: Rule) -> Span:
    """With its negations and parentheses."""
    wrappers = (node for node in rule.nodes if isinstance(node, Not | Group))
    return next((node for node in wrappers if [found for found, _ in literals(node)] == [comparison]), comparison).span
