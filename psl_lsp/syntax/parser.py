"""Text to documents. PSL has no separator between rules, so the work here is to find where each one ends.

A weight always starts a rule, and a dot or an exponent always ends one. What lies between is parsed alone, so a broken
rule cannot hide the others.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from lark import Token

from psl_lsp.diagnostics import Diagnostic, Fix
from psl_lsp.source import Source, Span
from psl_lsp.syntax.builder import build_rule
from psl_lsp.syntax.document import Document, Excerpt, Fragment, Statement
from psl_lsp.syntax.keeping import lease_on, while_in_use
from psl_lsp.syntax.lexer import OPERAND_ENDS, cut_at, refined, span_of, tokenize_coarsely
from psl_lsp.syntax.mistakes import MistakeError
from psl_lsp.syntax.tokens import COMMENT, LINE_COMMENT, STRING, WEIGHT
from psl_lsp.syntax.tree import Rule

_ENDINGS = {"DOT", "EXPONENT", "RBRACE"}
_TRAILERS = {"DOT", "EXPONENT", "LBRACE"}
_OPERATORS = {"AND", "OR", "IMPLIES", "IMPLIED_BY", "RELATION", "COMPARATOR", "PLUS", "MINUS", "STAR", "SLASH"}
_INSIDE_A_RULE = _OPERATORS | _ENDINGS | _TRAILERS | {"RPAR", "RBRACKET", "_COMMA"}
_NEVER_FIRST = _INSIDE_A_RULE - {"MINUS"}
_MAX_CUTS_TRIED = 32
# More lines than this with no weight or dot among them are no rules at all, and get one error.
_MAX_LOOSE_LINES = 1000

# Whole lines that no rule reaches out of. An edit changes one such chunk, and the others come from the cache.
_CLOSING_LINE = rf"[.}}][ \t]*(?:{LINE_COMMENT})?(?:\r\n?|\n)(?!(?:\s|{COMMENT})*+[{{.^])"
_CHUNK = re.compile(
    rf"""(?=[\s\S])(?:[^/#"'.}}\r\n]++|{COMMENT}|/\*[\s\S]*|{STRING}|[/"']"""
    rf"|(?!{_CLOSING_LINE})[.}}]|[\r\n](?![ \t]*{WEIGHT}))*+(?:{_CLOSING_LINE}|[\r\n]|\Z)"
)


class _Broken(NamedTuple):
    span: Span
    mistake: MistakeError


class _Parsed(NamedTuple):
    rules: list[Rule | _Broken]
    comments: list[Span]


def parse_file(source: Source) -> Document:
    excerpts = [Excerpt(source, chunk[0], chunk.start()) for chunk in _CHUNK.finditer(source.text)]
    document = parse_inline(source, excerpts, ())
    if not document.statements and not document.errors:
        message = "Expected a rule, like `1.0: Likes(A, B) -> Knows(A, B)`, but this file holds none."
        whole_line = source.locate(Span(0, len(source.line(0))))
        document.errors.append(Diagnostic("syntax-error", "error", message, whole_line))
    return document


def parse_inline(source: Source, excerpts: Sequence[Excerpt], comments: Iterable[Fragment]) -> Document:
    """The rules in some strings of a config, which has `comments` of its own between them."""
    document = Document(source, list(excerpts), [], [], [], [])
    for excerpt in excerpts:
        parsed = _parse(excerpt.text)
        for span in parsed.comments:
            document.comments.append(Fragment(excerpt, span))
        for rule in parsed.rules:
            if isinstance(rule, _Broken):
                document.broken.append(Fragment(excerpt, rule.span))
                document.errors.append(_diagnostic(excerpt, rule.mistake))
            else:
                document.statements.append(Statement(excerpt, rule.span, rule))
    if outer := list(comments):
        document.comments[:] = sorted([*outer, *document.comments], key=lambda comment: comment.file_span)
    return document


@while_in_use
def _parse(text: str) -> _Parsed:
    tokens = tokenize_coarsely(text)
    comments = [span_of(token) for token in tokens if token.type == "COMMENT"]
    runs = _runs([token for token in tokens if token.type != "COMMENT"])
    rules = [rule for run in runs for rule in _rules_in(run, text)]
    lease_on(text).cover(rule for rule in rules if not isinstance(rule, _Broken))
    return _Parsed(rules, comments)


def _runs(tokens: list[Token]) -> list[list[Token]]:
    """Splits where a rule must end. Only a weighted rule with no exponent, or a mistake, hides another end."""
    cuts = [
        index
        for index, (previous, token) in enumerate(pairwise(tokens), 1)
        if token.type in ("WEIGHT", "UNCLOSED_COMMENT") or (previous.type in _ENDINGS and token.type not in _TRAILERS)
    ]
    return cut_at(tokens, cuts)


def _rules_in(coarse_run: list[Token], text: str) -> list[Rule | _Broken]:
    with suppress(MistakeError):
        return [build_rule(coarse_run)]
    run = refined(coarse_run, text)
    whole = _attempt(run)
    if not isinstance(whole, _Broken):
        return [whole]
    if pair := _weighted_then_hard(run, text):
        return pair
    cuts = [index for index in range(1, len(run)) if _looks_like_a_new_rule(run, index, text)]
    return [_attempt(piece) for piece in cut_at(run, cuts)] if 0 < len(cuts) < _MAX_LOOSE_LINES else [whole]


def _weighted_then_hard(run: list[Token], text: str) -> list[Rule | _Broken] | None:
    """Nothing but sense divides `1: A(X) = 0.5  B(X) <= 1 .`. The first of the two may be half typed."""
    if run[0].type != "WEIGHT" or not any(token.type == "DOT" for token in run):
        return None
    starts = [index for index in range(1, len(run)) if run[index].type not in _NEVER_FIRST]
    line_starts = [index for index in starts if _starts_line(run[index], text)]
    after_operands = [index for index in starts if run[index - 1].type in OPERAND_ENDS]
    half_typed = None
    for cut in islice(dict.fromkeys([*reversed(line_starts), *after_operands]), _MAX_CUTS_TRIED):
        if isinstance(second := _attempt(run[cut:]), _Broken):
            continue
        if not isinstance(first := _attempt(run[:cut]), _Broken):
            return [first, second]
        if cut in line_starts:
            half_typed = half_typed or [first, second]
    return half_typed


def _looks_like_a_new_rule(run: list[Token], index: int, text: str) -> bool:
    previous, token, following = run[index - 1], run[index], run[index + 1 : index + 2]
    is_argument = previous.type in ("LPAR", "_COMMA") and following in ([","], [")"])
    continues = previous.type in _OPERATORS or token.type in _INSIDE_A_RULE or is_argument
    return _starts_line(token, text) and not continues


def _starts_line(token: Token, text: str) -> bool:
    return text[span_of(token).start - 1] in "\r\n"


def _attempt(tokens: list[Token]) -> Rule | _Broken:
    try:
        return build_rule(tokens)
    except MistakeError as mistake:
        # Its frames would keep the whole document alive.
        mistake.__traceback__ = mistake.__context__ = None
        return _Broken(span_of(tokens[0]).through(span_of(tokens[-1])), mistake)


def _diagnostic(excerpt: Excerpt, mistake: MistakeError) -> Diagnostic:
    fixes: tuple[Fix, ...] = ()
    if mistake.replacement is not None:
        title = f"Write `{mistake.replacement.strip()}`" if mistake.replacement else "Remove it"
        fixes = (Fix(title, (excerpt.edit(mistake.span, mistake.replacement),), safe=True),)
    return Diagnostic("syntax-error", "error", mistake.message, excerpt.locate(mistake.span), fixes=fixes)
