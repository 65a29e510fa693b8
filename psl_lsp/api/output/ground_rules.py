"""All ground rules as text, in the table that LINQS writes."""

from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np

from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.grounding.instances import Instances, instantiate
from psl_lsp.engine.inference import Inference
from psl_lsp.model.facts import Facts
from psl_lsp.model.forms import Term
from psl_lsp.syntax.tree import ArithmeticRule, Constant

_ROWS_AT_ONCE = 20_000


def ground_rule_lines(inference: Inference) -> Iterator[str]:
    yield "Weight\tSquared?\tRule"
    yield from (line for line, _ in _lines(inference))


def satisfaction_lines(inference: Inference) -> Iterator[str]:
    yield "Weight\tSquared?\tRule\tSatisfaction"
    yield from (f"{line}\t{_number(1 - cost)}" for line, cost in _lines(inference))


def _atom(key: str, arguments: Iterable[str]) -> str:
    return key + "('" + "', '".join(arguments) + "')"


def _lines(inference: Inference) -> Iterator[tuple[str, float]]:
    """Weights are divided by the largest, and a weighted equality is two inequalities."""
    problem = inference.problem
    largest = problem.weights[~problem.hard].max(initial=0) or 1
    for rule in (rule for rule in inference.grounding.rules if rule.row_count):
        weight, squared = problem.weights[rule.rows.start], bool(problem.squared[rule.rows.start])
        opening = f"{'.' if np.isinf(weight) else _number(weight / largest)}\t{str(squared).lower()}\t"
        excesses = inference.excesses[rule.rows].tolist()
        for (left, right), excess in zip(_sides(rule, inference.facts), excesses, strict=True):
            for relation, distance in _relations(rule, excess):
                yield opening + left + relation + right, max(distance, 0) ** (1 + squared)


def _relations(rule: GroundedRule, excess: float) -> list[tuple[str, float]]:
    written = rule.form.rule
    if not isinstance(written, ArithmeticRule):
        return [("", excess)]
    if not rule.form.equality:
        return [(f" {written.relation} ", excess)]
    return [(" = ", abs(excess))] if rule.form.hard else [(" >= ", -excess), (" <= ", excess)]


def _sides(rule: GroundedRule, facts: Facts) -> Iterator[tuple[str, str]]:
    for start in range(0, rule.row_count, _ROWS_AT_ONCE):
        bindings = rule.block.bindings.take(np.arange(start, min(start + _ROWS_AT_ONCE, rule.row_count)))
        for instances in instantiate(rule.form, bindings):
            yield from _clauses(instances, facts) if rule.form.logical else _sums(instances, facts)


def _clauses(instances: Instances, facts: Facts) -> Iterator[tuple[str, str]]:
    columns = [
        [f"~( {atom} )" if term.binds else atom for atom in _atoms(term, instances, facts)]
        for term in instances.form.terms
    ]
    for literals in zip(*columns, strict=True):
        yield literals[0] if len(literals) == 1 else f"( {' | '.join(literals)} )", ""


def _sums(instances: Instances, facts: Facts) -> Iterator[tuple[str, str]]:
    form = instances.form
    # The form has turned `>=` round.
    sign = -1 if isinstance(form.rule, ArithmeticRule) and form.rule.relation == ">=" else 1
    summands: list[list[str]] = [[] for _ in range(instances.size)]
    for term, coefficients, found in zip(form.terms, instances.coefficients, instances.occurrences, strict=True):
        owners: range | list[int] = range(instances.size)
        if found.owners is None:
            atoms = _atoms(term, instances, facts)
        else:
            owners, rows = found.owners.tolist(), facts.tables[term.atom.key].arguments[found.rows].tolist()
            atoms = [_atom(term.atom.key, map(facts.constants.__getitem__, row)) for row in rows]
        factors = (sign * coefficients).tolist()
        for owner, atom in zip(owners, atoms, strict=True):
            summands[owner].append(f"{_number(factors[owner])} * {atom}")
    constants = (-sign * instances.value_of(form.constant)).tolist()
    return zip(map(" + ".join, summands), map(_number, constants), strict=True)


def _atoms(term: Term, instances: Instances, facts: Facts) -> list[str]:
    columns = [
        repeat(argument.value, instances.size)
        if isinstance(argument, Constant)
        else map(facts.constants.__getitem__, instances.bindings.codes(argument.name).tolist())
        for argument in term.atom.arguments
    ]
    return [_atom(term.atom.key, arguments) for arguments in zip(*columns, strict=True)]


def _number(value: float) -> str:
    return repr(float(f"{value:.8g}") + 0.0)
