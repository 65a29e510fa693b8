"""What the linear form of a rule says before any data is known."""

import math
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from psl_lsp.model.forms import Guard, LinearForm, Term, structure
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.tree import Constant, Variable

# Rounding may leave this much of `0.1 + 0.2 - 0.3`.
TOLERANCE = 1e-9


class Fixed(NamedTuple):
    """A form in plain numbers, in which an atom that is written twice is one term."""

    terms: list[tuple[float, Term]]
    constant: float

    @property
    def lowest(self) -> float:
        """The least excess, for any number of summands."""
        return self.constant + sum(_reach(factor, term) for factor, term in self.terms if factor < 0)

    @property
    def highest(self) -> float:
        return self.constant + sum(_reach(factor, term) for factor, term in self.terms if factor > 0)

    @property
    def slack(self) -> float:
        return TOLERANCE * max([abs(self.constant), *(abs(factor) for factor, _ in self.terms)])


@lru_cache(maxsize=64)
def fixed_form(form: LinearForm) -> Fixed | None:
    """None if a coefficient depends on a `|Y|`, or is not finite."""
    merged: dict[Hashable, tuple[float, Term]] = {}
    for term in form.terms:
        factor = fixed_value(term.coefficient)
        if factor is None or not math.isfinite(factor):
            return None
        key = structure(term.atom)
        earlier, first = merged.get(key, (0.0, term))
        merged[key] = earlier + factor, first
    constant = fixed_value(form.constant)
    return None if constant is None or not math.isfinite(constant) else Fixed(list(merged.values()), constant)


def never_passes(guard: Guard) -> bool:
    comparison = guard.comparison
    match comparison.left, comparison.right:
        case Variable(left), Variable(right) if left == right:
            return (comparison.operator == "==") != guard.wanted
        case Constant(left), Constant(right):
            return {"==": left == right, "!=": left != right, "%": left < right}[comparison.operator] != guard.wanted
    return False


def _reach(factor: float, term: Term) -> float:
    return factor * math.inf if term.summed else factor
