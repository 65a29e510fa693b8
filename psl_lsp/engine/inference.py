"""A solved model, and the figures that describe it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from psl_lsp.arrays import Flags, Floats
from psl_lsp.engine.grounding import GroundedRule, Grounding
from psl_lsp.engine.problem import Problem, Solution
from psl_lsp.engine.ranges import Ranges
from psl_lsp.model.facts import Facts
from psl_lsp.model.model import Model

# A ground rule is active if its excess is within this of zero, or above it.
ACTIVITY_MARGIN = 1e-3


class RuleStatistics(NamedTuple):
    """Counts of rows of the problem, and the sums of their distances and costs."""

    groundings: int
    active: int
    violated: int
    distance: float
    cost: float


@dataclass(frozen=True, eq=False)
class Inference:
    model: Model
    grounding: Grounding
    solution: Solution

    @property
    def facts(self) -> Facts:
        return self.grounding.facts

    @property
    def problem(self) -> Problem:
        return self.grounding.problem

    @cached_property
    def values(self) -> Floats:
        """The value of each atom of the facts, observed or inferred."""
        values = self.facts.values.copy()
        values[self.facts.target_atoms] = self.solution.beliefs
        return values

    @cached_property
    def excesses(self) -> Floats:
        return self.problem.excesses(self.solution.beliefs)

    @cached_property
    def distances(self) -> Floats:
        return self.problem.distances(self.excesses)

    @cached_property
    def costs(self) -> Floats:
        return self.problem.costs(self.distances)

    @cached_property
    def active(self) -> Flags:
        return self.problem.equality | (self.excesses >= -ACTIVITY_MARGIN)

    @cached_property
    def violated(self) -> Flags:
        """Rows that are active and not merely binding."""
        return self.distances > ACTIVITY_MARGIN

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges(self.problem, self.solution, exact=self.model.options.exact)

    def statistics(self, rule: GroundedRule) -> RuleStatistics:
        return RuleStatistics(
            rule.row_count,
            int(self.active[rule.rows].sum()),
            int(self.violated[rule.rows].sum()),
            float(self.distances[rule.rows].sum()),
            float(self.costs[rule.rows].sum()),
        )
