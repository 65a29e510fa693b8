"""From the rows of every source to the facts of a model."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.model.config import Config, DataSource, Generated, Partition, Predicate, Split
from psl_lsp.model.data.constants import code_constants, respelling_findings
from psl_lsp.model.data.generated import generate
from psl_lsp.model.data.inline import read_inline
from psl_lsp.model.data.rows import Part, Rows
from psl_lsp.model.data.slips import unknown_first_rows
from psl_lsp.model.data.tables import build_table, truth_severity
from psl_lsp.model.facts import Facts

RowsOf = Callable[[Predicate, DataSource], Rows | None]
"""The rows that were read from a source, if any were."""


def assemble(config: Config, split: Split, rows_of: RowsOf) -> Facts:
    parts = {key: _parts(config.predicates[key], split, rows_of) for key in sorted(config.predicates)}
    whole = {key for key, found in parts.items() if _is_complete(config.predicates[key], found, split)}
    for key, part, is_whole in list(_generated(config, parts, whole)):
        parts[key].append(part)
        if not (is_whole and part.rows.complete):
            whole.discard(key)
    every = [part for found in parts.values() for part in found]
    coding = code_constants(every)

    facts, first_atom = Facts(coding.constants[: coding.listed], {}), 0
    for key, found in parts.items():
        table, findings = build_table(config.predicates[key], found, coding, split)
        complete = config.complete and key in whole
        facts.tables[key] = replace(table, first_atom=first_atom, complete=complete)
        first_atom += len(table)
        for part in found:
            facts.diagnostics.extend([*_findings_of(part, split), *respelling_findings(part, coding)])
        # Truth would look stray only because its targets could not be read.
        facts.diagnostics.extend(finding for finding in findings if complete or finding.code != "truth-without-target")
    facts.diagnostics[:] = dict.fromkeys([*facts.diagnostics, *unknown_first_rows(every, coding)])
    return facts


def _parts(predicate: Predicate, split: Split, rows_of: RowsOf) -> list[Part]:
    parts = []
    inline: dict[Partition, dict[int, tuple[str, ...]]] = defaultdict(dict)
    for index, source in enumerate(predicate.sources):
        if source.split not in ("all", split):
            continue
        if isinstance(source.content, tuple):
            inline[source.partition][index] = source.content
        elif rows := rows_of(predicate, source):
            parts.append(Part(predicate, source.partition, index, rows))
    return parts + [
        Part(predicate, partition, None, read_inline(predicate, rows)) for partition, rows in inline.items()
    ]


def _generated(config: Config, parts: dict[str, list[Part]], whole: set[str]) -> Iterator[tuple[str, Part, bool]]:
    """For each predicate with generated targets: its key, those targets, and whether all data behind them is there."""
    for key, predicate in config.predicates.items():
        for index, source in enumerate(predicate.sources):
            if isinstance(generated := source.content, Generated):
                is_whole = all(other in whole for domain in generated.domains for other, _ in domain.columns)
                rows = generate(predicate, generated, source.location, parts, is_whole=is_whole)
                yield key, Part(predicate, "targets", index, rows), is_whole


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
