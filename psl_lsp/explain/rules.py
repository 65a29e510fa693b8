"""A rule's name and opening sentence: its author's, or else one made from the rule itself."""

import math
from collections.abc import Sequence

from psl_lsp.diagnostics import listed
from psl_lsp.engine.inference import Inference
from psl_lsp.explain.caching import cached
from psl_lsp.explain.text import filled, with_full_stop
from psl_lsp.explain.views import RuleView
from psl_lsp.explain.vocabulary import Vocabulary, place_of
from psl_lsp.model.forms import form_of
from psl_lsp.source import Span
from psl_lsp.syntax.docs import RuleDocs
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.lexer import span_of, tokenize
from psl_lsp.syntax.tree import (
    ArithmeticRule,
    Atom,
    Cardinality,
    Comparison,
    Constant,
    Expression,
    LogicalRule,
    Product,
    Sum,
    SummationVariable,
    is_scalar,
    literals,
    walk,
)

_Literal = tuple[Atom | Comparison, bool]
_RELATIONS = {"=": "", "<=": "at most ", ">=": "at least "}


class Rulebook:
    """Rules are numbered as in the grounding."""

    def __init__(self, inference: Inference, vocabulary: Vocabulary) -> None:
        self._inference = inference
        self._vocabulary = vocabulary
        self.view = cached(self._view, None)

    def docs(self, statement: Statement) -> RuleDocs:
        return self._inference.model.docs.rules.get(statement) or RuleDocs()

    def _view(self, number: int) -> RuleView:
        rule = self._inference.grounding.rules[number]
        statement, docs, problem = rule.statement, self.docs(rule.statement), self._inference.problem
        weight, squared = rule.form.weight, statement.rule.squared
        if rule.row_count:
            # An option may have relaxed a constraint.
            weight, squared = float(problem.weights[rule.rows.start]), bool(problem.squared[rule.rows.start])
        place = place_of(statement.location)
        return RuleView(
            number=number,
            name=docs.name,
            label="your decision" if place is None else docs.name or f"rule {self._ordinal(statement)}",
            text=one_line(statement.text),
            description=with_full_stop(filled(docs.description, {}) or self._paraphrase(statement)),
            weight=None if math.isinf(weight) else weight,
            squared=squared,
            place=place,
        )

    def _ordinal(self, statement: Statement) -> int:
        """A duplicate is not grounded, but a reader counts it."""
        return self._inference.model.statements.index(statement) + 1

    def _paraphrase(self, statement: Statement) -> str:
        if isinstance(statement.rule, LogicalRule):
            return self._logical(statement, statement.rule)
        assert isinstance(statement.rule, ArithmeticRule)
        return _arithmetic(statement, statement.rule)

    def _logical(self, statement: Statement, rule: LogicalRule) -> str:
        hard, vocabulary = rule.weight is None, self._vocabulary
        body, head = list(literals(rule.body)) if rule.body else [], list(literals(rule.head))
        atoms = [(one, negated) for one, negated in body if isinstance(one, Atom)]
        premises = [literal for literal in atoms if not vocabulary.is_hidden(literal[0].name)]
        provisos = [_comparison(statement, one, negated) for one, negated in body if isinstance(one, Comparison)]
        provisos += ["a helper condition holds"] * (len(premises) < len(atoms))
        where = f", where {listed(provisos)}" if provisos else ""
        if not premises:
            lead = "Without exception" if hard else "As a rule" if body or head[1:] else "By default"
            return f"{lead}, {self._claims(statement, head, 'or')}{where}."
        if all(isinstance(one, Atom) and vocabulary.style(one.name) == "code" for one, _ in [*premises, *head]):
            return f"{_implication(statement, premises, head, hard)}{where}."
        condition, conclusion = self._claims(statement, premises, "and"), self._claims(statement, head, "or")
        if hard:
            return f"Whenever {condition}, {conclusion}{where}."
        return f"If {condition}, then as a rule {conclusion}{where}."

    def _claims(self, statement: Statement, some: Sequence[_Literal], conjunction: str) -> str:
        # A denial comes last, lest it seem to cover what follows.
        ordered = sorted(some, key=lambda literal: literal[1])
        return listed([self._literal(statement, *literal) for literal in ordered], conjunction)

    def _literal(self, statement: Statement, literal: Atom | Comparison, negated: bool) -> str:
        if isinstance(literal, Comparison):
            return _comparison(statement, literal, negated)
        vocabulary = self._vocabulary
        names = [vocabulary.constant(one.value) if isinstance(one, Constant) else one.name for one in literal.arguments]
        match vocabulary.style(literal.name):
            case "claim":
                return "it is not the case that " * negated + vocabulary.described(literal.name, names)
            case "degree":
                return f"“{vocabulary.described(literal.name, names)}” is {'low' if negated else 'high'}"
        return f"{_source(statement, literal.span)} is {'false' if negated else 'true'}"


def one_line(code: str) -> str:
    """Without comments, and with single spaces."""
    pieces, end = [], 0
    for token in tokenize(code):
        if token.type != "COMMENT":
            pieces.append(" " * (span_of(token).start > end) + token)
            end = span_of(token).end
    return "".join(pieces).lstrip()


def _implication(statement: Statement, premises: Sequence[_Literal], head: Sequence[_Literal], hard: bool) -> str:
    """For atoms that have no words, and so serve as nouns."""

    def nouns(some: Sequence[_Literal]) -> list[str]:
        return ["not " * negated + _source(statement, atom.span) for atom, negated in some]

    ending = "s" * (len(premises) == 1)
    if len(head) == 1 and head[0][1]:
        verb, objects = f"rule{ending} out" if hard else f"speak{ending} against", nouns([(head[0][0], False)])
    else:
        verb, objects = f"{'require' if hard else 'suggest'}{ending}", nouns(head)
    subject = listed(nouns(premises)) + " together" * (len(premises) > 1)
    return f"{'N' + subject[1:] if premises[0][1] else subject} {verb} {listed(objects, 'or')}"


def _comparison(statement: Statement, comparison: Comparison, negated: bool) -> str:
    left, right = (statement.excerpt[side.span] for side in (comparison.left, comparison.right))
    if comparison.operator == "%":
        return f"{left} {'does not come' if negated else 'comes'} before {right}"
    return f"{left} is {'not ' * ((comparison.operator == '!=') != negated)}{right}"


def _arithmetic(statement: Statement, rule: ArithmeticRule) -> str:
    left, right = _source(statement, rule.left.span), _source(statement, rule.right.span)
    modal, bound = "must" if form_of(rule).hard else "should", _RELATIONS[rule.relation]
    summed = any(isinstance(node, SummationVariable) for node in walk(rule.left))
    if summed and isinstance(rule.left, Atom):
        claim = f"The values of {left} {modal} add up to {bound}{right}"
    elif averaged := _averaged(rule.left):
        claim = f"The values of {_source(statement, averaged.span)} {modal} average {bound}{right}"
    elif isinstance(rule.left, Sum) and is_scalar(rule.right):
        claim = f"{left} {modal} come to {bound}{right}"
    else:
        claim = f"{left} {modal} {f'be {bound}' if bound else 'equal '}{right}"
    counted = [f"each {one.variable.name} with {_source(statement, one.condition.span)}" for one in rule.filters]
    return f"{claim}, counting {listed(counted)}." if counted else f"{claim}."


def _averaged(side: Expression) -> Atom | None:
    """The atom of `A(+X) / |X|`."""
    match side:
        case Product(("*", "/"), (Atom() as atom, Cardinality(variable))):
            summed = [one.name for one in atom.arguments if isinstance(one, SummationVariable)]
            return atom if summed == [variable.name] else None
    return None


def _source(statement: Statement, span: Span) -> str:
    return one_line(statement.excerpt[span])
