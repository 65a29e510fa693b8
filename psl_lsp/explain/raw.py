"""A ground rule as it is written, with values, and the arithmetic that leads from them to its cost."""

from psl_lsp.diagnostics import counted
from psl_lsp.explain.cases import Case, Part
from psl_lsp.explain.numbers import decimals, force_text
from psl_lsp.explain.text import link, text
from psl_lsp.explain.views import GroundRuleView, Text
from psl_lsp.model.forms import form_of, structure
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.lexer import span_of, tokenize
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import ArithmeticRule, Atom, Rule, Variable


def ground_rule_view(case: Case) -> GroundRuleView:
    atoms = tuple({atom.atom: atom for part in case.parts for atom in part.shown}.values())
    steps = _logical_steps(case) if case.ground.form.logical else _arithmetic_steps(case)
    if case.rule.weight is not None and _number(case.distance) != "0":
        power = "²" * case.rule.squared
        steps.append(f"cost = {case.rule.weight:g} × {_number(case.distance)}{power} = {force_text(case.cost)}")
    active = case.state != "slack"
    return GroundRuleView(
        case.row, case.rule, case.state, active, case.distance, case.cost, _raw(case), "; ".join(steps), atoms
    )


def _raw(case: Case) -> Text:
    pieces: list[str | Text] = []
    statement = case.ground.statement
    for item in _template(statement.rule, statement.text, statement.span.start):
        if isinstance(item, Variable):
            constant = case.ground.binding.get(item.name)
            pieces.append(item.name if constant is None else quote(constant))
        else:
            pieces.append(item if isinstance(item, str) else _part(case, case.parts[item]))
    return text(*pieces)


def _part(case: Case, part: Part) -> Text:
    values = [text(link(atom, atom.atom), f" [{_number(atom.value)}]") for atom in part.shown]
    if not part.term.summed:
        return values[0]
    if not values:
        return text(case.pattern(part.term.atom), " [no atoms]")
    if rest := part.count - len(values):
        total = part.total - sum(atom.value for atom in part.shown)
        values.append(text(f"{counted(rest, 'more atom')} [{_number(total)}]"))
    return text("(", *(piece for value in values[:-1] for piece in (value, " + ")), values[-1], ")")


@while_in_use
def _template(rule: Rule, code: str, origin: int) -> list[str | int | Variable]:
    """The rule without weight, exponent and dot: fixed text, the numbers of its terms, and its other variables."""
    terms = form_of(rule).terms
    by_place = {term.atom.span: number for number, term in enumerate(terms)}
    # A logical rule may repeat a literal, which is one term all the same.
    by_shape = {structure(term.atom): number for number, term in enumerate(terms) if form_of(rule).logical}
    slots: dict[int, tuple[int | Variable, int]] = {one.span.start: (one, one.span.end) for one in rule.all(Variable)}
    for atom in rule.all(Atom):
        if (number := by_place.get(atom.span, by_shape.get(structure(atom)))) is not None:
            slots[atom.span.start] = (number, atom.span.end)
    items: list[str | int | Variable] = []
    end = 0
    for token in tokenize(code):
        start, token_end = (origin + offset for offset in span_of(token))
        if start >= end and token.type not in ("WEIGHT", "EXPONENT", "DOT", "COMMENT"):
            space = " " * bool(items and start > end)
            item, end = slots.get(start, (str(token), token_end))
            items += [space + item] if isinstance(item, str) else [space, item]
    return items


def _logical_steps(case: Case) -> list[str]:
    premises = [part for part in case.parts if part.is_premise]
    conclusions = [part for part in case.parts if not part.is_premise]
    body = max(0.0, sum(part.literal_value for part in premises) - len(premises) + 1)
    head = min(1.0, sum(part.literal_value for part in conclusions))
    steps = []
    if len(premises) > 1:
        steps.append(f"body = max(0, {_literals(premises)} − {len(premises) - 1}) = {_number(body)}")
    elif premises:
        steps.append(f"body = {_worked(premises[0])}")
    if len(conclusions) > 1:
        steps.append(f"head = min(1, {_literals(conclusions)}) = {_number(head)}")
    elif conclusions:
        steps.append(f"head = {_worked(conclusions[0])}")
    return [*steps, f"distance = max(0, {_number(body)} − {_number(head)}) = {_number(case.distance)}"]


def _literals(parts: list[Part]) -> str:
    return " + ".join(f"(1 − {_number(part.total)})" if part.is_negated else _number(part.total) for part in parts)


def _worked(part: Part) -> str:
    return f"1 − {_number(part.total)} = " * part.is_negated + _number(part.literal_value)


def _arithmetic_steps(case: Case) -> list[str]:
    rule = case.ground.statement.rule
    assert isinstance(rule, ArithmeticRule)
    # The form has turned `>=` round.
    sign = -1 if rule.relation == ">=" else 1
    summands = [(sign * part.coefficient, _number(part.total)) for part in case.parts]
    summands = [(factor, value if abs(factor) == 1 else f"{abs(factor):.4g} × {value}") for factor, value in summands]
    if constant := sign * case.ground.constant:
        summands.append((constant, _number(abs(constant))))
    (first_factor, first), *rest = summands
    total = (
        "−" * (first_factor < 0) + first + "".join(f" {'−' if factor < 0 else '+'} {value}" for factor, value in rest)
    )
    excess = _number(case.excess)
    distance = f"|{excess}|" if rule.relation == "=" else f"max(0, {excess})"
    return [
        f"left − right = {total} = {_number(sign * case.excess)}",
        f"distance = {distance} = {_number(case.distance)}",
    ]


def _number(number: float) -> str:
    return decimals(number, 3).replace("-", "−").replace(",", "")
