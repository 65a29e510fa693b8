"""What inequalities are about: atoms, sums and means; and when one of them is surely as large as another."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from psl_lsp.lint.conflicts.terms import (
    COMPARISONS,
    Condition,
    Substitution,
    Summed,
    Terms,
    assume,
    must_differ,
    substituted,
    unify,
)

Kind = Literal["atom", "sum", "mean"]


class Quantity(NamedTuple):
    """A sum or mean has at least one summand, and those pass its `filters`. A sum lacks the summands in `without`."""

    predicate: str
    kind: Kind
    arguments: Terms
    filters: tuple[Condition, ...] = ()
    without: tuple[Terms, ...] = ()

    @property
    def maximum(self) -> float:
        return math.inf if self.kind == "sum" else 1.0

    def under(self, substitution: Substitution) -> "Quantity":
        return Quantity(
            self.predicate,
            self.kind,
            substituted(self.arguments, substitution),
            self.filters and tuple(condition.under(substitution) for condition in self.filters),
            self.without and tuple(substituted(part, substitution) for part in self.without),
        )


class Cover(NamedTuple):
    """Under the substitution and the guards, the larger quantity is at least the smaller plus the `remainder`."""

    substitution: Substitution
    guards: list[Condition]
    remainder: Quantity | None


def cover(large: Quantity, small: Quantity, guards: Sequence[Condition]) -> Cover | None:
    """How `large` can be made equal to `small`, or to include it, whatever other summands there are."""
    if large.predicate != small.predicate or (large.kind != "sum" and large.kind != small.kind):
        return None
    pairs = list(zip(large.arguments, small.arguments, strict=True))
    picked: Substitution = {ours: theirs for ours, theirs in pairs if isinstance(ours, Summed) and ours != theirs}
    if large.kind == "mean" and picked:
        return None
    substitution = unify((pair for pair in pairs if pair[0] not in picked), {})
    needed = list(guards)
    for condition in (condition.under(picked) for condition in large.filters):
        if condition.shape in COMPARISONS and not any(isinstance(side, Summed) for side in condition.arguments):
            needed.append(condition)
        elif substitution is not None:
            substitution = _among(condition, small.filters, substitution)
    if substitution is not None:
        substitution, needed = assume(needed, substitution) or (None, [])
    if substitution is None:
        return None
    if large.kind == "mean" and set(large.under(substitution).filters) != set(small.under(substitution).filters):
        return None
    taken = substituted(small.arguments, substitution)
    if not all(_are_disjoint(taken, substituted(part, substitution), needed) for part in large.without):
        return None
    return Cover(substitution, needed, large._replace(without=(*large.without, taken)) if picked else None)


def _among(condition: Condition, others: Sequence[Condition], substitution: Substitution) -> Substitution | None:
    alike = (other for other in others if other.shape == condition.shape)
    unifiers = (unify(zip(condition.arguments, other.arguments, strict=True), substitution) for other in alike)
    return next((unifier for unifier in unifiers if unifier is not None), None)


def _are_disjoint(first: Terms, second: Terms, guards: Sequence[Condition]) -> bool:
    """Two summands that might be one atom must not count twice."""
    return any(must_differ(left, right, guards) for left, right in zip(first, second, strict=True))
