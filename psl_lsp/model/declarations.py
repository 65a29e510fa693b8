"""The part of declaring a predicate that `.data` files and runtime configs share: its name, arity and types."""

import re
from typing import cast, get_args

from psl_lsp.diagnostics import Diagnostic, counted, shortened
from psl_lsp.model.config import ArgumentType, Predicate
from psl_lsp.model.markup.nodes import Node, Scalar, Tree
from psl_lsp.model.markup.shapes import choice_of, items_of, scalar_of, word_span
from psl_lsp.source import Location, Span
from psl_lsp.syntax.tokens import NAME

MAX_ARITY = 100

_SIGNATURE = re.compile(rf"({NAME})(?:/([0-9]{{1,9}}))?")


def signature_of(
    tree: Tree, key: Scalar, types: Node | None, arity: Node | None = None, default: ArgumentType = "UniqueStringID"
) -> Predicate | None:
    """A predicate without data. Its arity may follow its name, be given apart, or be the number of its types."""
    signature = _SIGNATURE.fullmatch(key.text)
    if not signature:
        tree.error(key, f"Expected a predicate's name and arity, such as `Knows/2`, but found `{shortened(key.text)}`.")
        return None
    name = signature[1]
    given = [
        cast("ArgumentType", choice_of(tree, item, get_args(ArgumentType), "type") or default)
        for item in items_of(tree, types, "a list of types")
    ]
    counts = [int(signature[2])] if signature[2] else []
    if number := scalar_of(tree, arity, "a number"):
        if re.fullmatch(r"\+?[0-9]{1,9}", number.text):
            counts.append(int(number.text))
        else:
            tree.error(number, "Expected a whole number.")
    if given:
        counts.append(len(given))
    if not counts:
        tree.error(key, f"`{name}` has no arity. Write the number of its arguments after the name, as in `{name}/2`.")
        return None
    if not 1 <= counts[0] <= MAX_ARITY:
        tree.error(key, f"A predicate has from 1 to {MAX_ARITY} arguments.")
        return None
    if other := [count for count in counts if count != counts[0]]:
        tree.error(key, f"`{name}` is declared both with {counted(counts[0], 'argument')} and with {other[0]}.")
    start, end = word_span(key)
    location = tree.locate(Span(start, min(start + len(name), end)))
    columns = tuple(given) if len(given) == counts[0] else (default,) * counts[0]
    return Predicate(name, columns, location, has_default_types=not given)


def register(tree: Tree, key: Scalar, predicate: Predicate, predicates: dict[str, Predicate]) -> None:
    first = predicates.setdefault(predicate.key, predicate)
    if first is not predicate:
        line = first.location.line + 1
        tree.error(key, f"`{first.name}` is already declared on line {line}. Names of predicates ignore case.")


def closed_target(predicate: Predicate, location: Location) -> Diagnostic:
    message = f"`{predicate.name}` has targets but is declared `closed`, so none of them could be inferred."
    return Diagnostic("closed-target", "error", message, location)


def report_external(tree: Tree, at: Node, name: str, kind: str) -> None:
    message = f"`{name}` is {kind}, which psl-lsp cannot run. Compute its values and list them as observations."
    tree.report("unsupported-feature", "warning", at, message)
