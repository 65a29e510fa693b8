"""The meaning of a `.data` file, the config of PSL up to 2.3."""

from dataclasses import replace
from typing import get_args

from psl_lsp.diagnostics import Edit, Fix, Related, shortened
from psl_lsp.model.config import Config, Partition, Predicate
from psl_lsp.model.declarations import closed_target, register, report_external, signature_of
from psl_lsp.model.markup.nodes import MAX_FINDINGS, Items, Mapping, Node, Scalar, Tree, is_null
from psl_lsp.model.markup.shapes import choice_of, entries_of, fields_of, respelling, word_span
from psl_lsp.model.table_sources import data_source
from psl_lsp.spelling import nearest

DATA_FILE_KEYS = ("predicates", *get_args(Partition))
_WORDS = ("open", "closed", "block")
_PROPERTIES = ("types", "implementation", "modeltype", "config")
_EXTERNAL = {"implementation": "a Java function", "modeltype": "a neural predicate"}


def read_data_config(tree: Tree) -> Config:
    sections = fields_of(tree, tree.root, DATA_FILE_KEYS)
    predicates: dict[str, Predicate] = {}
    closing_words: dict[str, Scalar] = {}
    declarations = entries_of(tree, sections.get("predicates"), "entries such as `Knows/2: open`")
    for key, value in declarations:
        words, properties = _properties(tree, value)
        if predicate := _declaration(tree, key, words, properties):
            register(tree, key, predicate, predicates)
            if predicate.declared_open is False:
                closing_words[predicate.key] = words["closed"]
    attempted = {key.text.partition("/")[0].upper() for key, _ in declarations}
    for partition in get_args(Partition):
        for key, value in entries_of(tree, sections.get(partition), "entries such as `Knows: knows.txt`"):
            name = key.text.upper()
            if name in predicates:
                predicates[name] = _with_data(tree, predicates[name], partition, key, value)
                if name in closing_words and partition == "targets":
                    _report_closed(tree, predicates[name], key, closing_words[name])
            elif name not in attempted:
                _report_unknown(tree, key, predicates)
    return Config(tree.source, predicates)


def _properties(tree: Tree, node: Node) -> tuple[dict[str, Scalar], dict[str, Node]]:
    words: dict[str, Scalar] = {}
    properties: dict[str, Node] = {}
    for item in node.items if isinstance(node, Items) else [node]:
        if isinstance(item, Mapping):
            properties |= fields_of(tree, item, _PROPERTIES)
        elif isinstance(item, Scalar) and item.text != item.text.lower() and item.text.lower() in _WORDS:
            word = item.text.lower()
            fix = tree.replacement(f"Replace with `{word}`", word_span(item), word, safe=True)
            tree.differs(item, f"LINQS only knows `{word}` in lower case.", fix)
            words[word] = item
        elif not is_null(item) and choice_of(tree, item, _WORDS, "word") and isinstance(item, Scalar):
            words[item.text] = item
        elif not is_null(item):
            words["?"] = Scalar(item.start, item.end, "")
    return words, properties


def _declaration(tree: Tree, key: Scalar, words: dict[str, Scalar], properties: dict[str, Node]) -> Predicate | None:
    predicate = signature_of(tree, key, properties.get("types"))
    if predicate is None:
        return None
    external = [name for name in _EXTERNAL if name in properties]
    for name in external:
        report_external(tree, properties[name], predicate.name, _EXTERNAL[name])
    if ("open" in words) != ("closed" in words):
        return replace(predicate, declared_open="open" in words, external=bool(external))
    if not external and "?" not in words:
        tree.error(key, f"`{predicate.name}` must be either `open` (it has targets) or `closed` (it is all observed).")
    return replace(predicate, external=bool(external))


def _with_data(tree: Tree, predicate: Predicate, partition: Partition, key: Scalar, value: Node) -> Predicate:
    nodes = value.items if isinstance(value, Items) else [value]
    sources = [source for node in nodes if (source := data_source(tree, node, partition, "all"))]
    mention = tree.locate(word_span(key))
    return replace(predicate, sources=(*predicate.sources, *sources), mentions=(*predicate.mentions, mention))


def _report_closed(tree: Tree, predicate: Predicate, key: Scalar, word: Scalar) -> None:
    declared = tree.locate(word_span(word))
    fix = Fix(f"Declare `{predicate.name}` open", (Edit(declared, "open"),), safe=False)
    related = Related(declared, "Declared `closed` here.")
    tree.diagnostics.append(replace(closed_target(predicate, tree.locate(key)), related=(related,), fixes=(fix,)))


def _report_unknown(tree: Tree, key: Scalar, predicates: dict[str, Predicate]) -> None:
    if len(tree.diagnostics) >= 2 * MAX_FINDINGS:
        return
    message = f"`{shortened(key.text)}` is not declared under `predicates`."
    if meant := nearest(key.text.partition("/")[0], (predicate.name for predicate in predicates.values())):
        tree.report(
            "unknown-predicate", "error", key, f"{message} Did you mean `{meant}`?", respelling(tree, key, meant)
        )
    else:
        tree.report("unknown-predicate", "error", key, message)
