"""Reading a config of any format, and telling PSL's configs from other files of those formats."""

import re
from dataclasses import replace

from psl_lsp.diagnostics import errors_in
from psl_lsp.model.caching import cached_per_file
from psl_lsp.model.config import Config
from psl_lsp.model.data_config import DATA_FILE_KEYS, read_data_config
from psl_lsp.model.markup.json_tree import parse_json
from psl_lsp.model.markup.nodes import Mapping, Tree, is_null
from psl_lsp.model.runtime_config import PREDICATE_KEYS, RUNTIME_KEYS, read_runtime_config
from psl_lsp.source import Source, Span
from psl_lsp.syntax.document import Excerpt, Fragment
from psl_lsp.syntax.tokens import COMMENT, NAME

CONFIG_SUFFIXES = (".json", ".yaml", ".yml", ".data")
# A longer file is parsed only if it starts like a config.
SHORT_FILE = 50_000

_KEYS = {*RUNTIME_KEYS, *DATA_FILE_KEYS}
_OPENING = re.compile(rf"""(?:[\s\ufeff{{]++|{COMMENT}|---|%YAML.*)*+["']?(?:{"|".join(_KEYS)})["']?\s*:""")
_PREDICATES_KEY = re.compile(r"""predicates["']?\s*:""")
_SIGNATURE = re.compile(rf"{NAME}/[0-9]+")
# These tell a config whose structure is lost, as after indenting with tabs or mistyping `predicates`.
_DATA_DECLARATION = re.compile(rf"(?m)^[^\S\n]*+{NAME}/[0-9]+[^\S\n]*+:\s*+(?:open|closed)\b")
_FIRST_DECLARATION = re.compile(rf"""(?im)^predicates\s*+:(?:\s++|#.*+)*+["']?{NAME}/[0-9]+["']?\s*+:""")


@cached_per_file(16)
def read_config(source: Source) -> Config:
    """Never raises. The format goes by the file's suffix."""
    parsed = parse_tree(source)
    tree = replace(parsed, diagnostics=list(parsed.diagnostics))
    suffix = source.path.suffix.lower()
    config = read_data_config(tree) if suffix == ".data" else read_runtime_config(tree)
    start = Span(0, len(source.line(0)))
    if is_null(tree.root):
        tree.error(start, "This config is empty. It needs `predicates`.")
    if suffix == ".yml":
        tree.differs(start, "LINQS refuses a config whose name ends in `.yml`. Rename it to end in `.yaml`.")
    if source.byte_order_mark and tree.is_json:
        tree.differs(start, "LINQS refuses JSON that starts with a byte-order mark. Save the file as plain UTF-8.")
    # After a syntax error, other findings would mostly be about what the parser had to guess.
    diagnostics = sorted(errors_in(parsed.diagnostics) or tree.diagnostics, key=lambda found: found.location)
    whole_file = Excerpt(source, source.text, 0)
    return replace(
        config,
        comments=[Fragment(whole_file, span) for span in tree.comments],
        diagnostics=diagnostics,
        complete=not any(found.code == "bad-config" for found in errors_in(diagnostics)),
    )


def is_psl_config(source: Source) -> bool:
    """Whether a file has `predicates` in PSL's sense. One with errors counts if that much can be made out."""
    if source.path.suffix.lower() not in CONFIG_SUFFIXES:
        return False
    if len(source.text) > SHORT_FILE and not starts_like_config(source.text):
        return False
    if (_DATA_DECLARATION if source.path.suffix.lower() == ".data" else _FIRST_DECLARATION).search(source.text):
        return True
    if not _PREDICATES_KEY.search(source.text):
        return False
    root = parse_tree(source).root
    if not isinstance(root, Mapping) or (predicates := root.get("predicates")) is None:
        return False
    if not isinstance(predicates, Mapping) and not is_null(predicates):
        return False
    declarations = list(predicates.effective().values()) if isinstance(predicates, Mapping) else []
    if any(_SIGNATURE.fullmatch(key.text) for key, _ in declarations):
        return True
    if not root.effective().keys() <= _KEYS:
        return False
    properties = {name for _, value in declarations if isinstance(value, Mapping) for name in value.effective()}
    is_data_file = source.path.suffix.lower() == ".data"
    return is_data_file or not declarations or not properties.isdisjoint(set(PREDICATE_KEYS) - {"name", "type"})


def starts_like_config(text: str) -> bool:
    return _OPENING.match(text) is not None


@cached_per_file(4)
def parse_tree(source: Source) -> Tree:
    if source.path.suffix.lower() == ".json":
        return parse_json(source)
    # Importing PyYAML takes a noticeable part of a short run.
    from psl_lsp.model.markup.yaml_tree import parse_yaml

    return parse_yaml(source)
