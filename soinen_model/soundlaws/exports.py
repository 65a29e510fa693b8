"""Cognate sets, alignments and proto-forms for other tools: a CLDF word list, and a LingPy table for EDICTOR."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from psl_lsp import UsageError
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.notation import PROTO
from soinen_model.soundlaws.report import Report
from soinen_model.tables import as_text, csv_text

CLDF = "reconstruction-cldf"
LINGPY = "reconstruction-lingpy.tsv"
_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
_TITLE = "Cognate sets, alignments and proto-forms found by SoInEn"
_LINGPY_HEADER = (
    "ID",
    "DOCULECT",
    "CONCEPT",
    "VALUE",
    "TOKENS",
    "COGID",
    "ALIGNMENT",
    "FORM_ID",
    "COGNATE_SET",
    "BELIEFS",
)
# For each component its file, and the term of each column. Columns without a term are our own.
_SCHEMA = {
    "LanguageTable": ("languages.csv", {"ID": "id", "Name": "name", "Is_Proto": ""}),
    "ParameterTable": ("parameters.csv", {"ID": "id", "Name": "name"}),
    "FormTable": (
        "forms.csv",
        {"ID": "id", "Language_ID": "languageReference", "Parameter_ID": "parameterReference", "Form": "form"}
        | {"Segments": "segments", "Loan": "", "Beliefs": ""},
    ),
    "CognateTable": (
        "cognates.csv",
        {"ID": "id", "Form_ID": "formReference", "Cognateset_ID": "cognatesetReference"}
        | {"Segment_Slice": "segmentSlice", "Alignment": "alignment"},
    ),
}
_REFERENCES = {"Language_ID": "languages.csv", "Parameter_ID": "parameters.csv", "Form_ID": "forms.csv"}
_LISTS = ("Segments", "Segment_Slice", "Alignment", "Beliefs")


class _Entry(NamedTuple):
    """A word or a proto-form. `alignments` has its row in each of its cognate sets."""

    id: str
    language: str
    concept: str
    spelling: str
    sounds: Sequence[str]
    alignments: Mapping[str, Sequence[str]]
    loan: bool = False
    beliefs: str = ""


def export_texts(report: Report, folder: Path) -> dict[Path, str]:
    """Raises `UsageError` if they would replace what no earlier run has written."""
    entries = list(_entries(report))
    metadata, table = folder / CLDF / "cldf-metadata.json", folder / LINGPY
    for path, mark in ((metadata, _TITLE), (table, "\t".join(_LINGPY_HEADER))):
        top = folder / path.relative_to(folder).parts[0]
        is_ours = path.is_file() and mark.encode() in path.read_bytes()
        if any(map(Path.is_symlink, (top, *top.glob("*")))) or (top.exists() and not is_ours):
            raise UsageError(f"`{top}` is not from an earlier run, and would be replaced. Move it away.")
    texts = {metadata: json.dumps(_metadata(), indent=2)}
    for component, rows in _cldf_rows(report, entries).items():
        name, columns = _SCHEMA[component]
        texts[metadata.with_name(name)] = csv_text([list(columns), *rows])
    # LingPy and EDICTOR know no quoting.
    lines = (
        "\t".join(" ".join(cell.split()) for cell in row) for row in (_LINGPY_HEADER, *_lingpy_rows(report, entries))
    )
    return texts | {table: "\n".join(lines) + "\n"}


def _entries(report: Report) -> Iterator[_Entry]:
    rows: dict[str, dict[str, Sequence[str]]] = defaultdict(dict)
    for one in report["alignments"]:
        for row in one["rows"]:
            rows[row["form"]][one["id"]] = row["sounds"]
    for form in report["forms"]:
        spelling = form["spelling"] or "".join(form["sounds"])
        yield _Entry(
            form["id"], form["language"], form["concept"], spelling, form["sounds"], rows[form["id"]], form["loan"]
        )
    concepts = {form["id"]: form["concept"] for form in report["forms"]}
    for one in report["alignments"]:
        if kept := [
            (sound, belief) for sound, belief in zip(one["proto"], one["beliefs"], strict=True) if sound != GAP
        ]:
            [(concept, _)] = Counter(concepts[row["form"]] for row in one["rows"]).most_common(1)
            sounds, beliefs = [sound for sound, _ in kept], " ".join(f"{belief:.2f}" for _, belief in kept)
            name = f"{PROTO}-{one['id']}"
            yield _Entry(
                name, PROTO, concept, "*" + "".join(sounds), sounds, {one["id"]: one["proto"]}, beliefs=beliefs
            )


def _cldf_rows(report: Report, entries: Sequence[_Entry]) -> dict[str, list[Sequence[str]]]:
    names = {one["id"]: one["name"] for one in report["languages"]} | {PROTO: "Proto-language"}
    languages, concepts = _identifiers(names), _identifiers(one["id"] for one in report["concepts"])
    forms, sets = _identifiers(entry.id for entry in entries), _identifiers(one["id"] for one in report["alignments"])
    judgements = [(entry, name, row) for entry in entries for name, row in entry.alignments.items()]
    return {
        "LanguageTable": [(languages[key], *as_text([name]), str(key == PROTO).lower()) for key, name in names.items()],
        "ParameterTable": [(concepts[one["id"]], *as_text([one["name"]])) for one in report["concepts"]],
        "FormTable": [
            (
                *(forms[entry.id], languages[entry.language], concepts[entry.concept]),
                *as_text([entry.spelling, " ".join(entry.sounds)]),
                *(str(entry.loan).lower(), entry.beliefs),
            )
            for entry in entries
        ],
        "CognateTable": [
            (str(number), forms[entry.id], sets[name], _slices(entry.sounds, row), _aligned(row))
            for number, (entry, name, row) in enumerate(judgements, 1)
        ],
    }


def _lingpy_rows(report: Report, entries: Sequence[_Entry]) -> Iterator[Sequence[str]]:
    """A word has a row for each of its cognate sets, with the part that belongs to it, or else a set of its own."""
    concepts = {one["id"]: one["name"] for one in report["concepts"]}
    numbers = {one["id"]: number for number, one in enumerate(report["alignments"], 1)}
    parts = ((entry, *part) for entry in entries for part in (entry.alignments or {"": entry.sounds}).items())
    for number, (entry, name, row) in enumerate(parts, 1):
        tokens = " ".join(sound for sound in row if sound != GAP)
        yield (
            str(number),
            *as_text([entry.language, concepts[entry.concept], entry.spelling, tokens]),
            *(str(numbers.get(name, len(numbers) + number)), _aligned(row)),
            *as_text([entry.id, name, entry.beliefs]),
        )


def _aligned(row: Sequence[str]) -> str:
    """An alignment may start with a gap, which is no formula so long as only letters and gaps follow."""
    text = " ".join(row)
    return as_text([text])[0] if re.search(r"[=+@(|!]", text) else text


def _slices(sounds: Sequence[str], row: Sequence[str]) -> str:
    """Where the aligned part stands in the word, counted from 1."""
    part = [sound for sound in row if sound != GAP]
    for start in range(len(sounds)):
        if list(sounds[start : start + len(part)]) == part:
            return f"{start + 1}:{start + len(part)}"
    rest = iter(enumerate(sounds, 1))
    return " ".join(next(f"{place}:{place}" for place, own in rest if own == sound) for sound in part)


def _identifiers(keys: Iterable[str]) -> dict[str, str]:
    """CLDF allows only ASCII letters, digits, `_` and `-` in an id."""
    found, taken = {}, set[str]()
    for key in keys:
        name = re.sub(r"^-|[^a-zA-Z0-9_-]", "_", key)
        while name in taken:
            name += f"-{len(taken)}"
        found[key] = name
        taken.add(name)
    return found


def _metadata() -> dict[str, object]:
    def column(name: str, term: str) -> dict[str, object]:
        datatype = "boolean" if name in ("Is_Proto", "Loan") else "string"
        extras = {"propertyUrl": term and _TERMS + term, "separator": " " * (name in _LISTS)}
        return {"name": name, "datatype": datatype, **{key: value for key, value in extras.items() if value}}

    tables = [
        {
            "url": name,
            "dc:conformsTo": _TERMS + component,
            "tableSchema": {
                "columns": [column(*entry) for entry in columns.items()],
                "primaryKey": ["ID"],
                "foreignKeys": [
                    {"columnReference": [key], "reference": {"resource": table, "columnReference": ["ID"]}}
                    for key, table in _REFERENCES.items()
                    if key in columns
                ],
            },
        }
        for component, (name, columns) in _SCHEMA.items()
    ]
    about = {"dc:conformsTo": _TERMS + "Wordlist", "dc:title": _TITLE}
    return {"@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}], **about, "tables": tables}
