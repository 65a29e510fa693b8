"""An inequality that follows from some constraints, with the record of how."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from psl_lsp.engine import MAX_VIOLATION
from psl_lsp.lint.conflicts.inequalities import Inequality, greatest, least, merged
from psl_lsp.lint.conflicts.quantities import Quantity, cover
from psl_lsp.lint.conflicts.terms import Condition, Substitution, Term, Unknown, assume
from psl_lsp.syntax.tree import Rule


class Use(NamedTuple):
    """The inequality has the variables of the copy whose number is the position of this use."""

    inequality: Inequality
    factor: float


class Derivation(NamedTuple):
    """Where the guards hold, the uses make the constant plus the addends at most 0.

    `substitutions` are those that have been applied so far, in order.
    """

    addends: dict[Quantity, float]
    constant: float
    guards: list[Condition]
    uses: tuple[Use, ...]
    substitutions: tuple[Substitution, ...]

    @property
    def rules(self) -> list[Rule]:
        return list(dict.fromkeys(use.inequality.rule for use in self.uses))

    @property
    def shortfall(self) -> float:
        """By how much the inequality fails at best."""
        return self.constant + least(self.addends.items())

    @property
    def is_contradiction(self) -> bool:
        return self.shortfall > MAX_VIOLATION * sum([use.factor for use in self.uses])

    @property
    def is_vacuous(self) -> bool:
        return self.constant + greatest(self.addends.items()) <= 0

    def key(self) -> Hashable:
        """Equal for most derivations that say the same, up to scale and the names of variables."""
        addends = sorted(self.addends.items(), key=lambda addend: (addend[0].predicate, addend[1]))
        unknowns = (term for quantity, _ in addends for term in quantity.arguments if isinstance(term, Unknown))
        names: Substitution = {term: Unknown("", number) for number, term in enumerate(dict.fromkeys(unknowns))}
        scale = abs(addends[0][1]) if addends else 1.0
        parts: list[Hashable] = [round(self.constant / scale, 9), *(guard.under(names) for guard in self.guards)]
        for quantity, coefficient in addends:
            renamed = quantity.under(names)
            parts.append((renamed[:-1], frozenset(renamed.without), round(coefficient / scale, 9)))
        return frozenset(parts)

    def resolved(self, term: Term) -> Term:
        for substitution in self.substitutions:
            term = substitution.get(term, term)
        return term

    def goals(self) -> Iterator[tuple["Derivation", Quantity]]:
        """Each quantity that might be cancelled next. Those before it are given up, and take their kindest value."""
        rest = self
        for quantity, coefficient in self.addends.items():
            yield rest, quantity
            addends = {other: size for other, size in rest.addends.items() if other is not quantity}
            rest = rest._replace(addends=addends, constant=rest.constant + least([(quantity, coefficient)]))
            if rest.constant == float("-inf") or rest.is_vacuous:
                return

    def adding(self, goal: Quantity, inequality: Inequality, position: int) -> "Derivation | None":
        """Adds the multiple of an inequality that makes one of its addends cancel the goal."""
        inequality = inequality.copy(len(self.uses))
        partner, coefficient = inequality.addends[position]
        amount = self.addends[goal]
        return self._cancelled(goal, partner, amount, Use(inequality, -amount / coefficient))

    def cancelling(self, goal: Quantity, partner: Quantity) -> "Derivation | None":
        """Lets two of its own addends, of opposite signs, cancel as far as they can."""
        ours, theirs = self.addends[goal], self.addends[partner]
        return self._cancelled(goal, partner, ours if abs(ours) < abs(theirs) else -theirs, None)

    def _cancelled(self, goal: Quantity, partner: Quantity, amount: float, use: Use | None) -> "Derivation | None":
        large, small = (goal, partner) if amount > 0 else (partner, goal)
        found = cover(large, small, [*self.guards, *use.inequality.guards] if use else self.guards)
        if found is None:
            return None
        addends, constant, uses = list(self.addends.items()), self.constant, self.uses
        if use:
            addends += [(quantity, use.factor * coefficient) for quantity, coefficient in use.inequality.addends]
            constant, uses = constant + use.factor * use.inequality.constant, (*uses, use)
        addends += [(goal, -amount), (partner, amount)]
        if found.remainder:
            addends.append((found.remainder, abs(amount)))
        totals = merged(addends)
        if found.substitution:
            totals = merged([(quantity.under(found.substitution), size) for quantity, size in totals.items()])
        return Derivation(totals, constant, found.guards, uses, (*self.substitutions, found.substitution))


def start_from(inequality: Inequality) -> Derivation | None:
    assumed = assume(inequality.guards, {})
    if assumed is None:
        return None
    substitution, guards = assumed
    addends = merged((quantity.under(substitution), coefficient) for quantity, coefficient in inequality.addends)
    return Derivation(addends, inequality.constant, guards, (Use(inequality, 1.0),), (substitution,))
