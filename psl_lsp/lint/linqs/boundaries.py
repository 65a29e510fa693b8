"""Where one rule ends. Nothing marks the end of a weighted rule without an exponent, and LINQS ignores line breaks."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

from lark import Token

from psl_lsp.lint.check import Finding, Rewrite
from psl_lsp.lint.rewriting import after, shown
from psl_lsp.source import Span
from psl_lsp.syntax.builder import build_rule
from psl_lsp.syntax.lexer import span_of, tokenize
from psl_lsp.syntax.mistakes import MistakeError
from psl_lsp.syntax.tree import ArithmeticRule, Rule

_MAX_CUTS_TRIED = 16


def stolen_terms(rule: Rule, text: str) -> Iterator[Finding]:
    """LINQS makes the weighted rule before a constraint as long as it can."""
    if not isinstance(rule, ArithmeticRule) or rule.weight or ":" not in text[: rule.span.start]:
        return
    tokens = _code(text)
    start, relation, end = (
        bisect_left(tokens, offset, key=lambda token: span_of(token).start)
        for offset in (rule.span.start, rule.left.span.end, rule.span.end)
    )
    if not start or tokens[start - 1].type not in ("NUMBER", "RPAR", "RBRACKET", "CARDINALITY"):
        return
    weight = next((place for place in reversed(range(start)) if tokens[place].type == "WEIGHT"), start)
    # A rule can start with a negative number, or with the atom after a coefficient.
    cuts = [
        cut
        for cut in range(start + 1, relation)
        if (tokens[cut].type, tokens[cut + 1].type) == ("MINUS", "NUMBER") or tokens[cut - 1].type == "NUMBER"
    ]
    for cut in cuts[::-1][:_MAX_CUTS_TRIED]:
        if _is_rule(tokens[weight:cut]) and _is_rule(tokens[cut:end]):
            stolen = Span(rule.span.start, span_of(tokens[cut - 1]).end)
            ending = Rewrite("End the rule before with `^1`", ((after(span_of(tokens[start - 1])), " ^1"),), safe=True)
            message = f"LINQS takes {shown(stolen, text)} for the end of the rule before. End that rule with `^1`."
            yield Finding(stolen, message, (ending,))
            return


@lru_cache(maxsize=1)
def _code(text: str) -> list[Token]:
    return [token for token in tokenize(text) if token.type != "COMMENT"]


def _is_rule(tokens: Sequence[Token]) -> bool:
    try:
        return isinstance(build_rule(tokens), ArithmeticRule)
    except MistakeError:
        return False
