"""JSON as LINQS reads it: with comments, single quotes, trailing commas, and a plus or zeros before a number.

The parser is written by hand because it has to go on after an error, and to get through many thousands of rows.
"""

import json
import re
from contextlib import suppress

from psl_lsp.diagnostics import shortened
from psl_lsp.model.markup.nodes import (
    PLAIN_NUMBER,
    Items,
    LimitError,
    Mapping,
    Node,
    Row,
    Scalar,
    Tree,
    cell_of,
    check_depth,
)
from psl_lsp.source import Source, Span
from psl_lsp.syntax.tokens import COMMENT

_MAX_ERRORS = 20

_TOKEN = re.compile(
    rf"""\s*+(?:
        (?P<mark>[][{{}}:,])
      | (?P<string>"(?:[^"\\\r\n]++|\\[^\r\n])*+"|'(?:[^'\\\r\n]++|\\[^\r\n])*+')
      | (?P<open_string>["'][^\r\n]*)
      | (?P<comment>{COMMENT.replace("#", "[#]")})
      | (?P<open_comment>/\*[\s\S]*)
      | (?P<word>(?:[^][{{}}:,"'\s\#/]|/(?![/*]))++)
      | (?P<end>\Z)
    )""",
    re.VERBOSE,
)
_LITERAL = re.compile(r"true|false|null|[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]|(\\.?)""")
_COLON = re.compile(r"\s*:")

# A row whose cells need no decoding is taken in one step.
_PLAIN_CELL = rf'(?:"[^"\\\x00-\x1f]*+"|{PLAIN_NUMBER})'
_PLAIN_ROW = re.compile(rf"\s*+{_PLAIN_CELL}(?:\s*+,\s*+{_PLAIN_CELL})*+\s*+\]")
_CELL = re.compile(r'(?:^|,)\s*+"?+((?<=")[^"]*+|[0-9.]++)"?+')


def parse_json(source: Source) -> Tree:
    tree = Tree(source, is_json=True)
    with suppress(LimitError):
        _Parser(tree).document()
    return tree


class _Parser:
    """`kind`, `start` and `end` describe the next token. Nodes join their parent before they are filled."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.text = tree.source.text
        self.closers: list[str] = []
        self.kind = ""
        self.start = self.end = self.previous_end = 0
        self.faulty_lines: set[int] = set()
        self.errors = 0

    def document(self) -> None:
        self.advance()
        if self.kind == "end":
            return
        self.tree.root = self.open()
        self.fill(self.tree.root)
        while self.kind in ("}", "]", ","):
            self.advance()
        if self.kind != "end" and not self.errors:
            self.error("The config has ended before this. Look for a `}` too many above.")

    def advance(self) -> None:
        self.previous_end = self.end
        while token := _TOKEN.match(self.text, self.end):
            kind = token.lastgroup or ""
            self.start, self.end = token.span(kind)
            if kind == "comment":
                self.tree.comments.append(Span(self.start, self.end))
            elif kind == "open_comment":
                self.error("This comment is never closed with `*/`.", Span(self.start, self.start + 2))
            else:
                self.kind = token[kind] if kind == "mark" else kind
                return

    def open(self) -> Node:
        """A scalar, or a collection that is yet to be filled."""
        if self.kind == "{":
            return Mapping(self.start, self.end, [])
        if self.kind == "[":
            return Items(self.start, self.end, [])
        if self.kind == "word" and not _LITERAL.fullmatch(self.token):
            self.error(f"Put `{shortened(self.token)}` in quotes.")
        if self.kind in ("string", "open_string", "word"):
            return self.scalar()
        self.missing("a value")
        return Scalar(self.previous_end, self.previous_end, "")

    def fill(self, node: Node) -> None:
        if not isinstance(node, Mapping | Items):
            return
        closer = "}" if isinstance(node, Mapping) else "]"
        self.closers.append(closer)
        check_depth(self.tree, len(self.closers), self.start)
        self.advance()
        while self.kind not in self.closers and self.kind != "end":
            if self.kind in ("}", "]", ",", ":"):
                self.error(f"Unexpected `{self.kind}`.")
                self.advance()
                continue
            if isinstance(node, Mapping):
                self.entry(node)
            elif self.kind == "string" and _COLON.match(self.text, self.end) and "}" in self.closers:
                break
            else:
                self.item(node)
            if self.kind == ",":
                self.advance()
            elif self.kind not in ("}", "]", "end"):
                self.missing("`,`")
        self.closers.pop()
        if self.kind == closer:
            self.advance()
        elif not self.errors:
            self.error(f"This is never closed with `{closer}`.", Span(node.start, node.start + 1))
        node.end = self.previous_end

    def entry(self, mapping: Mapping) -> None:
        if self.kind in ("{", "["):
            self.error("Expected a key in quotes.")
            self.fill(self.open())
            return
        if self.kind == "word":
            self.error(f"Put `{shortened(self.token)}` in quotes.")
        key = self.scalar()
        if self.kind == ":":
            self.advance()
        else:
            self.missing("`:`")
            if self.kind not in ("{", "["):
                return
        if self.kind == "string" and _COLON.match(self.text, self.end):
            self.missing("a value")
            return
        value = self.open()
        mapping.entries.append((key, value))
        self.fill(value)

    def item(self, parent: Items) -> None:
        if self.kind == "[" and (row := _PLAIN_ROW.match(self.text, self.end)):
            self.end = row.end()
            parent.items.append(Row(self.start, self.end, tuple(_CELL.findall(row[0]))))
            self.advance()
            return
        item = self.open()
        parent.items.append(item)
        self.fill(item)
        if isinstance(item, Items):
            cells = [cell_of(cell) for cell in item.items if isinstance(cell, Scalar)]
            if len(cells) == len(item.items):
                parent.items[-1] = Row(item.start, item.end, tuple(cells))

    def scalar(self) -> Scalar:
        scalar = Scalar(self.start, self.end, self.token)
        if self.kind != "word":
            scalar.style = scalar.text[0]
            content = scalar.text[1:-1]
            if self.kind == "open_string":
                self.error(f"This text is not closed with `{scalar.style}` on its line.")
                content = scalar.text[1:]
            if "\t" in content:
                self.tree.differs(scalar, "LINQS refuses a tab inside quotes. Write `\\t` or a space.")
            scalar.text = _ESCAPE.sub(self.unescape, content) if "\\" in content else content
        self.advance()
        return scalar

    def unescape(self, escape: re.Match[str]) -> str:
        start = self.start + 1 + escape.start()
        if not escape[1]:
            decoded: str = json.loads(f'"{escape[0]}"')
            if re.search(r"[\ud800-\udfff]", decoded):
                self.error("This escape is half of a character.", Span(start, start + len(escape[0])))
            return decoded.encode(errors="replace").decode()
        if escape[1] != "\\'":
            self.error("This is no JSON escape. Write `\\\\` for a backslash.", Span(start, start + len(escape[0])))
        return escape[0][-1]

    @property
    def token(self) -> str:
        return self.text[self.start : self.end]

    def missing(self, what: str) -> None:
        self.error(f"Expected {what} after this.", Span(max(self.previous_end - 1, 0), self.previous_end))

    def error(self, message: str, span: Span | None = None) -> None:
        span = span or Span(self.start, self.end)
        line, _ = self.tree.source.position(span.start)
        self.errors += 1
        # Further errors on a line mostly follow from the first.
        if line not in self.faulty_lines:
            self.faulty_lines.add(line)
            self.tree.error(span, message)
        if len(self.faulty_lines) >= _MAX_ERRORS or self.errors >= _MAX_ERRORS**2:
            raise LimitError
