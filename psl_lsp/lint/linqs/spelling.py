"""Names, constants, spaces and repetitions that LINQS stumbles over."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from psl_lsp.lint.check import Finding, Rewrite
from psl_lsp.lint.rewriting import formula_span, has_comment, renaming, shown, unused_name, variables_in, written
from psl_lsp.model.forms import form_of, structure
from psl_lsp.source import Span
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tokens import COMMENT, ESCAPE, STRING
from psl_lsp.syntax.tree import Constant, Junction, LogicalRule, Rule, literals

# LINQS puts variables into its queries unquoted. These are the words that SQLite then refuses.
_SQL_KEYWORDS = re.compile(
    """add|all|alter|and|as|autoincrement|between|case|check|collate|commit|constraint|create|default|deferrable|delete
    |distinct|drop|else|escape|except|exists|foreign|from|group|having|in|index|insert|intersect|into|is|isnull|join
    |limit|not|nothing|notnull|null|on|or|order|primary|references|returning|select|set|table|then|to|transaction|union
    |unique|update|using|values|when|where""",
    re.IGNORECASE | re.VERBOSE,
)
ODD_SPACE = re.compile(r"[\v\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_ODD_SPACE_IN_CODE = re.compile(rf"{COMMENT}|{STRING}|({ODD_SPACE.pattern})")
_CONTROLS = {"t": "a tab", "n": "a line break", "r": "a carriage return"}


def keywords(rule: Rule, text: str) -> Iterator[Finding]:
    variables = sorted(variables_in(rule), key=lambda variable: variable.span, reverse=True)
    firsts = {variable.name: variable for variable in variables}
    for name, variable in firsts.items():
        if _SQL_KEYWORDS.fullmatch(name):
            rewrite = renaming(rule, name, unused_name(f"{name}Id", firsts), safe=True)
            message = f"LINQS crashes on a variable named `{name}`, which is a keyword of SQL. Rename it."
            yield Finding(variable.span, message, (rewrite,))


def backslashes(rule: Rule, text: str) -> Iterator[Finding]:
    for constant in rule.all(Constant):
        for escape in ESCAPE.finditer(text, *constant.span):
            if escape[1] == "\\" and (letter := text[escape.end()]) in _CONTROLS:
                message = (
                    rf"LINQS reads `\\{letter}` as a backslash and {_CONTROLS[letter]}, not as `\` and `{letter}`."
                )
                yield Finding(Span(escape.start(), escape.end() + 1), message)


def repeated_literals(rule: Rule, text: str) -> Iterator[Finding]:
    """LINQS joins two formulas at a time, and fails where that leaves a single one."""
    repeats = [junction for junction in rule.all(Junction) if _starts_twice(junction, rule)]
    for junction in repeats:
        first, second = junction.parts[:2]
        _, copies = next(groupby(junction.parts[1:], key=structure))
        span = Span(first.span.end, max(copy.span.end for copy in copies))
        rewrites = () if has_comment(span, text) else (Rewrite("Remove the repetition", ((span, ""),), safe=True),)
        yield Finding(second.span, f"LINQS crashes on {shown(second, text)} twice in a row. It counts once.", rewrites)
    form = form_of(rule)
    if isinstance(rule, LogicalRule) and rule.body and len(form.terms) == 1 and not form.guards and not repeats:
        span, prior = formula_span(rule), f"!{written(form.terms[0].atom, text)}"
        rewrites = () if has_comment(span, text) else (Rewrite(f"Write `{prior}`", ((span, prior),), safe=True),)
        yield Finding(span, f"LINQS crashes on this rule, which says no more than `{prior}`.", rewrites)


@while_in_use
def odd_spaces(text: str) -> list[Finding]:
    """Those outside comments and constants, as come with text that is pasted from a page or a paper."""
    return [
        Finding(
            Span(*match.span()),
            f"LINQS refuses this kind of space ({unicodedata.name(match[1], 'a control character').lower()}).",
            (Rewrite("Use a plain space", ((Span(*match.span()), " "),), safe=True),),
        )
        for match in _ODD_SPACE_IN_CODE.finditer(text)
        if match[1]
    ]


def _starts_twice(junction: Junction, rule: Rule) -> bool:
    """Outside a body, double negations cancel first."""
    first, second = junction.parts[:2]
    if structure(first) == structure(second):
        return True
    if isinstance(rule, LogicalRule) and rule.body and rule.body.span.touches(junction.span.start):
        return False
    return len({(structure(literal), negated) for part in (first, second) for literal, negated in literals(part)}) == 1
