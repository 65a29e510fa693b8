"""One ground rule with its atoms and their values: what both the raw form and the wording start from."""

from dataclasses import dataclass

from psl_lsp.arrays import Ints
from psl_lsp.engine.grounding import GroundRule
from psl_lsp.engine.inference import Inference
from psl_lsp.explain.ranking import greatest
from psl_lsp.explain.views import AtomView, RuleView, State
from psl_lsp.explain.vocabulary import Vocabulary
from psl_lsp.model.forms import Term
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Atom, Constant, LogicalRule, SummationVariable, Variable

SHOWN_OF_A_SUM = 8


@dataclass(frozen=True)
class Part:
    """A term of the rule. `numbers` are its listed atoms, `total` is their sum, and `shown` are the greatest.

    A term that is no sum always shows its one atom.
    """

    term: Term
    coefficient: float
    numbers: Ints
    total: float
    shown: list[AtomView]
    is_premise: bool

    @property
    def count(self) -> int:
        return len(self.numbers) if self.term.summed else 1

    @property
    def is_negated(self) -> bool:
        """As the literal of a logical rule is written."""
        return self.term.binds != self.is_premise

    @property
    def literal_value(self) -> float:
        return 1 - self.total if self.is_negated else self.total


@dataclass(frozen=True)
class Case:
    row: int
    rule: RuleView
    ground: GroundRule
    parts: list[Part]
    excess: float
    distance: float
    cost: float
    state: State

    @property
    def modal(self) -> str:
        return "must" if self.rule.weight is None else "should"

    def pattern(self, atom: Atom) -> str:
        """An atom of the rule with this grounding's constants, and with its summation variables left as they are."""
        arguments = (
            f"+{one.name}" if isinstance(one, SummationVariable) else quote(self.constant(one))
            for one in atom.arguments
        )
        return f"{atom.name}({', '.join(arguments)})"

    def constant(self, argument: Constant | Variable) -> str:
        return argument.value if isinstance(argument, Constant) else self.ground.binding[argument.name]


def case_of(inference: Inference, vocabulary: Vocabulary, rule: RuleView, row: int) -> Case:
    ground = inference.grounding.ground_rule(row)
    body = ground.statement.rule.body if isinstance(ground.statement.rule, LogicalRule) else None
    parts = []
    for one in ground.terms:
        atom, values = one.term.atom, inference.values[one.atoms]
        numbers = one.atoms[greatest(values, SHOWN_OF_A_SUM)] if len(values) > 1 else one.atoms
        shown = [vocabulary.atom(number) for number in numbers.tolist()]
        if not shown and not one.term.summed:
            shown = [vocabulary.unlisted(atom.name, ground.arguments_of(atom))]
        is_premise = body is not None and body.span.start <= atom.span.start < body.span.end
        parts.append(Part(one.term, one.coefficient, one.atoms, float(values.sum()), shown, is_premise))
    state: State = "violated" if inference.violated[row] else "binding" if inference.active[row] else "slack"
    excess, distance, cost = (float(of[row]) for of in (inference.excesses, inference.distances, inference.costs))
    return Case(row, rule, ground, parts, excess, distance, cost, state)
