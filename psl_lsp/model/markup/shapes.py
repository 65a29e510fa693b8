"""Nodes as the shapes that a reader expects. A node of another shape is reported and yields nothing."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from psl_lsp.diagnostics import Fix, listed, shortened
from psl_lsp.files import named_path
from psl_lsp.model.markup.nodes import Items, Mapping, Node, Scalar, Tree, is_merge_key, is_null
from psl_lsp.source import Span
from psl_lsp.spelling import nearest

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def entries_of(tree: Tree, node: Node | None, what: str) -> list[tuple[Scalar, Node]]:
    if not isinstance(node, Mapping):
        _expect(tree, node, what)
        return []
    last = node.effective()
    for key, _ in node.entries:
        if not is_merge_key(key) and (winner := last[key.text][0]) is not key:
            line = tree.locate(winner).line + 1
            message = f"This entry has no effect, because `{shortened(key.text)}` is given again on line {line}."
            tree.report("bad-config", "warning", key, message)
    return list(last.values())


def fields_of(tree: Tree, node: Node | None, known: Collection[str]) -> dict[str, Node]:
    """The entries of a mapping that has a fixed set of keys."""
    fields = {}
    for key, value in entries_of(tree, node, f"a mapping with keys such as `{next(iter(known))}`"):
        if choice_of(tree, key, known, "key"):
            fields[key.text] = value
    return fields


def items_of(tree: Tree, node: Node | None, what: str) -> list[Node]:
    if isinstance(node, Items):
        return node.items
    _expect(tree, node, what)
    return []


def scalar_of(tree: Tree, node: Node | None, what: str) -> Scalar | None:
    if isinstance(node, Scalar) and not is_null(node):
        return node
    _expect(tree, node, what)
    return None


def choice_of(tree: Tree, node: Node, known: Collection[str], noun: str) -> str | None:
    if isinstance(node, Scalar) and node.text in known:
        return node.text
    choices = listed([f"`{word}`" for word in known], "or")
    if not isinstance(node, Scalar) or not node.text:
        tree.error(node, f"Expected {choices}.")
    elif meant := nearest(node.text, known):
        tree.error(
            node, f"Unknown {noun} `{shortened(node.text)}`. Did you mean `{meant}`?", respelling(tree, node, meant)
        )
    else:
        tree.error(node, f"Unknown {noun} `{shortened(node.text)}`. Expected {choices}.")
    return None


def flag_of(tree: Tree, node: Node | None) -> bool | None:
    flag = as_flag(node.text) if isinstance(node, Scalar) else None
    if flag is None:
        _expect(tree, node, "`true` or `false`")
    return flag


def as_flag(text: str) -> bool | None:
    return _FLAGS.get(text.lower())


def path_of(tree: Tree, node: Node) -> Path | None:
    """Paths are relative to the config."""
    if not isinstance(node, Scalar) or is_null(node) or not node.text:
        tree.error(node, "Expected the path of a file.")
        return None
    if control := re.search(r"[\x00-\x1f\ud800-\udfff]", node.text):
        tree.error(node, f"This path holds the control character `{shortened(control[0])}`. Write `/` between folders.")
        return None
    if re.match(r"\w[\w+:]+://", node.text):
        # A message about a missing file would repeat the URL, with any password in it.
        tree.error(node, "Expected the path of a file, not a URL. A table is named like `{database: $NAME, table: t}`.")
        return None
    if "\\" in node.text and os.sep != "\\":
        tree.differs(node, "LINQS finds a path with backslashes on Windows only. Write `/` between folders.")
    return named_path(node.text.replace("\\", "/"), tree.source.path.parent)


def word_span(scalar: Scalar) -> Span:
    """The span of a scalar without its quotes."""
    quotes = scalar.style in ("'", '"') and scalar.end - scalar.start > 1
    return Span(scalar.start + quotes, scalar.end - quotes)


def respelling(tree: Tree, scalar: Scalar, meant: str) -> Fix:
    return tree.replacement(f"Replace with `{meant}`", word_span(scalar), meant, safe=False)


def _expect(tree: Tree, node: Node | None, what: str) -> None:
    if node is not None and not is_null(node):
        line = tree.locate(node).line
        tree.error(Span(node.start, min(node.end, tree.source.offset(line, node.end))), f"Expected {what}.")
