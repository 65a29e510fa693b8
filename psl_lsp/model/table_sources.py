"""The entries of a config that name a table with columns: in a CSV or Parquet file, or in a database."""

import re
from pathlib import Path

from psl_lsp.files import named_path
from psl_lsp.model.config import DataSource, Partition, Query, Split
from psl_lsp.model.markup.nodes import Mapping, Node, Tree
from psl_lsp.model.markup.shapes import fields_of, items_of, path_of, scalar_of

EXPORT_ADVICE = "`psl-lsp export` writes the model as files that it runs."

_KEYS = ("file", "columns", "database", "schema", "table", "query")
_SPREADSHEETS = (".xlsx", ".xls", ".ods")
_SQLITE = re.compile(r"sqlite:///([^?\x00-\x1f\ud800-\udfff]+)")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}", re.ASCII)


def data_source(tree: Tree, node: Node, partition: Partition, split: Split) -> DataSource | None:
    """`node` is a path, or a mapping that names a table."""
    if isinstance(node, Mapping):
        return _table_source(tree, node, partition, split)
    if (path := _data_path(tree, node)) is None:
        return None
    source = DataSource(partition, split, path, tree.locate(node))
    if source.is_parquet:
        tree.differs(node, f"LINQS reads no Parquet files. {EXPORT_ADVICE}")
    return source


def _data_path(tree: Tree, node: Node) -> Path | None:
    path = path_of(tree, node)
    if path and path.suffix.lower() in _SPREADSHEETS:
        tree.error(node, "A spreadsheet cannot be read. Save the sheet as CSV in UTF-8, and name that file.")
        return None
    return path


def _table_source(tree: Tree, node: Mapping, partition: Partition, split: Split) -> DataSource | None:
    fields = fields_of(tree, node, _KEYS)
    names = [scalar_of(tree, item, "a column's name") for item in items_of(tree, fields.pop("columns", None), "a list")]
    columns = tuple(name.text for name in names if name)
    if fields.keys() == {"file"}:
        if (path := _data_path(tree, fields["file"])) is None:
            return None
        tree.differs(node, f"LINQS takes only the bare path of a tab-separated file. {EXPORT_ADVICE}")
        return DataSource(partition, split, path, tree.locate(fields["file"]), columns)
    if fields.keys() not in ({"database", "query"}, {"database", "table"}, {"database", "schema", "table"}):
        tree.error(node, "Expected either a `file`, or a `database` with a `table` or a `query`.")
        return None
    if (query := _query(tree, fields)) is None:
        return None
    tree.differs(node, f"LINQS reads no rows from a database. {EXPORT_ADVICE}")
    return DataSource(partition, split, query, tree.locate(node), columns)


def _query(tree: Tree, fields: dict[str, Node]) -> Query | None:
    scalars = {key: scalar_of(tree, node, "a text") for key, node in fields.items()}
    texts = {key: scalar.text if scalar else "" for key, scalar in scalars.items()}
    if empty := [key for key, text in texts.items() if not text.strip(" \t\r\n;")]:
        tree.error(fields[empty[0]], f"`{empty[0]}` needs a text.")
        return None
    select = texts.get("query", "").rstrip(" \t\r\n;")
    # A second statement could end the read-only transaction, and only the database can tell where a string ends.
    if ";" in select:
        tree.error(fields["query"], "A query is one `SELECT`, with no `;` inside it, not even in quotes or a comment.")
        return None
    what = (texts.get("schema", ""), texts.get("table", ""), select)
    if variable := _VARIABLE.fullmatch(texts["database"]):
        return Query(variable[1] or variable[2], *what)
    if file := _SQLITE.fullmatch(texts["database"]):
        return Query(named_path(file[1], tree.source.path.parent), *what)
    # Drivers add passwords from the environment to a URL, so a config must not choose the host.
    message = (
        "Expected `sqlite:///FILE`, or `$NAME` for an environment variable that holds the whole URL. "
        "A config names no server and no password."
    )
    tree.error(fields["database"], message)
    return None
