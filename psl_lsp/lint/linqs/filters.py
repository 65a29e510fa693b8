"""Filters. LINQS keeps one for each variable, and has no union."""

from collections.abc import Iterator
from itertools import product

from psl_lsp.lint.check import Finding, Rewrite
from psl_lsp.lint.rewriting import (
    MAX_REWRITTEN_NODES,
    after,
    before,
    has_comment,
    operator_in,
    unused_name,
    variables_in,
    with_space_before,
    written,
)
from psl_lsp.model.forms import form_of
from psl_lsp.source import Span, edited
from psl_lsp.syntax.tree import (
    Atom,
    Cardinality,
    Expression,
    Filter,
    Junction,
    Product,
    Rule,
    literals,
    ungrouped,
    walk,
)

_MAX_LITERALS = 6

_Case = list[tuple[Expression, bool]]


def repeated_filters(rule: Rule, text: str) -> Iterator[Finding]:
    firsts: dict[str, Filter] = {}
    for later in rule.all(Filter):
        name = later.variable.name
        if (first := firsts.setdefault(name, later)) is later:
            continue
        edits = [(with_space_before(later.span, text), "")]
        addition = written(later.condition, text)
        addition = f" & ({addition})" if _is_union(later.condition) else f" & {addition}"
        if _is_union(first.condition):
            edits.append((before(first.condition.span), "("))
        edits.append((after(first.condition.span), ")" * _is_union(first.condition) + addition))
        rewrite = Rewrite("Join the filters with `&`", tuple(edits), safe=True)
        message = f"LINQS keeps only the last filter of `{name}`, whereas here all hold. Join them with `&`."
        yield Finding(later.span, message, () if has_comment(later.span, text) else (rewrite,))


def unions(rule: Rule, text: str) -> Iterator[Finding]:
    for condition in rule.all(Filter):
        if operator := operator_in(condition.condition, "|", text):
            message = (
                "LINQS makes a rule of each alternative of this `|`, and refuses it in a config's list of rules. "
                f"Here `+{condition.variable.name}` sums over all alternatives at once."
            )
            yield Finding(operator, message, tuple(_as_several_sums(rule, condition, text)))


def _as_several_sums(rule: Rule, union: Filter, text: str) -> Iterator[Rewrite]:
    """One sum for each of some cases that exclude each other."""
    if len(rule.nodes) > MAX_REWRITTEN_NODES:
        return
    name = union.variable.name
    term = next(term for term in form_of(rule).terms if name in term.summed)
    is_alone = len(term.summed) == sum(other.variable.name == name for other in rule.all(Filter)) == 1
    if not is_alone or len(list(literals(union.condition))) > _MAX_LITERALS or has_comment(rule.span, text):
        return
    cases = _cases(union.condition, truth=True)
    names = [name]
    for _ in cases[1:]:
        names.append(unused_name(name, [*names, *(variable.name for variable in variables_in(rule))]))
    uses = [variable.span for variable in variables_in(rule) if variable.name == name]
    counts = [count.span for count in rule.all(Cardinality) if count.variable.name == name]
    total = f"({' + '.join(f'|{each}|' for each in names)})"

    def copy(span: Span, new_name: str) -> str:
        changes = [(count, total) for count in counts if span.touches(count.start)]
        changes += [
            (use, new_name)
            for use in uses
            if span.touches(use.start) and not any(count.touches(use.start) for count in counts)
        ]
        return edited(text[: span.end], changes)[span.start :]

    def literal(part: Expression, truth: bool, new_name: str) -> str:
        copied = copy(part.span, new_name)
        return "!" * (not truth) + (copied if isinstance(part, Atom) else f"({copied})")

    summand = next((found for found in rule.all(Product) if term.atom in walk(found)), term.atom).span
    shape = "{}" if summand == term.atom.span else "({})"
    sums = " + ".join(shape.format(copy(summand, each)) for each in names)
    filters = (
        f"{{{each}: {' & '.join(dict.fromkeys(literal(*part, each) for part in case))}}}"
        for each, case in zip(names, cases, strict=True)
    )
    edits = [(summand, f"({sums})"), (union.span, " ".join(filters))]
    edits += [(count, total) for count in counts if not summand.touches(count.start)]
    yield Rewrite("Write one sum for each alternative", tuple(edits), safe=True)


def _cases(formula: Expression, truth: bool) -> list[_Case]:
    """The ways for a formula to have that truth, each as the truths of some literals. No two can hold at once."""
    junction = ungrouped(formula)
    if not isinstance(junction, Junction):
        return [[(literal, truth != negated) for literal, negated in literals(formula)]]
    if (junction.operator == "&") == truth:
        ways = [[_cases(part, truth) for part in junction.parts]]
    else:
        ways = [
            [*(_cases(earlier, not truth) for earlier in junction.parts[:place]), _cases(part, truth)]
            for place, part in enumerate(junction.parts)
        ]
    return [[literal for case in choice for literal in case] for way in ways for choice in product(*way)]


def _is_union(formula: Expression) -> bool:
    return isinstance(formula, Junction) and formula.operator == "|"
