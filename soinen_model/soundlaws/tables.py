"""The results as tab-separated tables."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from psl_lsp import UsageError, read_source
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.report import Report
from soinen_model.tables import save_tables

LAWS = "laws.tsv"
_LAW_COLUMNS = (
    *("language", "proto", "reflex", "left", "right", "belief"),
    *("undecided", "law", "order", "support", "examples", "exceptions", "name", "phase", "atom"),
)
# A weaker belief would be written as 0.
_FAINT = 0.0005

_Rows = Iterator[Sequence[str]]


def write_tables(report: Report, folder: Path, others: Mapping[Path, str] | None = None) -> None:
    tables = {
        folder / LAWS: list(_laws(report)),
        folder / "inventory.tsv": list(_inventory(report)),
        folder / "reconstructions.tsv": list(_reconstructions(report)),
    }
    save_tables(tables, others)


def laws_in(folder: Path) -> Path:
    """The table of laws that a run has written. Raises `UsageError`."""
    if not (folder / LAWS).exists():
        raise UsageError(f"`{folder}` has no `{LAWS}`. Run `soinen laws` first.")
    return folder / LAWS


def read_laws(folder: Path) -> list[dict[str, str]]:
    """The rows of the table of laws, by their headings."""
    rows = csv.DictReader(io.StringIO(read_source(laws_in(folder)).text, newline=""), dialect="excel-tab", restval="")
    if tuple(rows.fieldnames or ())[: len(_LAW_COLUMNS)] != _LAW_COLUMNS:
        raise UsageError(f"`{folder / LAWS}` is not as `soinen laws` wrote it. Run that again.")
    return list(rows)


def _laws(report: Report) -> _Rows:
    yield _LAW_COLUMNS
    names = {language["id"]: language["name"] for language in report["languages"]}
    for law in sorted(report["laws"], key=lambda law: (law["language"], law["proto"])):
        if law["belief"] >= _FAINT:
            change = law["language"], law["proto"], law["reflex"], law["left"], law["right"], f"{law['belief']:.3f}"
            evidence = str(len(law["support"])), "; ".join(law["examples"]), "; ".join(law["exceptions"])
            about = "yes" if law.get("undecided") else "no", law["text"], str(law["order"])
            yield *change, *about, *evidence, names[law["language"]], law["phase"], law["atom"]


def _inventory(report: Report) -> _Rows:
    yield "sound", "belief"
    yield from ((one["sound"], f"{one['belief']:.3f}") for one in report["inventory"] if one["belief"] >= _FAINT)


def _reconstructions(report: Report) -> _Rows:
    yield "cognate_set", "segments", "beliefs", "concepts"
    names = {concept["id"]: concept["name"] for concept in report["concepts"]}
    concepts = {form["id"]: names.get(form["concept"], form["concept"]) for form in report["forms"]}
    for one in report["alignments"]:
        kept = [place for place, sound in enumerate(one["proto"]) if sound != GAP]
        yield (
            one["id"],
            " ".join(one["proto"][place] for place in kept),
            " ".join(f"{one['beliefs'][place]:.2f}" for place in kept),
            "; ".join(dict.fromkeys(concepts[row["form"]] for row in one["rows"])),
        )
