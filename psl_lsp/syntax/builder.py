"""The tokens of one rule to its tree, through the grammar."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedToken
from platformdirs import user_cache_path

from psl_lsp.source import Span
from psl_lsp.syntax import tree
from psl_lsp.syntax.lexer import PLAIN_ARGUMENT, span_of
from psl_lsp.syntax.mistakes import MistakeError, unexpected
from psl_lsp.syntax.shapes import MAX_NESTING, check_nesting, check_shape
from psl_lsp.syntax.tokens import ESCAPE, ESCAPES, WEIGHT, unquote

_COMPARATORS: dict[str, tree.ComparisonOperator] = {"=": "==", "%": "%", "^": "%", "!": "!=", "~": "!=", "-": "!="}
_VALID_WEIGHT = re.compile(WEIGHT)

Children = list[Any]


def build_rule(tokens: Sequence[Token]) -> tree.Rule:
    """Raises `MistakeError` unless the tokens are exactly one rule."""
    parser = _grammar().parse_interactive()
    feed = parser.parser_state.feed_token
    fed = 0
    try:
        for token in tokens:
            feed(token)
            fed += 1
        weight, left, connective, right, endings, filters = parser.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedToken:
        raise unexpected(tokens, fed, _accepted_after(tuple(token.type for token in tokens[:fed]))) from None
    span = span_of(tokens[0]).through(span_of(tokens[-1]))
    frame = (_weight(weight) if weight else None, *_endings(endings), span)
    rule: tree.Rule
    if connective and connective.type == "RELATION":
        rule = tree.ArithmeticRule(*frame, left, connective.value, right, tuple(filters))
    elif filters:
        raise MistakeError(filters[0].span, "Expected no filter here. Only a rule with `<=`, `>=` or `=` takes one.")
    elif connective and connective.type == "IMPLIES":
        rule = tree.LogicalRule(*frame, body=left, head=right)
    else:
        rule = tree.LogicalRule(*frame, body=right, head=left)
    if len(tokens) > MAX_NESTING:
        check_nesting(rule)
    check_shape(rule)
    return rule


@cache
def _grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", transformer=_Builder(), cache=_table_file())


def _table_file() -> str | bool:
    """Building the parser's table is a fifth of a short check. lark renews a file that is outdated or damaged."""
    try:
        return str(user_cache_path("psl-lsp", ensure_exists=True) / "grammar.bin")
    except OSError:
        return False


@lru_cache(maxsize=256)
def _accepted_after(kinds: tuple[str, ...]) -> set[str]:
    # A fresh parser, because the one that failed may have reduced on the bad token. It builds no tree.
    parser = _grammar().parse_interactive()
    parser.parser_state.parse_conf.callbacks = {}
    for kind in kinds:
        parser.feed_token(Token(kind, ""))
    return cast(set[str], parser.accepts())  # type: ignore[no-untyped-call]


def _weight(token: Token) -> tree.Number:
    written = token[:-1].rstrip()
    span = Span(span_of(token).start, span_of(token).start + len(written))
    number = _number(written.replace(",", "."), span)
    if not _VALID_WEIGHT.fullmatch(token):
        plain = repr(number.value).replace("+", "")
        raise MistakeError(span, f"Expected `{plain}`, which is how PSL writes this weight.", plain)
    return number


def _number(text: str, span: Span) -> tree.Number:
    value = float("".join(text.split()))
    if math.isinf(value):
        raise MistakeError(span, "Expected a number below 1e308.")
    return tree.Number(value, span)


def _endings(tokens: list[Token]) -> tuple[tree.Number | None, Span | None]:
    """The exponent and the dot."""
    found: dict[str, Token] = {}
    for token in tokens:
        if found.setdefault(token.type, token) is not token:
            raise MistakeError(span_of(token), f"Expected the end of the rule, but found a second `{token}`.", "")
    exponent, dot = found.get("EXPONENT"), found.get("DOT")
    if exponent and exponent not in ("^1", "^2"):
        closed = "".join(exponent.split()).removesuffix(".0")
        message = f"Expected `^1` or `^2`, exactly so, but found `{exponent}`."
        raise MistakeError(span_of(exponent), message, closed if closed in ("^1", "^2") else None)
    return tree.Number(float(exponent[1]), span_of(exponent)) if exponent else None, span_of(dot) if dot else None


def _between(first: Token, last: Token) -> Span:
    return Span(span_of(first).start, span_of(last).end)


def _covering(parts: Children) -> Span:
    return Span(parts[0].span.start, parts[-1].span.end)


def _variable(name: str, span: Span) -> tree.Variable:
    if name.startswith("_"):
        raise MistakeError(span, "Expected a variable that starts with a letter. PSL has no wildcard.")
    return tree.Variable(name, span)


class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    start = endings = filters = list

    def filter(self, children: Children) -> tree.Filter:
        opening, variable, condition, closing = children
        return tree.Filter(variable, condition, _between(opening, closing))

    def disjunction(self, children: Children) -> tree.Junction:
        return tree.Junction("|", tuple(children[::2]), _covering(children))

    def conjunction(self, children: Children) -> tree.Junction:
        return tree.Junction("&", tuple(children[::2]), _covering(children))

    def sum(self, children: Children) -> tree.Sum:
        return tree.Sum(("+", *(sign.value for sign in children[1::2])), tuple(children[::2]), _covering(children))

    def product(self, children: Children) -> tree.Product:
        factors = [
            (before.value if isinstance(before, Token) else "", part)
            for before, part in zip([Token("STAR", "*"), *children], children, strict=False)
            if not isinstance(part, Token)
        ]
        operators, parts = zip(*factors, strict=True)
        return tree.Product(operators, parts, _covering(children))

    def negation(self, children: Children) -> tree.Not:
        sign, operand = children
        return tree.Not(operand, span_of(sign).through(operand.span))

    def group(self, children: Children) -> tree.Group:
        opening, inner, closing = children
        return tree.Group(inner, _between(opening, closing))

    def number(self, children: Children) -> tree.Number:
        minus, digits = children
        return _number((minus or "") + digits, _between(minus or digits, digits))

    def cardinality(self, children: Children) -> tree.Cardinality:
        [token] = children
        name = token[1:-1].strip()
        start = token.start_pos + token.index(name)
        return tree.Cardinality(_variable(name, Span(start, start + len(name))), span_of(token))

    def extremum(self, children: Children) -> tree.Extremum:
        function, _, *parts, closing = children
        if len(parts) != 2:
            raise MistakeError(_between(function, closing), f"Expected exactly two arguments for `{function}`.")
        return tree.Extremum(function.value, tuple(parts), _between(function, closing))

    def atom(self, children: Children) -> tree.Atom:
        name, _, *arguments, closing = children
        return tree.Atom(name.value, tuple(arguments), _between(name, closing))

    def plain_atom(self, children: Children) -> tree.Atom:
        [token] = children
        start, name_length = token.start_pos, token.index("(")
        arguments: list[tree.Argument] = []
        for match in PLAIN_ARGUMENT.finditer(token, name_length):
            text, first, end = match[0], start + match.start(), start + match.end()
            if text[0] in "\"'":
                arguments.append(tree.Constant(text[1:-1], Span(first, end)))
            elif text[0] == "+":
                arguments.append(tree.SummationVariable(text[1:], Span(first + 1, end)))
            else:
                arguments.append(tree.Variable(text, Span(first, end)))
        return tree.Atom(token[:name_length], tuple(arguments), span_of(token))

    def comparison(self, children: Children) -> tree.Comparison:
        left, operator, right = children
        return tree.Comparison(left, _COMPARATORS[operator[0]], right, _covering(children))

    def variable(self, children: Children) -> tree.Variable:
        return _variable(children[0].value, span_of(children[0]))

    def summation_variable(self, children: Children) -> tree.SummationVariable:
        variable = self.variable(children[1:])
        return tree.SummationVariable(variable.name, variable.span)

    def constant(self, children: Children) -> tree.Constant:
        [token] = children
        for escape in ESCAPE.finditer(token):
            if escape[1] not in ESCAPES:
                span = Span(token.start_pos + escape.start(), token.start_pos + escape.end())
                message = r"Expected one of the escapes `\\`, `\'`, `\"`, `\t`, `\n` and `\r`."
                raise MistakeError(span, message, "\\" + escape[0])
        return tree.Constant(unquote(token), span_of(token))

    def unquoted(self, children: Children) -> tree.Constant:
        minus, digits = children
        return tree.Constant((minus or "") + digits.value, _between(minus or digits, digits), quoted=False)
