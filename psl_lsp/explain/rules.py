"""A rule's name and opening sentence: its author's, or else one made from the rule itself."""

import math
from functools import cache

from psl_lsp.diagnostics import listed
from psl_lsp.engine.inference import Inference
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
    Constant,
    Expression,
    LogicalRule,
    Sum,
    SummationVariable,
    is_scalar,
    literals,
    walk,
)

_RELATIONS = {"=": "", "<=": "at most ", ">=": "at least "}


class Rulebook:
    """Rules are numbered as in the grounding."""

    def __init__(self, inference: Inference, vocabulary: Vocabulary) -> None:
        self._inference = inference
        self._vocabulary = vocabulary
        self.view = cache(self._view)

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
        premises, conclusions = (self._literals(statement, side) for side in (rule.body, rule.head))
        hard, either = rule.weight is None, listed(conclusions, "or")
        if premises:
            return f"{'Whenever' if hard else 'If'} {listed(premises)}, then {'' if hard else 'as a rule '}{either}"
        if len(conclusions) > 1:
            return f"{'Without exception' if hard else 'As a rule'}, {either}"
        return f"{'Without exception' if hard else 'By default'}, {either}"

    def _literals(self, statement: Statement, formula: Expression | None) -> list[str]:
        phrases = []
        for literal, negated in literals(formula) if formula else ():
            if isinstance(literal, Atom):
                phrases.append(self._atom(statement, literal, negated))
            else:
                left, right = (statement.excerpt[side.span] for side in (literal.left, literal.right))
                if literal.operator == "%":
                    phrases.append(f"{left} {'does not come' if negated else 'comes'} before {right}")
                else:
                    phrases.append(f"{left} is {'not ' * ((literal.operator == '!=') != negated)}{right}")
        return phrases

    def _atom(self, statement: Statement, atom: Atom, negated: bool) -> str:
        vocabulary = self._vocabulary
        names = [vocabulary.constant(a.value) if isinstance(a, Constant) else a.name for a in atom.arguments]
        match vocabulary.style(atom.name):
            case "claim":
                return "it is not the case that " * negated + vocabulary.described(atom.name, names)
            case "degree":
                return f"{vocabulary.described(atom.name, names)} is {'low' if negated else 'high'}"
        return f"{_source(statement, atom.span)} is {'false' if negated else 'true'}"


def one_line(code: str) -> str:
    """Without comments, and with single spaces."""
    pieces, end = [], 0
    for token in tokenize(code):
        if token.type != "COMMENT":
            pieces.append(" " * (span_of(token).start > end) + token)
            end = span_of(token).end
    return "".join(pieces).lstrip()


def _arithmetic(statement: Statement, rule: ArithmeticRule) -> str:
    left, right = _source(statement, rule.left.span), _source(statement, rule.right.span)
    modal, bound = "must" if form_of(rule).hard else "should", _RELATIONS[rule.relation]
    summed = any(isinstance(node, SummationVariable) for node in walk(rule.left))
    if summed and isinstance(rule.left, Atom):
        claim = f"The values of {left} {modal} add up to {bound}{right}"
    elif isinstance(rule.left, Sum) and is_scalar(rule.right):
        claim = f"{left} {modal} come to {bound}{right}"
    else:
        claim = f"{left} {modal} {f'be {bound}' if bound else 'equal '}{right}"
    counted = [f"each {one.variable.name} with {_source(statement, one.condition.span)}" for one in rule.filters]
    return f"{claim}, counting {listed(counted)}." if counted else f"{claim}."


def _source(statement: Statement, span: Span) -> str:
    return one_line(statement.excerpt[span])
