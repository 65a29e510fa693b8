"""A rule as the mathematics that it stands for."""

from psl_lsp.model.forms import Guard, LinearForm
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.printing import argument_text, written_out
from psl_lsp.syntax.tree import (
    Cardinality,
    Expression,
    Extremum,
    Group,
    Number,
    Product,
    Sum,
)

_RELATIONS = {
    ("==", True): "is the same as",
    ("==", False): "differs from",
    ("!=", True): "differs from",
    ("!=", False): "is the same as",
    ("%", True): "sorts before",
    ("%", False): "does not sort before",
}


def clause(form: LinearForm) -> str:
    """Of a logical rule."""
    return " | ".join("!" * term.binds + written_out(term.atom) for term in form.terms)


def formula(form: LinearForm) -> str:
    """The cost of one grounding, or for a constraint what must hold."""
    excess = _excess(form)
    if form.hard:
        return f"{excess} {'=' if form.equality else '<='} 0"
    two_sided = f"({excess})" if form.rule.squared else f"abs({excess})"
    distance = two_sided if form.equality else f"max(0, {excess})"
    return f"{form.weight:.10g} * {distance}{'^2' * form.rule.squared}"


def guard_parts(guard: Guard) -> tuple[str, str, str]:
    """The condition for a grounding: two arguments, and between them their relation in words."""
    comparison = guard.comparison
    return (
        argument_text(comparison.left),
        _RELATIONS[comparison.operator, guard.wanted],
        argument_text(comparison.right),
    )


def _excess(form: LinearForm) -> str:
    summands = [
        _summand(term.coefficient, f"sum({written_out(term.atom)})" if term.summed else written_out(term.atom))
        for term in form.terms
    ]
    is_whole = fixed_value(form.constant) is not None or not isinstance(form.constant, Sum)
    constants = form.constant.parts if isinstance(form.constant, Sum) and not is_whole else [form.constant]
    summands += (_summand(constant, "") for constant in constants if fixed_value(constant) != 0)
    summands.sort(key=lambda summand: summand[0])
    text = "".join(f" {'-' if is_negative else '+'} {size}" for is_negative, size in summands)
    return text[3:] if text.startswith(" +") else f"-{text[3:]}" if text else "0"


def _summand(coefficient: Expression, atom: str) -> tuple[bool, str]:
    """Whether it is negative, and the rest."""
    value = fixed_value(coefficient)
    if value is not None:
        size = f"{abs(value):.10g}"
        return value < 0, size if not atom else atom if size == "1" else f"{size} * {atom}"
    # A coefficient with a `|Y|` is a product that starts with its sign.
    assert isinstance(coefficient, Product)
    factors = list(zip(coefficient.operators, coefficient.parts, strict=True))[1:]
    times = [_scalar(part) for operator, part in factors if operator != "/" and fixed_value(part) != 1]
    divisors = [_scalar(part) for operator, part in factors if operator == "/"]
    text = " / ".join([" * ".join(filter(None, [*times, atom])) or "1", *divisors])
    return fixed_value(coefficient.parts[0]) == -1, text


def _scalar(expression: Expression) -> str:
    match expression:
        case Number():
            return f"{expression.value:.10g}"
        case Cardinality():
            return f"|{expression.variable.name}|"
        case Group():
            return f"({_scalar(expression.inner)})"
        case Extremum():
            return f"{expression.function[1:].lower()}({', '.join(map(_scalar, expression.parts))})"
        case Sum() | Product():
            rest = zip(expression.operators[1:], expression.parts[1:], strict=True)
            return _scalar(expression.parts[0]) + "".join(f" {sign or '*'} {_scalar(part)}" for sign, part in rest)
    raise TypeError(f"{expression} is no coefficient")
