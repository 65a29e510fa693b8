"""The arguments of atoms, their unification, and the comparisons between them."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from psl_lsp.model.config import canonical


class Unknown(NamedTuple):
    """A variable. Each use of a rule in a derivation has its own `copy` of it."""

    name: str
    copy: int = 0


class Summed(NamedTuple):
    """The argument at this position of a sum, which takes every value. It unifies only with itself."""

    position: int


Term = Unknown | Summed | str
Terms = tuple[Term, ...]
Substitution = dict[Term, Term]

COMPARISONS = ("==", "!=", "<", "<=")


class Condition(NamedTuple):
    """`shape` is one of the `COMPARISONS`, or else any formula of a filter with its arguments taken out."""

    shape: Hashable
    arguments: Terms

    def under(self, substitution: Substitution) -> "Condition":
        return Condition(self.shape, substituted(self.arguments, substitution))


def substituted(terms: Terms, substitution: Substitution) -> Terms:
    return tuple(map(substitution.get, terms, terms))


def unify(pairs: Iterable[tuple[Term, Term]], substitution: Substitution) -> Substitution | None:
    """The most general extension that makes each pair equal. Of two variables, the older copy stays."""
    for pair in pairs:
        kept, replaced = substituted(pair, substitution)
        if kept == replaced:
            continue
        if isinstance(kept, Unknown) and not (isinstance(replaced, Unknown) and kept.copy <= replaced.copy):
            kept, replaced = replaced, kept
        if not isinstance(replaced, Unknown) or isinstance(kept, Summed):
            return None
        substitution = {old: kept if new == replaced else new for old, new in substitution.items()}
        substitution[replaced] = kept
    return substitution


def assume(guards: Sequence[Condition], substitution: Substitution) -> tuple[Substitution, list[Condition]] | None:
    """Unifies what must be equal, and gives the guards that are still open. None unless they can surely all hold."""
    if not guards:
        return substitution, []
    unified = unify(((left, right) for shape, (left, right) in guards if shape == "=="), substitution)
    if unified is None:
        return None
    remaining = []
    for guard in dict.fromkeys(guard.under(unified) for guard in guards):
        left, right = guard.arguments
        if left == right:
            if guard.shape in ("!=", "<"):
                return None
        elif not (isinstance(left, str) and isinstance(right, str)):
            remaining.append(guard)
        elif not (_are_distinct(left, right) if guard.shape == "!=" else _sorts_before(left, right)):
            return None
    return (unified, remaining) if _can_be_ordered(remaining) else None


def must_differ(left: Term, right: Term, guards: Sequence[Condition]) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return _are_distinct(left, right)
    return any(shape in ("!=", "<") and sides in ((left, right), (right, left)) for shape, sides in guards)


def _can_be_ordered(guards: list[Condition]) -> bool:
    """All constants count as one, since there may be nothing between two of them."""
    order: TopologicalSorter[Term] = TopologicalSorter()
    for shape, sides in guards:
        if shape != "!=":
            order.add(*("" if isinstance(side, str) else side for side in sides))
    try:
        order.prepare()
    except CycleError:
        return False
    return True


def _are_distinct(left: str, right: str) -> bool:
    """In a column of any type, where `1` and `01` may be one constant."""
    return left != right and (_number(left) is None or _number(left) != _number(right))


def _sorts_before(left: str, right: str) -> bool:
    """In a column of any type, where `9` and `10` may come in either order."""
    first, second = _number(left), _number(right)
    return left < right and (first is None or second is None or first < second)


@lru_cache(maxsize=2**12)
def _number(constant: str) -> float | None:
    text = canonical(constant, "Double")
    return None if text is None else float(text)
