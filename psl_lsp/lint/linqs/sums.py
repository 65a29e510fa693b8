"""Sums that LINQS will most likely ground otherwise. Where there is data, the check on the data says it for sure."""

from collections.abc import Iterator
from itertools import product

from psl_lsp.lint.check import Finding, Rewrite
from psl_lsp.lint.rewriting import MAX_REWRITTEN_NODES, after, shown, written
from psl_lsp.model.forms import Term, form_of, structure
from psl_lsp.model.model import Model
from psl_lsp.syntax.coefficients import evaluate
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import ArithmeticRule, Atom, Cardinality, SummationVariable

_SOME_COUNT = 7.25


def likely_differences(rule: ArithmeticRule, text: str, model: Model) -> Iterator[Finding]:
    for key, finding in _own_means(rule, text):
        if key not in model.predicates or model.predicates[key].is_open(model.split):
            yield finding
    for key, finding in _counts(rule, text):
        if key in model.predicates and not model.predicates[key].is_open(model.split):
            yield finding


@while_in_use
def _own_means(rule: ArithmeticRule, text: str) -> list[tuple[str, Finding]]:
    """What happens if the predicate is open."""
    if not rule.weight or len(rule.nodes) > MAX_REWRITTEN_NODES:
        return []
    plain = [term for term in form_of(rule).terms if not term.summed]
    found = []
    for total, single in product(_unfiltered_sums(rule), plain):
        if _covers(total.atom, single.atom) and _some_value(total, rule) * _some_value(single, rule) < 0:
            message = (
                f"{shown(total.atom, text)} includes {shown(single.atom, text)}. LINQS discards each weighted "
                "grounding that pushes one target both up and down, so there this rule would not move it."
            )
            found.append((total.atom.key, Finding(total.atom.span, message)))
    return found


@while_in_use
def _counts(rule: ArithmeticRule, text: str) -> list[tuple[str, Finding]]:
    """What happens if the predicate is closed."""
    counts = {count.variable.name: count for count in reversed(rule.all(Cardinality))}
    found = []
    for term in _unfiltered_sums(rule) if counts else ():
        atom, name = term.atom, next((name for name in term.summed if name in counts), None)
        if name and len(atom.arguments) > 1:
            arguments = ", ".join(written(argument, text) for argument in atom.arguments)
            condition = f"{{{name}: {atom.name}({arguments})}}"
            edit = (after(rule.span), f" {condition}")
            rewrite = Rewrite(f"Add the filter `{condition}`, which also skips zeros", (edit,), safe=False)
            message = (
                f"`|{name}|` is the number of listed {shown(atom, text)}. "
                "LINQS would also count the unlisted ones, as the predicate is closed."
            )
            found.append((atom.key, Finding(counts[name].span, message, (rewrite,) * (len(term.summed) == 1))))
    return found


def _unfiltered_sums(rule: ArithmeticRule) -> list[Term]:
    filtered = {condition.variable.name for condition in rule.filters}
    return [term for term in form_of(rule).terms if term.summed and filtered.isdisjoint(term.summed)]


def _covers(total: Atom, single: Atom) -> bool:
    return total.key == single.key and all(
        isinstance(general, SummationVariable) or structure(general) == structure(special)
        for general, special in zip(total.arguments, single.arguments, strict=True)
    )


def _some_value(term: Term, rule: ArithmeticRule) -> float:
    try:
        return float(evaluate(term.coefficient, dict.fromkeys(rule.summed, _SOME_COUNT)))
    except ZeroDivisionError:
        return 0.0
