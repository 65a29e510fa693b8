"""What each word of a rule is, told from its neighbours, so that it works in half-typed rules too."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from psl_lsp.source import Span
from psl_lsp.syntax.document import Document, Excerpt, Fragment
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.lexer import span_of, tokenize

Role = Literal["predicate", "variable", "summation", "constant", "number", "function", "operator", "comment"]

# In a `///` comment, the name of a predicate follows these.
TAGS_ON_PREDICATES = ("predicate", "case", "hidden", "up", "down", "signature", "targets")

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("COMMENT", "UNCLOSED_COMMENT"), "comment"),
    **dict.fromkeys(("NUMBER", "WEIGHT", "EXPONENT"), "number"),
    **dict.fromkeys(("IMPLIES", "IMPLIED_BY", "COMPARATOR", "RELATION", "AND", "OR", "NOT", "DOT"), "operator"),
    **dict.fromkeys(("PLUS", "MINUS", "STAR", "SLASH"), "operator"),
    "STRING": "constant",
    "EXTREMUM": "function",
}


class Word(NamedTuple):
    role: Role
    text: str
    span: Span


@while_in_use
def words_of(text: str) -> list[Word]:
    """Brackets and commas are no words, and the comments come last."""
    every = tokenize(text)
    tokens = [token for token in every if token.type != "COMMENT"]
    kinds = ["", "", *(token.type for token in tokens), ""]
    words = []
    for token, earlier, before, after in zip(tokens, kinds, kinds[1:], kinds[3:], strict=False):
        written, span = str(token), span_of(token)
        role = _ROLES.get(token.type)
        if token.type == "NAME":
            is_summed = before == "LBRACE" or (before == "PLUS" and earlier in ("LPAR", "_COMMA"))
            role = "predicate" if after == "LPAR" else "summation" if is_summed else "variable"
        elif token.type in ("CARDINALITY", "WEIGHT"):
            written = token.strip("|:").strip()
            start = span.start + token.index(written)
            role, span = role or "summation", Span(start, start + len(written))
        if role:
            words.append(Word(role, written, span))
    return words + [Word("comment", str(token), span_of(token)) for token in every if token.type == "COMMENT"]


def words_in(rule: Fragment) -> Iterator[Word]:
    return (word for word in words_of(rule.excerpt.text) if rule.span.start <= word.span.start < rule.span.end)


def excerpt_at(document: Document, offset: int) -> Excerpt | None:
    """The rule text that a cursor is in. Anywhere in a rule file is in one."""
    index = bisect_right(document.excerpts, offset, key=lambda excerpt: excerpt.start) - 1
    if index < 0:
        return None if document.source.text else Excerpt(document.source, "", 0)
    excerpt = document.excerpts[index]
    return excerpt if excerpt.file_span(Span(0, len(excerpt.text))).touches(offset) else None


def rule_before(document: Document, offset: int) -> Fragment | None:
    """The last rule, whole or broken, that starts at or before a cursor."""
    found = filter(None, (last_from(document.statements, offset), last_from(document.broken, offset)))
    return max(found, key=lambda rule: rule.file_span, default=None)


def rule_at(document: Document, offset: int) -> Fragment | None:
    rule = rule_before(document, offset)
    return rule if rule and rule.file_span.touches(offset) else None


def last_from(fragments: Sequence[Fragment], offset: int) -> Fragment | None:
    """The last of some fragments that starts at or before a cursor."""
    index = bisect_right(fragments, offset, key=lambda fragment: fragment.file_span.start)
    return fragments[index - 1] if index else None


def comment_at(document: Document, offset: int) -> Fragment | None:
    comment = last_from(document.comments, offset - 1)
    if comment is None:
        return None
    is_closed = comment.text.startswith("/*")
    return comment if offset <= comment.file_span.end - is_closed else None
