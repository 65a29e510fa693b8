"""Coefficients. In the grammar of LINQS they take in every `+` and `-` that they can."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from psl_lsp.lint.bounds import fixed_form
from psl_lsp.lint.check import Finding, Rewrite
from psl_lsp.lint.rewriting import after, before, formula_span, has_comment, shown, written
from psl_lsp.model.forms import form_of, structure
from psl_lsp.source import Span
from psl_lsp.syntax.coefficients import fixed_value
from psl_lsp.syntax.tree import ArithmeticRule, Expression, Number, Product, Rule, Sum, is_scalar

_LARGEST_FLOAT = 3.4028235e38
_SMALLEST_FLOAT = 1.4e-45
_SMALLEST_DIVISOR = 1e-4

_Edits = list[tuple[Span, str]]


def swallowed_terms(rule: Rule, text: str) -> Iterator[Finding]:
    for total in rule.all(Sum):
        scalars = [is_scalar(part) for part in total.parts]
        for is_number, run in groupby(range(len(scalars)), key=scalars.__getitem__):
            places = list(run)
            if is_number and not all(scalars):
                yield from _misread_run(total, places[0], places[-1], text)


def swallowed_factors(rule: Rule, text: str) -> Iterator[Finding]:
    for product in rule.all(Product):
        subject = _subject(product)
        if subject is None or len(product.parts) - subject < 3:
            continue
        atom, divisor = product.parts[subject], product.parts[subject + 1].span.through(product.span)
        reading = f"{text[product.span.start : divisor.start]}({written(divisor, text)})"
        leading = text[product.span.start : product.parts[subject - 1].span.end] if subject else "1"
        moved = f"{leading}{text[atom.span.end : product.span.end]} * {written(atom, text)}"
        moved = moved if product in rule.roots else f"({moved})"
        rewrite = Rewrite(f"Write `{moved}`", ((product.span, moved),), safe=True)
        message = f"LINQS reads {shown(product, text)} as `{reading}`. Put all factors before the atom."
        yield Finding(product.span, message, () if has_comment(product.span, text) else (rewrite,))


def unfit_numbers(rule: Rule, text: str) -> Iterator[Finding]:
    for number in [*([rule.weight] if rule.weight else []), *rule.all(Number)]:
        if abs(number.value) > _LARGEST_FLOAT or 0 < abs(number.value) < _SMALLEST_FLOAT / 2:
            reading = "infinity" if abs(number.value) > 1 else "0"
            yield Finding(number.span, f"LINQS has 32-bit numbers, and reads {shown(number, text)} as {reading}.")
    for product in rule.all(Product):
        for operator, part in zip(product.operators, product.parts, strict=True):
            if operator == "/" and abs(fixed_value(part) or 1) <= _SMALLEST_DIVISOR:
                message = f"LINQS takes the divisor {shown(part, text)} for zero, and stops. Multiply instead."
                yield Finding(part.span, message)


def lone_atom(rule: Rule, text: str) -> Finding | None:
    """Two ways for a rule on a single atom to fail. The rewrite is safe unless it makes the rule a duplicate."""
    form = form_of(rule)
    if not isinstance(rule, ArithmeticRule) or form.guards or rule.summed:
        return None
    if len({structure(term.atom) for term in form.terms}) > 1:
        return None
    fixed, span, atom = fixed_form(form), formula_span(rule), form.terms[0].atom
    if fixed is None:
        return None
    [(factor, _)], bound = fixed.terms, -fixed.constant
    # LINQS takes the coefficient for 1 or -1 when it asks whether an inequality always holds.
    signs = (1, -1) if form.equality and not form.hard else () if form.equality else (1,)
    dropped = any(sign * factor > sign * bound >= 1 for sign in signs)
    if len(form.terms) > 1:
        message = f"LINQS crashes on a rule that has only {shown(atom, text)}, more than once. Write it once."
    elif dropped:
        message = (
            f"LINQS overlooks the coefficient of {shown(atom, text)}, concludes that this "
            f"{'can only fail one way' if form.equality else 'always holds'}, and drops "
            f"{'half of it' if form.equality else 'it'}. Divide both sides by {abs(factor):g}."
        )
    else:
        return None
    sizes = [abs(factor), abs(bound) or 1, (rule.weight and rule.weight.value) or 1]
    if not all(1e-12 < size < 1e12 for size in sizes) or has_comment(span, text):
        return Finding(span, message)
    relation = "=" if form.equality else "<=" if factor > 0 else ">="
    formula = f"{written(atom, text)} {relation} {_number(bound / factor)}"
    edits = [(span, formula + " " * text.startswith(".", span.end))]
    title = f"Write `{formula}`"
    if rule.weight and abs(factor) != 1:
        weight = _number(rule.weight.value * abs(factor) * (abs(factor) if rule.squared else 1))
        edits.append((rule.weight.span, weight))
        title += f", with the weight {weight}"
    return Finding(span, message, (Rewrite(title, tuple(edits), safe=True),))


def _misread_run(total: Sum, first: int, last: int, text: str) -> Iterator[Finding]:
    """`first` to `last` are summands without an atom, between some that have one."""
    numbers = total.parts[first].span.through(total.parts[last].span)
    divided = [part for part in total.parts[max(first - 1, 0) : first] if _divisor(part)]
    scaled = [part for part in total.parts[last + 1 : last + 2] if _coefficient(part)]
    subtracted = total.operators[first] == "-" and last > first
    if divided and (divisor := _divisor(divided[0])):
        span, swallowed = divided[0].span.through(numbers), divisor.through(numbers)
    elif scaled and (coefficient := _coefficient(scaled[0])):
        span, swallowed = numbers.through(scaled[0].span), numbers.through(coefficient)
    elif subtracted:
        span, swallowed = Span(total.parts[first - 1].span.start, numbers.end), numbers
    else:
        return
    edits = [edit for part in [*divided, *scaled] for edit in _parentheses(part.span)]
    if subtracted:
        edits += [*_parentheses(numbers), *_flipped_signs(total, range(first + 1, last + 1), text)]
    reading = f"{text[span.start : swallowed.start]}({written(swallowed, text)}){text[swallowed.end : span.end]}"
    message = f"LINQS reads {shown(span, text)} as `{' '.join(reading.split())}`. Parentheses make it read as written."
    rewrite = Rewrite("Add parentheses", tuple(edits), safe=True)
    yield Finding(span, message, () if subtracted and has_comment(numbers, text) else (rewrite,))


def _flipped_signs(total: Sum, places: Sequence[int], text: str) -> _Edits:
    gaps = {place: Span(total.parts[place - 1].span.end, total.parts[place].span.start) for place in places}
    return [(gap, written(gap, text).translate(str.maketrans("+-", "-+"))) for gap in gaps.values()]


def _parentheses(span: Span) -> _Edits:
    return [(before(span), "("), (after(span), ")")]


def _subject(expression: Expression) -> int | None:
    """Which factor of a product is its atom."""
    parts = expression.parts if isinstance(expression, Product) else ()
    return next((place for place, part in enumerate(parts) if not is_scalar(part)), None)


def _coefficient(summand: Expression) -> Span | None:
    if isinstance(summand, Product) and (subject := _subject(summand)):
        return summand.span.through(summand.parts[subject - 1].span)
    return None


def _divisor(summand: Expression) -> Span | None:
    subject = _subject(summand)
    if isinstance(summand, Product) and subject is not None and subject + 1 < len(summand.parts):
        return summand.parts[subject + 1].span.through(summand.span)
    return None


def _number(value: float) -> str:
    return f"{value + 0:.15g}".replace("+", "")
