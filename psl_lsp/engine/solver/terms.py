"""The form in which the solver works on a problem."""

from dataclasses import dataclass

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine.solver.matrix import Matrix


@dataclass(frozen=True)
class Terms:
    """Two-sided costs of beliefs in the unit box.

    A term's excess is `a·y + constant`, where `a` is not empty and its largest coefficient has size 1. A positive
    excess costs `above` times its size, or its square if `squared`; a negative one likewise with `below`.
    An infinite weight forbids that side.
    """

    matrix: Matrix
    constants: Floats
    above: Floats
    below: Floats
    squared: Flags

    def __len__(self) -> int:
        return len(self.constants)

    def excesses(self, beliefs: Floats) -> Floats:
        return self.matrix.times(beliefs) + self.constants

    def weights_at(self, signs: Floats) -> Floats:
        """The weight of the side that each sign points to."""
        return np.where(signs > 0, self.above, self.below)

    def violations(self, excesses: Floats) -> Floats:
        """The excesses that lie on a forbidden side, and 0 for the rest."""
        return np.where(np.isinf(self.weights_at(excesses)), excesses, 0.0)

    def soft_weights_at(self, signs: Floats) -> Floats:
        weights = self.weights_at(signs)
        return np.where(np.isinf(weights), 0.0, weights)

    def slopes(self, excesses: Floats) -> Floats:
        """The derivative of each cost, taken as 0 at a kink and on a forbidden side."""
        return self.soft_weights_at(excesses) * np.where(self.squared, 2 * excesses, np.sign(excesses))

    def costs(self, excesses: Floats) -> Floats:
        return self.soft_weights_at(excesses) * np.where(self.squared, excesses**2, np.abs(excesses))

    def conjugates(self, duals: Floats) -> Floats:
        """What each dual, which must be within its limits, takes off the lower bound."""
        return np.divide(
            duals**2, 4 * self.weights_at(duals), out=np.zeros(len(self)), where=self.squared & (duals != 0)
        )

    def dual_limits(self) -> tuple[Floats, Floats]:
        return (
            np.where(self.squared & (self.below > 0), -np.inf, -self.below),
            np.where(self.squared & (self.above > 0), np.inf, self.above),
        )

    def typical_weight(self) -> float:
        """The power of two next to the geometric mean of a sample of the weights."""
        weights = np.concatenate([side[:: len(side) // 10_000 + 1] for side in (self.above, self.below)])
        weights = weights[(weights > 0) & np.isfinite(weights)]
        return float(np.exp2(np.log2(weights).mean().round())) if len(weights) else 1.0

    def select(self, terms: Ints) -> "Terms":
        return Terms(
            self.matrix.select(terms), self.constants[terms], self.above[terms], self.below[terms], self.squared[terms]
        )


@dataclass(frozen=True)
class Point:
    """A belief for each atom and a dual for each term."""

    beliefs: Floats
    duals: Floats
