"""All ground rules as text, in the table that LINQS writes."""

from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np

from psl_lsp.arrays import Floats
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.grounding.instances import Instances, instantiate
from psl_lsp.engine.inference import Inference
from psl_lsp.model.facts import Facts
from psl_lsp.model.forms import Term
from psl_lsp.syntax.tree import ArithmeticRule, Constant

_ROWS_AT_ONCE = 20_000


def ground_rule_lines(inference: Inference) -> Iterator[str]:
    yield "Weight\tSquared?\tRule"
    for lines, _ in _batches(inference):
        yield from lines


def satisfaction_lines(inference: Inference) -> Iterator[str]:
    yield "Weight\tSquared?\tRule\tSatisfaction"
    for lines, costs in _batches(inference):
        yield from map("{}\t{}".format, lines, _numbers(1 - costs))


def _batches(inference: Inference) -> Iterator[tuple[list[str], Floats]]:
    """Lines with their costs. Weights are divided by the largest, and a weighted equality is two inequalities."""
    problem = inference.problem
    largest = problem.weights[~problem.hard].max(initial=0) or 1
    for rule in (rule for rule in inference.grounding.rules if rule.row_count):
        weight, squared = problem.weights[rule.rows.start], bool(problem.squared[rule.rows.start])
        opening = f"{'.' if np.isinf(weight) else _number(weight / largest)}\t{str(squared).lower()}\t"
        relations, distances = _relations(rule, inference.excesses[rule.rows])
        costs, done = np.column_stack(distances).clip(0) ** (1 + squared), 0
        for instances in _instances(rule):
            if rule.form.logical:
                lines = _clauses(opening, instances, inference.facts)
            else:
                sides = _sums(instances, inference.facts)
                lines = [opening + left + relation + right for left, right in sides for relation in relations]
            yield lines, costs[done : done + instances.size].ravel()
            done += instances.size


def _relations(rule: GroundedRule, excesses: Floats) -> tuple[list[str], list[Floats]]:
    written = rule.form.rule
    if not isinstance(written, ArithmeticRule):
        return [""], [excesses]
    if not rule.form.equality:
        return [f" {written.relation} "], [excesses]
    return ([" = "], [abs(excesses)]) if rule.form.hard else ([" >= ", " <= "], [-excesses, excesses])


def _instances(rule: GroundedRule) -> Iterator[Instances]:
    for start in range(0, rule.row_count, _ROWS_AT_ONCE):
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, rule.row_count))
        yield from instantiate(rule.form, rule.block.bindings.take(rows))


def _clauses(opening: str, instances: Instances, facts: Facts) -> list[str]:
    terms = instances.form.terms
    literals = [f"~( {_template(term)} )" if term.binds else _template(term) for term in terms]
    template = opening + (literals[0] if len(literals) == 1 else f"( {' | '.join(literals)} )")
    columns = [column for term in terms for column in _arguments(term, instances, facts)]
    return [template % row for row in zip(*columns, strict=True)]


def _sums(instances: Instances, facts: Facts) -> Iterator[tuple[str, str]]:
    form = instances.form
    # The form has turned `>=` round.
    sign = -1 if isinstance(form.rule, ArithmeticRule) and form.rule.relation == ">=" else 1
    summands: list[list[str]] = [[] for _ in range(instances.size)]
    for term, coefficients, found in zip(form.terms, instances.coefficients, instances.occurrences, strict=True):
        if found.owners is None:
            owners, columns = list(range(instances.size)), _arguments(term, instances, facts)
        else:
            owners, codes = found.owners.tolist(), facts.tables[term.atom.key].arguments[found.rows].T.tolist()
            columns = [map(facts.constants.__getitem__, column) for column in codes]
        factors, template = _numbers(sign * coefficients), f"%s * {_template(term)}"
        for owner, row in zip(owners, zip(*columns, strict=True), strict=True):
            summands[owner].append(template % (factors[owner], *row))
    return zip(map(" + ".join, summands), _numbers(-sign * instances.value_of(form.constant)), strict=True)


def _template(term: Term) -> str:
    return term.atom.key + "(" + ", ".join(["'%s'"] * len(term.atom.arguments)) + ")"


def _arguments(term: Term, instances: Instances, facts: Facts) -> list[Iterable[str]]:
    return [
        repeat(argument.value, instances.size)
        if isinstance(argument, Constant)
        else map(facts.constants.__getitem__, instances.bindings.codes(argument.name).tolist())
        for argument in term.atom.arguments
    ]


def _numbers(values: Floats) -> list[str]:
    """Most of them are alike."""
    distinct, which = np.unique(values, return_inverse=True)
    texts = list(map(_number, distinct.tolist()))
    return [texts[place] for place in which.tolist()]


def _number(value: float) -> str:
    return repr(float(f"{value:.8g}") + 0.0)
