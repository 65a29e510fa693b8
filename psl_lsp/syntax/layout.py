"""The canonical spelling of each token of a rule, the space between them, and where a long rule breaks."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lark import Token

from psl_lsp.source import LINE_BREAK, Span
from psl_lsp.syntax.lexer import OPERAND_ENDS, cut_at, span_of, tokenize
from psl_lsp.syntax.tree import Comparison, Rule

WIDTH = 120
INDENT = "    "

_SPELLINGS = {"AND": "&", "OR": "|", "NOT": "!", "IMPLIES": "->", "IMPLIED_BY": "<-"}
_COMPARATORS = {"=": "==", "%": "%", "^": "%"}
# The kinds before which a line may break, and how tightly each holds its neighbours together.
_COHESION = {"IMPLIES": 0, "IMPLIED_BY": 0, "RELATION": 0, "LBRACE": 0, "OR": 1, "AND": 2, "PLUS": 3, "MINUS": 3}
_OPERATORS = {*_COHESION, "STAR", "SLASH"} - {"LBRACE"}
_OPENERS = {"LPAR", "LBRACKET", "LBRACE"}
_CLOSERS = {"RPAR", "RBRACKET", "RBRACE"}
_TIGHT_AFTER = {*_OPENERS, "NOT", "SIGN", "EXTREMUM"}
_TIGHT_BEFORE = {*_CLOSERS, "_COMMA", "_COLON"}
_WHITE_SPACE = re.compile(r"\s+")


@dataclass(slots=True)
class Word:
    """A token as it should be written. `space` goes before it, unless it starts a line. `depth` counts brackets."""

    span: Span
    kind: str
    text: str
    depth: int
    space: str = ""
    starts_line: bool = False

    @property
    def indent(self) -> str:
        return INDENT * (self.depth + 1)


def words_of(rule: Rule, text: str) -> list[Word]:
    """The tokens and inner comments of a rule. Only their spelling changes, so no parser can read them otherwise."""
    compared = {comparison.left.span.end for comparison in rule.all(Comparison)}
    words: list[Word] = []
    depth, previous = 0, None
    for token in tokenize(text[rule.span.start : rule.span.end]):
        start, end = span_of(token)
        span = Span(rule.span.start + start, rule.span.start + end)
        kind = token.type
        if previous and previous.span.end in compared and kind != "COMMENT":
            kind = "COMPARATOR"
        elif kind in ("PLUS", "MINUS") and not (previous and previous.kind in OPERAND_ENDS):
            kind = "SIGN"
        depth -= kind in _CLOSERS
        words.append(Word(span, kind, _spelling(kind, token), depth))
        depth += kind in _OPENERS
        previous = previous if kind == "COMMENT" else words[-1]
    for before, word in pairwise(words):
        word.space = _space_between(before, word)
    return words


def break_lines(words: list[Word], text: str) -> None:
    """Keeps the author's breaks where they make sense, and adds others to lines that are too long."""
    for before, word in pairwise(words):
        if not LINE_BREAK.search(text, before.span.end, word.span.start):
            continue
        if "COMMENT" in (before.kind, word.kind) or word.kind in _OPERATORS or word.kind == "LBRACE":
            word.starts_line = True
        elif before.kind in _OPERATORS:
            before.starts_line = True
    for line in cut_at(words, [index for index, word in enumerate(words) if word.starts_line]):
        _wrap(line, is_first=line[0] is words[0])


def comment_text(comment: str) -> str:
    return comment.rstrip(" \t")


def space_before_comment(comment: str) -> str:
    return " " if comment.startswith("/*") else "  "


def _spelling(kind: str, token: Token) -> str:
    match kind:
        case "COMPARATOR":
            return _COMPARATORS.get(token[0], "!=")
        case "WEIGHT" | "CARDINALITY":
            return _WHITE_SPACE.sub("", token)
        case "COMMENT":
            return comment_text(token)
    return _SPELLINGS.get(kind) or str(token)


def _space_between(before: Word, word: Word) -> str:
    if word.kind == "COMMENT":
        return space_before_comment(word.text)
    is_tight = before.kind in _TIGHT_AFTER or word.kind in _TIGHT_BEFORE or (before.kind, word.kind) == ("NAME", "LPAR")
    return "" if is_tight else " "


def _wrap(line: list[Word], *, is_first: bool) -> None:
    """Breaks at the loosest joints: at all arrows, relations and filters, and elsewhere as late as the width allows."""
    margin = 0 if is_first else len(line[0].indent)
    joints = {
        index: (word.depth, _COHESION[word.kind]) for index, word in enumerate(line) if index and word.kind in _COHESION
    }
    if not joints or margin + _length(line) - len(line[0].space) <= WIDTH:
        return
    loosest = min(joints.values())
    lines: list[list[Word]] = []
    used = 0
    for piece in cut_at(line, [index for index, joint in joints.items() if joint == loosest]):
        if lines and loosest != (0, 0) and used + _length(piece) <= WIDTH:
            lines[-1] += piece
            used += _length(piece)
        else:
            used = (len(piece[0].indent) if lines else margin) + _length(piece) - len(piece[0].space)
            piece[0].starts_line |= bool(lines)
            lines.append(piece)
    for shorter in lines:
        _wrap(shorter, is_first=is_first and shorter is lines[0])


def _length(words: list[Word]) -> int:
    """A comment never makes a line break."""
    return sum(len(word.space) + len(word.text) for word in words if word.kind != "COMMENT")
