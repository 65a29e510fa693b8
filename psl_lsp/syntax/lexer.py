"""Text to tokens. Every character belongs to one, so that it is the parser that reports a stray one, in its rule."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import TypeVar

from lark import Token

from psl_lsp.source import Span
from psl_lsp.syntax.tokens import COMMENT, NAME, NUMBER, STRING, WEIGHT

_Item = TypeVar("_Item")

# The first that matches wins. Weights and exponents match more than is valid, so that a bad one still marks its rule.
_PATTERNS = {
    "NAME": rf"{NAME}+(?![\w$])",
    "LPAR": r"\(",
    "RPAR": r"\)",
    "_COMMA": ",",
    "COMMENT": COMMENT,
    "UNCLOSED_COMMENT": r"/\*[\s\S]*",
    "STRING": STRING,
    "WEIGHT": rf"{WEIGHT}|(?<![\w)])[+-]?\.?[0-9]+(?:[.,][0-9]*)?(?:[eE][+-]?[0-9]+)?[ \t]*:",
    "BAD_NUMBER": r"(?<![\w)])\.[0-9]+|[0-9]+(?:\.[0-9]+)?[eE]\+[0-9]+",
    "NUMBER": NUMBER,
    "BAD_NAME": r"[\w$]+",
    "EXPONENT": r"\^[ \t]*[0-9]+(?:\.[0-9]+)?",
    "CARDINALITY": rf"\|\s*{NAME}\s*\|",
    "EXTREMUM": r"@(?:Min|Max)\b",
    "BAD_OPERATOR": r"<[-=]>|[↔⇔]|=>|=<|<>|:-|@\w+",
    "IMPLIES": "->|>>",
    "IMPLIED_BY": "<-|<<",
    "COMPARATOR": r"[=!~]\s*=|[%^]",
    "RELATION": "<=|>=|=",
    "AND": r"&(?:\s*&)?",
    "OR": r"\|(?:\s*\|)?",
    "NOT": "[~!]",
    "PLUS": r"\+",
    "MINUS": "-",
    "STAR": r"\*",
    "SLASH": "/",
    "DOT": r"\.",
    "LBRACKET": r"\[",
    "RBRACKET": r"\]",
    "LBRACE": r"\{",
    "RBRACE": r"\}",
    "_COLON": ":",
    "STRAY": r"\S",
}
OPERAND_ENDS = {"RPAR", "RBRACKET", "NUMBER", "CARDINALITY", "NAME", "STRING"}

# An argument in which nothing can be wrong, and that needs no decoding.
PLAIN_ARGUMENT = re.compile(r"""\+?[A-Za-z][A-Za-z0-9_]*+|"[^"\\\r\n]*+"|'[^'\\\r\n]*+'""")
_PLAIN_ATOM = rf"{NAME}+\((?:{PLAIN_ARGUMENT.pattern})(?:, *+(?:{PLAIN_ARGUMENT.pattern}))*+\)"

_ANY_TOKEN = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items())
# The lookahead saves trying every pattern at every space.
_TOKEN = re.compile(rf"(?=\S)(?:{_ANY_TOKEN})")
_ATOM_OR_TOKEN = re.compile(rf"(?=\S)(?:(?P<PLAIN_ATOM>{_PLAIN_ATOM})|{_ANY_TOKEN})")


def tokenize(text: str) -> list[Token]:
    """The tokens of any text, comments included. Their types are the terminals of the grammar, and a few bad ones."""
    return _tokens(_TOKEN.finditer(text))


def tokenize_coarsely(text: str) -> list[Token]:
    """Like `tokenize`, but an atom with plain arguments is one token, which spares the grammar most of its steps."""
    return _tokens(_ATOM_OR_TOKEN.finditer(text))


def refined(coarse: list[Token], text: str) -> list[Token]:
    """The tokens that `tokenize` has in the place of these."""
    tokens = []
    for token in coarse:
        if token.type == "PLAIN_ATOM":
            tokens += _tokens(_TOKEN.finditer(text, *span_of(token)))
        else:
            tokens.append(token)
    return tokens


def span_of(token: Token) -> Span:
    start = token.start_pos or 0
    return Span(start, start + len(token))


def cut_at(items: list[_Item], cuts: list[int]) -> list[list[_Item]]:
    """The runs between some positions, apart from empty ones."""
    return [items[start:end] for start, end in pairwise([0, *cuts, len(items)]) if start < end]


def _tokens(matches: Iterable[re.Match[str]]) -> list[Token]:
    return [Token(match.lastgroup or "", match[0], match.start()) for match in matches]
