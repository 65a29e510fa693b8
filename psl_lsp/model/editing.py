"""Edits to a config that keep to the way in which it is written."""

import re

from psl_lsp.diagnostics import Edit, errors_in
from psl_lsp.model.config import Config, Predicate
from psl_lsp.model.markup.nodes import Mapping, Node, Tree, is_null
from psl_lsp.model.options import default_type
from psl_lsp.model.reading import parse_tree
from psl_lsp.source import Span

_REST_OF_LINE = re.compile(r"[ \t]*+(,?)[ \t]*+(?:(?:#|//)[^\r\n]*|/\*[^\r\n]*?\*/[ \t]*)?(?=[\r\n]|\Z)")


def declare_predicate(
    config: Config, name: str, arity: int, *, is_open: bool = False, like: Predicate | None = None
) -> Edit | None:
    """The edit that declares a predicate without data, and with the argument types of `like` if that is given.

    None if the predicate is declared already, or the config's syntax is broken.
    """
    tree = parse_tree(config.source)
    root = tree.root
    if name.upper() in config.predicates or errors_in(tree.diagnostics) or not isinstance(root, Mapping):
        return None
    section = root.get("predicates")
    mark = _quote_mark(tree, section if isinstance(section, Mapping) and section.entries else root)
    types = like.types if like and like.arity == arity and set(like.types) != {default_type(config)} else ()
    properties = [f"{mark}types{mark}: [{', '.join(mark + kind + mark for kind in types)}]"] if types else []
    if config.source.path.suffix.lower() == ".data":
        word = "open" if is_open else "closed"
        value = f"[{word}, {{{properties[0]}}}]" if properties else word
    else:
        value = "{" + ", ".join(properties + [f"{mark}force-open{mark}: true"] * is_open) + "}"
    entry = f"{mark}{name}/{arity}{mark}: {value}"
    if isinstance(section, Mapping):
        return _append(tree, section, entry)
    if _is_bracketed(tree, root):
        body = f" {{{entry}}}"
    else:
        body = f"{tree.source.newline}{_indent_at(tree, root.start)}{_indent_step(tree, root)}{entry}"
    if section is None:
        return _append(tree, root, f"{mark}predicates{mark}:{body}")
    if not is_null(section):
        return None
    start = len(tree.source.text[: section.start].rstrip(" "))
    return Edit(tree.locate(Span(start, section.end)), body)


def _append(tree: Tree, mapping: Mapping, entry: str) -> Edit:
    text = tree.source.text
    if not mapping.entries:
        return Edit(tree.locate(Span(mapping.start + 1, mapping.start + 1)), entry)
    key, value = mapping.entries[-1]
    new_line = tree.source.newline + _indent_at(tree, key.start)
    if not _is_bracketed(tree, mapping):
        line, _ = tree.source.position(len(text[: mapping.end].rstrip()))
        end = tree.source.offset(line, len(text))
        return Edit(tree.locate(Span(end, end)), new_line + entry)
    if value.start < key.start:
        # The value is an alias, and its node is where the anchor is.
        return Edit(tree.locate(Span(key.start, key.start)), f"{entry}, ")
    rest = _REST_OF_LINE.match(text, value.end)
    if not rest:
        return Edit(tree.locate(Span(value.end, value.end)), f", {entry}")
    # A comment stays on its line, and a trailing comma stays trailing.
    return Edit(tree.locate(Span(*rest.span())), f"{'' if rest[1] else ','}{rest[0]}{new_line}{entry}{rest[1]}")


def _quote_mark(tree: Tree, mapping: Mapping) -> str:
    style = mapping.entries[-1][0].style if mapping.entries else ""
    return style if style in ("'", '"') else '"' * tree.is_json


def _is_bracketed(tree: Tree, node: Node) -> bool:
    return tree.source.text.startswith("{", node.start)


def _indent_at(tree: Tree, offset: int) -> str:
    line = tree.source.line(tree.source.position(offset)[0])
    return line.removesuffix(line.lstrip())


def _indent_step(tree: Tree, root: Mapping) -> str:
    steps = (
        _indent_at(tree, value.start).removeprefix(_indent_at(tree, key.start))
        for key, value in root.entries
        if isinstance(value, Mapping) and not _is_bracketed(tree, value)
    )
    return next(steps, "") or "  "
