"""Reading a model's data. Each source becomes `Rows`, and the rows of each predicate become its table."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.files import stamp_of
from psl_lsp.model.config import ArgumentType, Config, Partition, Predicate, Split
from psl_lsp.model.data.inline import read_inline
from psl_lsp.model.data.rows import Rows
from psl_lsp.model.data.tables import Part, build_table, truth_severity
from psl_lsp.model.data.text_files import read_text_file
from psl_lsp.model.facts import Facts
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent

_Stamps = dict[Path, tuple[int, ...] | None]
_Files = dict[tuple[Path, tuple[int, ...], str, tuple[ArgumentType, ...]], Rows]


def load_facts(model: Model, progress: Progress = silent) -> Facts:
    """Bad rows are left out and reported. A missing file is left out too, and is the model's to report."""
    config, split = model.config, model.split
    if config is None:
        return Facts([], {})
    stamps = {path: stamp_of(path) for path, source in config.data_files if source.split in ("all", split)}
    recent = list(_recent)
    for load in recent:
        if (load.split, load.stamps, load.config.complete) == (
            split,
            stamps,
            config.complete,
        ) and load.config.predicates == config.predicates:
            return load.facts
    files = _read_files(
        config, split, stamps, {key: rows for load in recent for key, rows in load.files.items()}, progress
    )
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


def _read_files(config: Config, split: Split, stamps: _Stamps, known: _Files, progress: Progress) -> _Files:
    wanted = {
        (source.content, stamp, predicate.name, predicate.types): predicate
        for predicate in config.predicates.values()
        for source in predicate.sources
        if isinstance(source.content, Path) and source.split in ("all", split) and (stamp := stamps[source.content])
    }
    files = {key: known[key] for key in wanted if key in known}
    sizes = {key: key[1][0] for key in wanted if key not in known}
    total, done = max(sum(sizes.values()), 1), 0
    for key, size in sizes.items():

        def advance(part: float, before: int = done, size: int = size) -> None:
            progress("Reading data", (before + part * size) / total)

        files[key] = read_text_file(key[0], wanted[key], advance)
        done += size
    return files


def _facts(config: Config, split: Split, stamps: _Stamps, files: _Files) -> Facts:
    parts = {key: _parts(config.predicates[key], split, stamps, files) for key in sorted(config.predicates)}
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
        complete = config.complete and _is_complete(predicate, found, split, stamps)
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
        elif stamp := stamps[source.content]:
            parts.append(Part(source.partition, index, files[source.content, stamp, predicate.name, predicate.types]))
    return parts + [Part(partition, None, read_inline(predicate, rows)) for partition, rows in inline.items()]


def _constants(parts: Iterable[Part]) -> set[str]:
    return set().union(*(column for part in parts for column in part.rows.constants))


def _is_complete(predicate: Predicate, parts: list[Part], split: Split, stamps: _Stamps) -> bool:
    sources = [*predicate.sources_of("observations", split), *predicate.sources_of("targets", split)]
    return (
        not predicate.external
        and all(stamps[source.content] for source in sources if isinstance(source.content, Path))
        and all(part.rows.complete for part in parts if part.partition != "truth")
    )


def _findings_of(part: Part, split: Split) -> list[Diagnostic]:
    if part.partition != "truth":
        return part.rows.diagnostics
    severity = truth_severity(split)
    return [
        replace(found, severity=severity) if found.severity == "error" else found for found in part.rows.diagnostics
    ]
