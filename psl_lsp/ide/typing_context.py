"""Where in a rule the user is typing. Only the text before the cursor counts, since the rest may not exist yet."""

import re
from typing import NamedTuple

from lark import Token

from psl_lsp.ide.words import excerpt_at
from psl_lsp.source import Span
from psl_lsp.syntax.document import Document, Excerpt
from psl_lsp.syntax.lexer import span_of, tokenize

_ARGUMENT_PARTS = {"NAME", "BAD_NAME", "STRING", "PLUS", "MINUS", "NUMBER", "_COMMA"}
_REST_OF_WORD = re.compile(r"\w*")


class Call(NamedTuple):
    """An atom that is not closed yet, and the position of the argument at the cursor."""

    key: str
    position: int


class Context(NamedTuple):
    """`word` is what a completion replaces, of which `typed` is before the cursor. `before` are the tokens up to it."""

    excerpt: Excerpt
    word: Span
    typed: str
    before: list[Token]
    call: Call | None

    @property
    def in_string(self) -> bool:
        return self.typed.startswith(("'", '"'))


def context_at(document: Document, offset: int) -> Context | None:
    if (excerpt := excerpt_at(document, offset)) is None:
        return None
    text, cursor = excerpt.text, excerpt.text_offset(offset)
    line_start = max(text.rfind("\n", 0, cursor), text.rfind("\r", 0, cursor)) + 1
    tokens = [token for token in tokenize(text[:cursor]) if token.type != "COMMENT"]
    if tokens and tokens[-1].type == "UNCLOSED_COMMENT":
        return None
    quotes = (span_of(token).start for token in tokens if token in ("'", '"'))
    start = next((start for start in quotes if start >= line_start), None)
    if start is not None:
        closing = re.compile(rf"(?:[^{text[start]}\\(),\r\n]|\\.)*{text[start]}").match(text, cursor)
        word = Span(start, closing.end() if closing else cursor)
    else:
        last = tokens[-1] if tokens and span_of(tokens[-1]).end == cursor else None
        start = span_of(last).start if last and (last[0].isalpha() or last[0] in "_@") else cursor
        word = Span(start, rest.end() if (rest := _REST_OF_WORD.match(text, cursor)) else cursor)
    before = [token for token in tokens if span_of(token).start < start]
    return Context(excerpt, word, text[start:cursor], before, open_call(before))


def open_call(tokens: list[Token]) -> Call | None:
    commas = 0
    for index in reversed(range(1, len(tokens))):
        if tokens[index].type == "LPAR" and tokens[index - 1].type == "NAME":
            return Call(tokens[index - 1].upper(), commas)
        if tokens[index].type not in _ARGUMENT_PARTS:
            return None
        commas += tokens[index].type == "_COMMA"
    return None
