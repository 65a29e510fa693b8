"""Reading a model's data. Each source becomes `Rows`, which are kept for as long as it does not change."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from psl_lsp.files import stamp_of
from psl_lsp.model.config import ArgumentType, Config, DataSource, Generated, Given, Predicate, Query, Split
from psl_lsp.model.data.assembly import assemble
from psl_lsp.model.data.rows import Rows
from psl_lsp.model.data.text_files import read_text_file
from psl_lsp.model.facts import Facts
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent

_Stamps = dict[Path, tuple[int, ...] | None]
_Key = tuple[object, tuple[int, ...], tuple[str, ...], str, tuple[ArgumentType, ...]]
_Files = dict[_Key | None, Rows]


def load_facts(model: Model, progress: Progress = silent, *, connect: bool = False) -> Facts:
    """Bad rows are left out and reported. A missing file is left out too, and is the model's to report.

    Only an explicit run may `connect` to databases. Otherwise their rows are those of the last such run, if any.
    """
    config, split = model.config, model.split
    if config is None:
        return Facts([], {})
    stamps = {path: stamp_of(path) for path, source in config.data_files if source.split in ("all", split)}
    recent = list(_recent)
    for load in () if connect and config.has_queries else recent:
        has_same_files = (load.split, load.stamps) == (split, stamps)
        if has_same_files and (load.config.complete, load.config.predicates) == (config.complete, config.predicates):
            return load.facts
    known = {key: rows for load in recent for key, rows in load.files.items()}
    files = _read_files(config, split, stamps, known, progress, connect=connect)
    facts = assemble(config, split, lambda predicate, source: files.get(_key(predicate, source, stamps)))
    others = [load for load in recent if (load.config.source.path, load.split) != (config.source.path, split)]
    _recent.clear()
    _recent.extend([*others, _Load(config, split, stamps, files, facts)])
    return facts


@dataclass(frozen=True, eq=False)
class _Load:
    config: Config
    split: Split
    stamps: _Stamps
    files: _Files
    facts: Facts


# The last load of each of the last few models. After an edit, only the files that changed are read again.
_recent: deque[_Load] = deque(maxlen=3)


def _key(predicate: Predicate, source: DataSource, stamps: _Stamps) -> _Key | None:
    """None for a missing file, and for rows that need no reading. A stamp starts with the size of the work."""
    if isinstance(source.content, tuple | Generated):
        return None
    stamp = stamps[source.content] if isinstance(source.content, Path) else (1,)
    return (source.content, stamp, source.columns, predicate.name, predicate.types) if stamp else None


def _read_files(
    config: Config, split: Split, stamps: _Stamps, known: _Files, progress: Progress, *, connect: bool
) -> _Files:
    wanted = {
        key: (predicate, source)
        for predicate in config.predicates.values()
        for source in predicate.sources
        if source.split in ("all", split) and (key := _key(predicate, source, stamps))
    }
    queries = {key for key, (_, source) in wanted.items() if isinstance(source.content, Query)}
    due = (wanted.keys() - known.keys() - queries) | (queries if connect else set())
    files: _Files = {key: known[key] for key in wanted if key in known}
    sizes = {key: key[1][0] for key in wanted if key in due}
    total, done = max(sum(sizes.values()), 1), 0
    for key, size in sizes.items():

        def advance(part: float, before: int = done, size: int = size) -> None:
            progress("Reading data", (before + part * size) / total)

        files[key] = _read(*wanted[key], advance)
        done += size
    return files


def _read(predicate: Predicate, source: DataSource, advance: Callable[[float], None]) -> Rows:
    content = source.content
    if isinstance(content, Query):
        from psl_lsp.model.data.databases import read_query

        return read_query(content, source, predicate, advance)
    if isinstance(content, Given):
        from psl_lsp.model.data.given import read_given

        return read_given(content, source, predicate)
    assert isinstance(content, Path)
    if source.is_plain:
        return read_text_file(content, predicate, advance)
    from psl_lsp.model.data.table_files import read_csv, read_parquet

    if source.is_parquet:
        return read_parquet(content, source, predicate)
    return read_csv(content, source.columns, predicate)
