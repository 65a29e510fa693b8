"""The value of a coefficient, with the ordinary precedence of operators."""

import operator
from collections.abc import Mapping
from typing import Any

from psl_lsp.syntax.tree import Cardinality, Expression, Extremum, Group, Number, Product, Sum

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "": operator.mul, "/": operator.truediv}


def evaluate(coefficient: Expression, counts: Mapping[str, Any]) -> Any:
    """`counts` has the value of each `|Y|`: numbers, or arrays to get an array."""
    match coefficient:
        case Number():
            return coefficient.value
        case Cardinality():
            return counts[coefficient.variable.name]
        case Group():
            return evaluate(coefficient.inner, counts)
        case Extremum():
            left, right = (evaluate(part, counts) for part in coefficient.parts)
            if coefficient.function == "@Min":
                return left * (left <= right) + right * (left > right)
            return left * (left >= right) + right * (left < right)
        case Sum() | Product():
            value = 0.0 if isinstance(coefficient, Sum) else 1.0
            for sign, part in zip(coefficient.operators, coefficient.parts, strict=True):
                value = _OPERATIONS[sign](value, evaluate(part, counts))
            return value
    raise TypeError(f"{coefficient} is no coefficient")


def fixed_value(coefficient: Expression) -> float | None:
    """Its value, unless that depends on a `|Y|`."""
    try:
        return float(evaluate(coefficient, {}))
    except KeyError:
        return None
