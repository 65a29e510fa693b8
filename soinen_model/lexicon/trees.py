"""Family trees in the Newick format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from psl_lsp import Diagnostic, ModelError, read_source
from soinen_model.lexicon.reading.entries import at_line, quoted, tidy

MAX_DEPTH = 200
MAX_TREE_BYTES = 2**20

_SPACE = r"(?:\s|\[[^\[\]]*+\])*+"
# People type names with spaces and apostrophes, which the format allows only in quotes.
_NAME = r"""'(?:[^']|'')*+'|"[^"]*"|‘[^’]*’|“[^”]*”|[^\s(),:;\[\]'][^\t\r\n(),:;\[\]]*"""
# A length may have a decimal comma.
_LENGTH = rf":{_SPACE}(?:\d+,\d+(?:[eE]-?\d+)?(?=\s*[,);])|[-+.\deE]*)"
_LABEL = re.compile(rf"{_SPACE}({_NAME})?{_SPACE}(?:{_LENGTH}{_SPACE})*")
_OPENING = re.compile(rf"{_SPACE}\(")
_TITLE = re.compile(r"[^(]*\n(?=[ \t]*\()")
_END = re.compile(rf";?{_SPACE}")


@dataclass(frozen=True)
class Node:
    """A language. An ancestor may have no name, and it may have a single child."""

    name: str
    children: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, each after its children."""
        for child in self.children:
            yield from child.walk()
        yield self


def read_tree(path: Path) -> Node:
    """Raises `ModelError`. A title, branch lengths and comments are passed over."""
    source = read_source(path, MAX_TREE_BYTES)
    try:
        return parse_tree(source.text)
    except ValueError as error:
        cause, offset = error.args
        message = f"`{path.name}` is not a tree in the Newick format. {cause}"
        raise bad_tree(path, message, source.position(offset)[0] + 1) from error


def parse_tree(text: str) -> Node:
    """Raises `ValueError` with the cause and its offset, which the `newick` package would not tell."""
    if not text.strip():
        raise ValueError("It is empty.", 0)
    tree, end = _node(text, 0 if _OPENING.match(text) else _after(_TITLE, text, 0), 0, set())
    if (end := _after(_END, text, end)) < len(text):
        cause = "Its brackets do not match." if text[end] == ")" else "It must hold one tree, with brackets around all."
        raise ValueError(cause, end)
    return tree


def bad_tree(path: Path, message: str, line: int = 1) -> ModelError:
    return ModelError([Diagnostic("bad-tree", "error", message, at_line(path, line))])


def _node(text: str, start: int, depth: int, leaves: set[str]) -> tuple[Node, int]:
    """The node that starts there, and where it ends."""
    children = []
    if (place := _after(_OPENING, text, start)) > start:
        if depth == MAX_DEPTH:
            raise ValueError(f"It is nested deeper than the limit of {MAX_DEPTH}.", place)
        while text[place - 1] != ")":
            child, place = _node(text, place, depth + 1, leaves)
            if _after(_END, text, place) == len(text):
                raise ValueError("Its brackets do not match.", place)
            if text[place] not in ",)":
                raise ValueError(f"Expected `,` or `)` before {quoted(tidy(text[place : place + 20]))}.", place)
            children.append(child)
            place += 1
    label = _LABEL.match(text, place)
    assert label, "Every part of a label is optional."
    name = _unquoted(label[1] or "")
    if not children:
        if not name or name in leaves:
            raise ValueError(f"{quoted(name)} occurs twice." if name else "A language has no name.", label.end())
        leaves.add(name)
    return Node(name, tuple(children)), label.end()


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    return match.end() if (match := pattern.match(text, start)) else start


def _unquoted(name: str) -> str:
    is_quoted = len(name) > 1 and name[0] + name[-1] in ("''", '""', "‘’", "“”")
    return tidy(name[1:-1].replace("''", "'") if is_quoted else name)
