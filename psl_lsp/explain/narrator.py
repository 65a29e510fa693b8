"""From rows and atom numbers to views. The other modules choose what to show, and this one makes it."""

from bisect import bisect_right
from functools import cached_property

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.inference import Inference
from psl_lsp.explain.cases import Case, case_of
from psl_lsp.explain.certainty import Certainty
from psl_lsp.explain.particulars import Wording
from psl_lsp.explain.pressures import Incidence, Pressures
from psl_lsp.explain.raw import ground_rule_view
from psl_lsp.explain.rules import Rulebook
from psl_lsp.explain.views import GroundRuleView, Reason
from psl_lsp.explain.vocabulary import Vocabulary


class Narrator:
    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self.incidence = Incidence(inference)
        self.certainty = Certainty(inference)
        self.vocabulary = Vocabulary(inference, self.certainty)
        self.rulebook = Rulebook(inference, self.vocabulary)

    def rule_numbers(self, rows: Ints) -> list[int]:
        """The rules that made any of some ascending rows."""
        return np.flatnonzero(np.diff(np.searchsorted(rows, self._rule_starts))).tolist()

    def case(self, row: int) -> Case:
        rule = self.rulebook.view(bisect_right(self._rule_starts, row) - 1)
        return case_of(self.inference, self.vocabulary, rule, row)

    def ground_rule(self, row: int) -> GroundRuleView:
        return ground_rule_view(self.case(row))

    def reasons(self, atom: int, pressures: Pressures, positions: Ints) -> tuple[Reason, ...]:
        reasons = []
        for position in positions.tolist():
            case, force = self.case(int(pressures.rows[position])), float(pressures.forces[position])
            docs, coefficient = self.rulebook.docs(case.ground.statement), float(pressures.coefficients[position])
            wording = Wording(self.vocabulary, case, docs, atom, coefficient, pressures.direction, force)
            ground = ground_rule_view(case)
            reasons.append(Reason(ground, pressures.direction, force, wording.opening(), wording.particulars()))
        return tuple(reasons)

    @cached_property
    def _rule_starts(self) -> list[int]:
        return [*(rule.rows.start for rule in self.inference.grounding.rules), self.inference.problem.row_count]
