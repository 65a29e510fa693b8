"""The meaning of a JSON or YAML config, the format of PSL 2.4."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast, get_args

from psl_lsp.diagnostics import shortened
from psl_lsp.model.config import ArgumentType, Config, DataSource, Partition, Predicate, RuleSource, Split
from psl_lsp.model.declarations import register, report_external, signature_of
from psl_lsp.model.evaluations import read_evaluations
from psl_lsp.model.markup.excerpts import excerpt_of
from psl_lsp.model.markup.nodes import Items, Mapping, Node, Row, Scalar, Tree, is_null
from psl_lsp.model.markup.shapes import entries_of, fields_of, flag_of, items_of, path_of, scalar_of
from psl_lsp.model.options import default_type, read_options
from psl_lsp.model.table_sources import data_source

_PHASES: tuple[Split, ...] = ("learn", "validation", "infer")
RUNTIME_KEYS = ("predicates", "rules", "options", *_PHASES)
PREDICATE_KEYS = (
    *get_args(Partition),
    "arity",
    "types",
    "force-open",
    "evaluations",
    "options",
    "function",
    "type",
    "name",
)


def read_runtime_config(tree: Tree) -> Config:
    config = Config(tree.source)
    top = fields_of(tree, tree.root, RUNTIME_KEYS)
    sections: dict[Split, dict[str, Node]] = {"all": top}
    sections |= {phase: fields_of(tree, top.get(phase), ("rules", "options")) for phase in _PHASES}
    for split, section in sections.items():
        config.rules.extend(_rules(tree, section.get("rules"), split))
        config.options.extend(read_options(tree, section.get("options"), split))
    default = default_type(config)
    for key, value in entries_of(tree, top.get("predicates"), "a mapping with keys such as `Knows/2`"):
        if predicate := _predicate(tree, key, value, default):
            register(tree, key, predicate, config.predicates)
    return config


def _rules(tree: Tree, node: Node | None, split: Split) -> Iterator[RuleSource]:
    if isinstance(node, Scalar) and not is_null(node):
        if node.text.rstrip().endswith((")", " .", ").", "^2", "^1", "}")):
            tree.error(node, "A single text under `rules` is the path of a rule file. Put rules in a list.")
        elif path := path_of(tree, node):
            yield RuleSource(split, path, tree.locate(node))
        return
    for item in items_of(tree, node, "the path of a rule file, or a list of rules"):
        if not isinstance(item, Scalar):
            tree.error(item, "Expected a rule in quotes.")
        elif item.text.endswith(".psl") and "(" not in item.text:
            tree.error(item, "A list under `rules` holds rules. To name a rule file, give its path without a list.")
        else:
            yield RuleSource(split, excerpt_of(tree, item), tree.locate(item))


def _predicate(tree: Tree, key: Scalar, node: Node, default: ArgumentType) -> Predicate | None:
    fields = fields_of(tree, node, PREDICATE_KEYS)
    predicate = signature_of(tree, key, fields.get("types"), fields.get("arity"), default)
    if predicate is None:
        return None
    if is_null(node):
        tree.differs(key, "LINQS refuses a predicate with nothing after its name. Write `{}`.")
    sources = [source for partition in get_args(Partition) for source in _data(tree, fields.get(partition), partition)]
    return replace(
        predicate,
        sources=tuple(sources),
        declared_open=flag_of(tree, fields.get("force-open")) or None,
        external=_is_external(tree, predicate.name, fields),
        evaluations=tuple(read_evaluations(tree, fields.get("evaluations"), predicate.arity)),
    )


def _is_external(tree: Tree, name: str, fields: dict[str, Node]) -> bool:
    if function := scalar_of(tree, fields.get("function"), "the name of a Java class"):
        report_external(tree, function, name, f"the Java function `{shortened(function.text.rpartition('.')[2])}`")
        return True
    kind = scalar_of(tree, fields.get("type"), "the name of a Java class")
    if kind and (class_name := shortened(kind.text.rpartition(".")[2])) != "StandardPredicate":
        report_external(
            tree, kind, name, f"a {'neural' if 'Deep' in class_name else 'Java'} predicate (`{class_name}`)"
        )
        return True
    return False


def _data(tree: Tree, node: Node | None, partition: Partition) -> Iterator[DataSource]:
    lists = fields_of(tree, node, get_args(Split)) if isinstance(node, Mapping) else {"all": node}
    for name, entries in lists.items():
        split = cast("Split", name)
        if isinstance(entries, Scalar) and not is_null(entries):
            bracketed = f"[{tree.source.text[entries.start : entries.end]}]"
            fix = tree.replacement("Put the path in a list", entries, bracketed, safe=True)
            tree.differs(entries, "LINQS refuses a path that is not in a list.", fix)
            entries = Items(entries.start, entries.end, [entries])
        for item in items_of(tree, entries, "a list of paths and rows"):
            if isinstance(item, Row):
                yield DataSource(partition, split, item.cells, tree.locate(item))
            elif not isinstance(item, Scalar | Mapping):
                tree.error(item, "Expected the path of a data file, or a row: a list of arguments and perhaps a value.")
            elif source := data_source(tree, item, partition, split):
                yield source
