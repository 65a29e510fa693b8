"""Word lists in the Cross-Linguistic Data Formats."""

import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from psl_lsp import UsageError, listed, read_source
from soinen_model.lexicon.reading.cells import SEGMENTS_SEPARATOR, synonyms
from soinen_model.lexicon.reading.components import MALFORMED, Component
from soinen_model.lexicon.reading.entries import (
    IPA_COLUMNS,
    LOAN_COLUMNS,
    PROTO_COLUMNS,
    SEGMENT_COLUMNS,
    Entry,
    Judgement,
    Listing,
    choices,
    chosen_column,
    columns_named,
    heading,
    is_marked,
    quoted,
    refusal,
)
from soinen_model.lexicon.segments import read_tokens

# Lexibank data sets say in this column who judged cognacy. These are the methods of LingPy.
_METHOD = "Cognate_Detection_Method"
_PROGRAMS = re.compile(r"lexstat|\bsca\b|turchin|edit-dist|automatic", re.IGNORECASE)
_VARIANTS = re.compile(r"[,;(]")
_SLICE = re.compile(r"([1-9][0-9]{0,5})(?::([1-9][0-9]{0,5}))?")


def find_metadata(path: Path) -> Path | None:
    """The metadata file that a path stands for. A form table stands for its data set, which marks the ancestors."""
    if path.suffix.lower() == ".json" and not path.is_dir():
        return path
    folders = [path, path / "cldf"] if path.is_dir() else [path.parent] if path.name == "forms.csv" else []
    found = [file for folder in folders for file in sorted(folder.glob("*metadata.json"))]
    word_lists = [file for file in found if "#FormTable" in read_source(file).text]
    if len(word_lists) > 1:
        raise UsageError(f"Name one of the word lists {listed([f'`{file}`' for file in word_lists], 'or')}.")
    if not word_lists and path.is_dir() and not (path / "forms.csv").is_file():
        raise UsageError(f"`{path}` holds no CLDF word list. Name a metadata file or a table.")
    return word_lists[0] if word_lists else None


def table_files(metadata: Path) -> list[Path]:
    """Each table may also be zipped."""
    return [metadata.parent / f"{table.url}{suffix}" for table in _open(metadata).tables for suffix in ("", ".zip")]


def read_cldf(path: Path, segments: str | None) -> Listing:
    dataset = _open(path)
    forms, languages, concepts = (
        Component(dataset, name, path) for name in ("FormTable", "LanguageTable", "ParameterTable")
    )
    if not forms.header:
        raise refusal(path, "This data set has no FormTable, so it is not a word list.")
    if forms.column("segments"):
        forms.required("segments")
    entries, own_segments = _read_forms(forms, segments)
    cognates = Component(dataset, "CognateTable", path)
    _add_cognates(entries, own_segments, cognates)
    _add_loans(entries, Component(dataset, "BorrowingTable", path), Component(dataset, "CognatesetTable", path))
    language_names, concept_names = languages.names(), concepts.names()
    for entry in entries:
        if entry.language and language_names and entry.language not in language_names:
            message = f"`{languages.path.name}` has no language {quoted(entry.language)}."
            raise refusal(forms.path, f"{message} {choices(entry.language, language_names)}", entry.line)
    return Listing(
        forms.path,
        entries,
        {entry.language: language_names.get(entry.language) or entry.language for entry in entries},
        {entry.concept: concept_names.get(entry.concept) or entry.concept for entry in entries},
        languages.marked(PROTO_COLUMNS),
        automatic_cognates=_METHOD in cognates.header
        and all(_PROGRAMS.search(row[_METHOD]) for _, row in cognates.rows),
    )


def _open(path: Path) -> Any:
    try:
        metadata = json.loads(read_source(path).text)
        if link := next(_outside_links(metadata), None):
            raise refusal(
                path, f"The metadata refers to {quoted(link)}. Only local tables with inline schemas are read."
            )
        from pycldf import Dataset
        from pycldf.dataset import TableGroup

        with warnings.catch_warnings(action="ignore"):
            return Dataset(TableGroup.from_file(path, data=metadata))
    except json.JSONDecodeError as error:
        raise refusal(path, f"This is not JSON: {error.msg}.", error.lineno) from error
    except MALFORMED as error:
        raise refusal(path, f"This is not CLDF metadata: {error}") from error


def _outside_links(value: object) -> Iterator[str]:
    """Everything that pycldf might fetch."""
    for key, item in value.items() if isinstance(value, dict) else ():
        if isinstance(item, str) and (key in ("tableSchema", "dialect", "@base") or (key == "url" and "://" in item)):
            yield item
        elif key in ("tables", "@context"):
            for child in item if isinstance(item, list) else [item]:
                yield from _outside_links(child)


def _read_forms(forms: Component, chosen: str | None) -> tuple[list[Entry], list[str]]:
    """The entries, and the data set's own segments for each, which its slices count in."""
    key, language, concept, form = map(forms.required, ("id", "languageReference", "parameterReference", "form"))
    own = segments = forms.column("segments") or next(iter(columns_named(forms.header, SEGMENT_COLUMNS)), "")
    ipa = columns_named(forms.header, IPA_COLUMNS)
    if chosen and (column := chosen_column(forms.header, chosen, forms.path)) != own:
        segments, ipa = "", [column]
    loans = [name for name in forms.header if heading(name) in LOAN_COLUMNS or heading(name).endswith("loansource")]
    entries = []
    for line, row in forms.rows:
        transcription, spelling = map(_first_variant, (next(filter(None, map(row.get, ipa)), ""), row[form]))
        loan = any(is_marked(row[name]) for name in loans)
        entries.append(Entry(row[key], row[language], row[concept], line, row[segments], transcription, spelling, loan))
        # The source's own spelling, unless that cell holds several forms or a remark.
        if not re.search(r"[,;/~(\[]", value := row[forms.column("value")]):
            entries[-1].label = value
    return entries, [row[own] for _, row in forms.rows]


def _first_variant(cell: str) -> str:
    """A form has one id, but some data sets list its variants in one cell, or add a remark."""
    return next(iter(synonyms(cell, SEGMENTS_SEPARATOR)), cell) if _VARIANTS.search(cell) else cell


def _add_cognates(entries: list[Entry], own_segments: list[str], cognates: Component) -> None:
    form, cognate_set = cognates.required("formReference"), cognates.required("cognatesetReference")
    slices = cognates.column("segmentSlice")
    # Many data sets put the number of a morpheme where the standard has a range of segments.
    counts_morphemes = not any(":" in row[slices] for _, row in cognates.rows) and not any(
        len(row[slices].split()) > 2 for _, row in cognates.rows
    )
    by_id = {entry.id: (entry, own) for entry, own in zip(entries, own_segments, strict=True)}
    for line, row in cognates.rows:
        if row[form] not in by_id:
            raise refusal(cognates.path, f"There is no form {quoted(row[form])}.", line)
        matches = [_SLICE.fullmatch(part) for part in row[slices].split()]
        ranges = tuple(range(int(match[1]) - 1, int(match[2] or match[1])) for match in matches if match)
        if len(ranges) < len(matches):
            raise refusal(cognates.path, f"The slice {quoted(row[slices])} is not like `1:3`.", line)
        entry, own = by_id[row[form]]
        if counts_morphemes:
            judgement = Judgement(row[cognate_set], morphemes=tuple(part.start for part in ranges))
        elif entry.segments or not ranges:
            judgement = Judgement(row[cognate_set], tokens=ranges)
        else:
            judgement = Judgement(row[cognate_set], morphemes=_morphemes_in(ranges, own))
        if judgement.cognate_set:
            entry.judgements.append(judgement)


def _morphemes_in(ranges: tuple[range, ...], segments: str) -> tuple[int, ...]:
    """Another transcription has other tokens, but the same morphemes. A slice of the whole word gives none."""
    word = read_tokens(segments.split())
    inside = [place for place, origin in enumerate(word.origins) if any(origin in part for part in ranges)]
    if len(inside) == len(word.sounds):
        return ()
    return tuple(sorted({sum(boundary <= place for boundary in word.boundaries) for place in inside}))


def _add_loans(entries: list[Entry], borrowings: Component, cognate_sets: Component) -> None:
    target = borrowings.required("targetFormReference")
    borrowed_forms, borrowed_sets = {row[target] for _, row in borrowings.rows}, cognate_sets.marked(LOAN_COLUMNS)
    for entry in entries:
        entry.loan |= entry.id in borrowed_forms or any(one.cognate_set in borrowed_sets for one in entry.judgements)
