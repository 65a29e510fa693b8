"""Reading a model's data. Each source becomes `Rows`, and the rows of each predicate become its table."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.files import stamp_of
from psl_lsp.model.config import ArgumentType, Config, DataSource, Generated, Given, Partition, Predicate, Query, Split
from psl_lsp.model.data.generated import generate
from psl_lsp.model.data.inline import read_inline
from psl_lsp.model.data.rows import Rows
from psl_lsp.model.data.tables import Part, build_table, truth_severity
from psl_lsp.model.data.text_files import read_text_file
from psl_lsp.model.facts import Facts
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent

_Stamps = dict[Path, tuple[int, ...] | None]
_Key = tuple[object, tuple[int, ...], tuple[str, ...], str, tuple[ArgumentType, ...]]
_Files = dict[_Key, Rows]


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
        if (load.split, load.stamps, load.config.complete) == (
            split,
            stamps,
            config.complete,
        ) and load.config.predicates == config.predicates:
            return load.facts
    known = {key: rows for load in recent for key, rows in load.files.items()}
    files = _read_files(config, split, stamps, known, progress, connect=connect)
    facts = _facts(config, split, stamps, files)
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
    files = {key: known[key] for key in wanted if key in known}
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

    return (
        read_parquet(content, source, predicate) if source.is_parquet else read_csv(content, source.columns, predicate)
    )


def _facts(config: Config, split: Split, stamps: _Stamps, files: _Files) -> Facts:
    parts = {key: _parts(config.predicates[key], split, stamps, files) for key in sorted(config.predicates)}
    whole = {key for key, found in parts.items() if _is_complete(config.predicates[key], found, split)}
    for key, part, is_whole in list(_generated(config, parts, whole)):
        parts[key].append(part)
        if not (is_whole and part.rows.complete):
            whole.discard(key)
    every = [part for found in parts.values() for part in found]
    constants = sorted(_constants(part for part in every if part.partition != "truth"))
    codes = dict(zip(constants, count(), strict=False))
    # Constants that only truth data has are no part of the facts. They get codes after the others.
    strays = sorted(_constants(part for part in every if part.partition == "truth").difference(codes))
    codes.update(zip(strays, count(len(constants)), strict=False))
    all_constants = constants + strays if strays else constants

    facts, first_atom = Facts(constants, {}), 0
    for key, found in parts.items():
        predicate = config.predicates[key]
        table, findings = build_table(predicate, found, all_constants, codes, split)
        complete = config.complete and key in whole
        facts.tables[key] = replace(table, first_atom=first_atom, complete=complete)
        first_atom += len(table)
        # Truth would look stray only because its targets could not be read.
        findings = [finding for finding in findings if complete or finding.code != "truth-without-target"]
        facts.diagnostics.extend([*(finding for part in found for finding in _findings_of(part, split)), *findings])
    facts.diagnostics[:] = dict.fromkeys(facts.diagnostics)
    return facts


def _parts(predicate: Predicate, split: Split, stamps: _Stamps, files: _Files) -> list[Part]:
    parts = []
    inline: dict[Partition, dict[int, tuple[str, ...]]] = defaultdict(dict)
    for index, source in enumerate(predicate.sources):
        if source.split not in ("all", split):
            continue
        if isinstance(source.content, tuple):
            inline[source.partition][index] = source.content
        elif (key := _key(predicate, source, stamps)) and key in files:
            parts.append(Part(source.partition, index, files[key]))
    return parts + [Part(partition, None, read_inline(predicate, rows)) for partition, rows in inline.items()]


def _generated(config: Config, parts: dict[str, list[Part]], whole: set[str]) -> Iterator[tuple[str, Part, bool]]:
    """For each predicate with generated targets: its key, those targets, and whether all data behind them is there."""
    for key, predicate in config.predicates.items():
        for index, source in enumerate(predicate.sources):
            if isinstance(generated := source.content, Generated):
                is_whole = all(other in whole for domain in generated.domains for other, _ in domain.columns)
                rows = generate(predicate, generated, source.location, parts, is_whole=is_whole)
                yield key, Part("targets", index, rows), is_whole


def _constants(parts: Iterable[Part]) -> set[str]:
    return set().union(*(column for part in parts for column in part.rows.constants))


def _is_complete(predicate: Predicate, parts: list[Part], split: Split) -> bool:
    sources = [*predicate.sources_of("observations", split), *predicate.sources_of("targets", split)]
    to_read = sum(not isinstance(source.content, tuple | Generated) for source in sources)
    return (
        not predicate.external
        and to_read == sum(part.source is not None for part in parts if part.partition != "truth")
        and all(part.rows.complete for part in parts if part.partition != "truth")
    )


def _findings_of(part: Part, split: Split) -> list[Diagnostic]:
    if part.partition != "truth":
        return part.rows.diagnostics
    severity = truth_severity(split)
    return [
        replace(found, severity=severity) if found.severity == "error" else found for found in part.rows.diagnostics
    ]
