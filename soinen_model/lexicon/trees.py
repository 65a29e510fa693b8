"""Family trees in the Newick format."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import newick

from psl_lsp import Diagnostic, Location, ModelError, read_source

MAX_DEPTH = 200
MAX_TREE_BYTES = 2**20
_QUOTED_OR_COMMENT = re.compile(r"('[^']*'|\[[^\[\]]*\])")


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
    """Raises `ModelError`. Branch lengths and comments are passed over."""
    try:
        return parse_tree(read_source(path, MAX_TREE_BYTES).text)
    except ValueError as error:
        message = f"`{path.name}` is not a tree in the Newick format. {error}"
        raise ModelError([Diagnostic("bad-tree", "error", message, Location(path))]) from error


def parse_tree(text: str) -> Node:
    """Raises `ValueError`."""
    pieces = _QUOTED_OR_COMMENT.split(text)
    bare = "".join(pieces[::2]).strip()
    depths = list(accumulate((character == "(") - (character == ")") for character in bare))
    if not depths or depths[-1] or min(depths) < 0:
        raise ValueError("Its brackets do not match." if depths else "It is empty.")
    if max(depths) > MAX_DEPTH:
        raise ValueError(f"It is nested deeper than the limit of {MAX_DEPTH}.")
    if any(character in ",;" and not depth for character, depth in zip(bare.rstrip(";"), depths, strict=False)):
        raise ValueError("It must hold one tree, with brackets around all languages.")
    # People type names with spaces, which the format allows only in quotes.
    pieces[::2] = [re.sub(r"[^\s(),:;]+(?: +[^\s(),:;]+)+", r"'\g<0>'", piece) for piece in pieces[::2]]
    trees = newick.loads("".join(pieces), strip_comments=True)
    if not trees:
        raise ValueError("It is empty.")
    tree = _convert(trees[0])
    if any(not node.name and not node.children for node in tree.walk()):
        raise ValueError("A language has no name.")
    leaves = Counter(node.name for node in tree.walk() if not node.children)
    if repeated := [name for name, count in leaves.items() if count > 1]:
        raise ValueError(f"`{repeated[0]}` occurs twice.")
    return tree


def _convert(node: Any) -> Node:
    return Node(node.unquoted_name or "", tuple(map(_convert, node.descendants)))
