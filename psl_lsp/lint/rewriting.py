"""Looking at the text of one rule, and writing new pieces of it."""

from collections.abc import Collection, Iterator
from itertools import count

from psl_lsp.lint.check import Rewrite
from psl_lsp.model.forms import form_of
from psl_lsp.source import Location, Span
from psl_lsp.syntax.lexer import span_of, tokenize
from psl_lsp.syntax.tree import Expression, Junction, LogicalRule, Node, Rule, SummationVariable, Variable, ungrouped

# A fix that looks at all of its rule is not worked out for each finding in a larger one.
MAX_REWRITTEN_NODES = 500

_SHOWN_LENGTH = 80
_OPPOSITES = {"==": "!=", "!=": "=="}


def written(node: Node | Span, text: str) -> str:
    start, end = node if isinstance(node, Span) else node.span
    return text[start:end]


def shown(node: Node | Span, text: str) -> str:
    """For a message: on one line, of a bearable length, and in backticks."""
    line = " ".join(written(node, text).split())
    return f"`{line}`" if len(line) <= _SHOWN_LENGTH else f"`{line[:_SHOWN_LENGTH]}…`"


def line_of(place: Location, seen_from: Location) -> str:
    return f"line {place.line + 1}" + f" of `{place.path.name}`" * (place.path != seen_from.path)


def has_comment(span: Span, text: str) -> bool:
    """A fix that writes this span anew would lose the comment."""
    return any(token.type == "COMMENT" for token in tokenize(written(span, text)))


def operator_in(formula: Expression | None, operator: str, text: str) -> Span | None:
    """Where a formula first uses `&` or `|`."""
    junction = ungrouped(formula) if formula else None
    if not isinstance(junction, Junction):
        return None
    if junction.operator != operator:
        return next(filter(None, (operator_in(part, operator, text) for part in junction.parts)), None)
    start, end = junction.parts[0].span.end, junction.parts[1].span.start
    found = next(span_of(token) for token in tokenize(text[start:end]) if token.type != "COMMENT")
    return Span(start + found.start, start + found.end)


def is_clause(rule: LogicalRule, text: str) -> bool:
    return not operator_in(rule.body, "|", text) and not operator_in(rule.head, "&", text)


def before(span: Span) -> Span:
    return Span(span.start, span.start)


def after(span: Span) -> Span:
    return Span(span.end, span.end)


def with_space_before(span: Span, text: str) -> Span:
    return Span(len(text[: span.start].rstrip(" \t")), span.end)


def formula_span(rule: Rule) -> Span:
    """The rule without its weight, ending and filters."""
    spans = sorted(root.span for root in rule.roots[:2])
    return spans[0].through(spans[-1])


def variables_in(rule: Rule) -> list[Variable | SummationVariable]:
    return [*rule.all(Variable), *rule.all(SummationVariable)]


def unused_name(stem: str, taken: Collection[str]) -> str:
    """`stem`, or that with a number, whichever no name in `taken` equals in any case of its letters."""
    known = {name.upper() for name in taken}
    return next(name for number in count(1) if (name := stem + str(number) * (number > 1)).upper() not in known)


def renaming(rule: Rule, old: str, new: str, *, safe: bool) -> Rewrite:
    edits = tuple((variable.span, new) for variable in variables_in(rule) if variable.name == old)
    return Rewrite(f"Rename `{old}` to `{new}`", edits, safe)


def quoting(rule: Rule, name: str) -> Rewrite:
    edits = tuple((variable.span, f"'{name}'") for variable in rule.all(Variable) if variable.name == name)
    return Rewrite(f"Write the constant `'{name}'`", edits, safe=False)


def in_body(addition: str, rule: Rule, text: str) -> tuple[Span, str] | None:
    """The edit that adds a literal to the body of a logical rule."""
    if not isinstance(rule, LogicalRule) or operator_in(rule.body, "|", text):
        return None
    return (after(rule.body.span), f" & {addition}") if rule.body else (before(rule.head.span), f"{addition} -> ")


def guarding(rule: Rule, first: str, second: str, text: str) -> Iterator[Rewrite]:
    """Keeps two variables apart."""
    guard = f"({first} != {second})"
    edit = in_body(guard, rule, text) if isinstance(rule, LogicalRule) else (after(rule.left.span), f" + {guard}")
    if edit:
        yield Rewrite(f"Add the guard `{guard}`", (edit,), safe=False)


def as_arithmetic(rule: LogicalRule, text: str) -> Rewrite | None:
    """The inequality that has the same distance as the clause. All of its atoms bind."""
    form, span = form_of(rule), formula_span(rule)
    guards = []
    for guard in form.guards:
        comparison = guard.comparison
        operator = comparison.operator if guard.wanted else _OPPOSITES.get(comparison.operator)
        if operator is None:
            return None
        guards.append(f"({written(comparison.left, text)} {operator} {written(comparison.right, text)})")
    if not form.terms or has_comment(span, text):
        return None
    causes = [written(term.atom, text) for term in form.terms if term.binds]
    effects = [written(term.atom, text) for term in form.terms if not term.binds]
    left = " + ".join([*(causes or effects), *guards])
    if not causes:
        formula = f"{left} >= 1"
    elif not effects:
        formula = f"{left} <= {len(causes) - 1}"
    else:
        formula = f"{left}{f' - {len(causes) - 1}' * (len(causes) > 1)} <= {' + '.join(effects)}"
    # A dot right after a number would look like a decimal point.
    gap = " " * text.startswith(".", span.end)
    return Rewrite(f"Write it as arithmetic: `{formula}`", ((span, formula + gap),), safe=False)
