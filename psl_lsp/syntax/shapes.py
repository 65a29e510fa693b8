"""Which of the trees that the grammar admits are rules: logic stays logic, and arithmetic stays linear."""

import math

from psl_lsp.source import Span
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.mistakes import MistakeError
from psl_lsp.syntax.tree import (
    ArithmeticRule,
    Atom,
    Comparison,
    Expression,
    Extremum,
    Group,
    Junction,
    Node,
    Not,
    Product,
    Rule,
    Sum,
    children,
    is_scalar,
    ungrouped,
    walk,
)

MAX_NESTING = 50


def check_shape(rule: Rule) -> None:
    """Raises `MistakeError` at the first part that is out of place."""
    if not isinstance(rule, ArithmeticRule):
        for formula in (rule.body, rule.head):
            if formula:
                _check_formula(formula)
        return
    _check_sum(rule.left)
    _check_sum(rule.right)
    for condition in rule.filters:
        _check_formula(condition.condition)
    if not any(isinstance(node, Atom) for side in (rule.left, rule.right) for node in walk(side)):
        raise MistakeError(rule.left.span.through(rule.right.span), "Expected at least one atom in this rule.")


def check_nesting(rule: Rule) -> None:
    """Raises `MistakeError` if the rule is too deep for `check_shape`, and all that follows, to recurse."""
    pending: list[tuple[Node, int]] = [(root, 0) for root in rule.roots]
    while pending:
        node, depth = pending.pop()
        depth += isinstance(node, Group | Not | Extremum)
        if depth > MAX_NESTING:
            raise MistakeError(node.span, f"Expected at most {MAX_NESTING} levels of parentheses and negations.")
        if not isinstance(node, Atom):
            pending.extend((child, depth) for child in children(node))


def _check_formula(formula: Expression) -> None:
    match formula:
        case Atom() | Comparison():
            pass
        case Not() if isinstance(ungrouped(formula.operand), Junction):
            message = "Expected a single atom after the negation. Negate each: `!(A & B)` is `!A | !B`."
            raise MistakeError(formula.span, message)
        case Not(operand=inner) | Group(inner=inner):
            _check_formula(inner)
        case Junction():
            for part in formula.parts:
                _check_formula(part)
        case Product(operators=[_, "", *_], parts=[first, second, *_]):
            if is_scalar(first):
                raise MistakeError(first.span, "Expected `:` after the weight, at the start of the rule.")
            raise MistakeError(second.span, "Expected `&`, `|` or `->` before this.")
        case _:
            message = "Expected an atom or a comparison. Arithmetic needs a rule with `<=`, `>=` or `=`, and no arrow."
            raise MistakeError(formula.span, message)


def _check_sum(expression: Expression) -> None:
    match expression:
        case Not():
            raise MistakeError(expression.span, "Expected no negation in an arithmetic rule. Write `1 - A(X)`.")
        case Junction():
            gap = Span(expression.parts[0].span.end, expression.parts[1].span.start)
            message = f"Expected `+` or `-`, but found `{expression.operator}`, which an arithmetic rule cannot hold."
            raise MistakeError(gap, message)
        case Group() | Sum() | Product() | Extremum():
            parts = (expression.inner,) if isinstance(expression, Group) else expression.parts
            for part in parts:
                _check_sum(part)
    if isinstance(expression, Extremum) and not is_scalar(expression):
        raise MistakeError(expression.span, f"Expected coefficients in `{expression.function}`, which takes no atom.")
    if isinstance(expression, Product):
        _check_product(expression)
    if isinstance(expression, Sum | Product) and is_scalar(expression):
        _check_finite(expression)


def _check_product(product: Product) -> None:
    atom_seen = False
    for index, (operator, part) in enumerate(zip(product.operators, product.parts, strict=True)):
        if operator == "" and (atom_seen or is_scalar(part)):
            raise MistakeError(part.span, "Expected an operator before this.")
        if is_scalar(part):
            if operator == "/" and fixed_value(part) == 0:
                raise MistakeError(part.span, "Expected a divisor other than zero.")
            if operator == "*" and atom_seen and product.operators[index - 1] != "/":
                raise MistakeError(part.span, "Expected the coefficient before its atom, as in `2 * A(X)`.")
        elif atom_seen or operator == "/":
            raise MistakeError(part.span, "Expected a coefficient. Rules are linear: no atom scales another.")
        elif not isinstance(ungrouped(part), Atom | Comparison):
            raise MistakeError(part.span, "Expected a single atom. Give each atom in the parentheses its coefficient.")
        else:
            atom_seen = True


def _check_finite(coefficient: Expression) -> None:
    if not math.isfinite(fixed_value(coefficient) or 0):
        raise MistakeError(coefficient.span, "Expected a value below 1e308.")
