"""Tables with one row for each word, as LingPy's are, or with one column for each language."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, zip_longest
from pathlib import Path

from psl_lsp import UsageError
from soinen_model.lexicon.reading.cells import (
    PLACEHOLDERS,
    SEGMENTS_SEPARATOR,
    SEPARATOR,
    add_judgements,
    synonyms,
    without_decimals,
)
from soinen_model.lexicon.reading.entries import (
    IPA_COLUMNS,
    LOAN_COLUMNS,
    MAX_FORMS,
    PROTO_COLUMNS,
    SEGMENT_COLUMNS,
    Entry,
    Listing,
    chosen_column,
    columns_named,
    heading,
    is_marked,
    quoted,
    refusal,
    warning,
)
from soinen_model.lexicon.reading.grids import ROWS_ABOVE_HEADER, Row, read_grids
from soinen_model.lexicon.reading.headers import UNCUT, fitted, from_header, is_uncut
from soinen_model.lexicon.reading.naming import name_entries, separate_local_sets

_LANGUAGE = ("doculect", "languageid", "language", "languagename", "lang", "variety", "dialect", "taxon", "taxa")
_CONCEPT = (
    *("concept", "parameterid", "conceptid", "meaning", "gloss", "parameter"),
    *("conceptname", "parametername", "concepts", "meanings", "glosses"),
)
_SPELLING = ("form", "word", "orthography", "spelling", "counterpart", "value", "lexeme", "entry")
_COGNATE = ("cogid", "cognatesetid", "cognateset", "cognateid", "cognateclass", "cognacy", "cognate", "cognates", "cog")
_NO_LANGUAGE = re.compile(
    r"number|pos|partofspeech|category|semanticfield|concepticon.*|.*(notes?|comments?|remarks?|sources?|gloss)"
)
# These are also the codes of Indonesian, Norwegian and Ndebele.
_NUMBERING = ("id", "no", "nr")
_TRANSCRIBED = re.compile(r"(.+?)[ _(-]{1,3}(?:ipa|transcription|phonetic|phonemic|pronunciation)\)?", re.IGNORECASE)
_SPELLING_SUFFIX = re.compile(r"[ _(-]{1,3}(?:orthography|spelling|word|form)\)?$", re.IGNORECASE)

Record = tuple[int, dict[str, str]]


def read_spreadsheet(path: Path, segments: str | None) -> Listing:
    if not (sheets := read_grids(path)):
        raise refusal(path, "The file is empty.")
    sheets = [[row for row in rows if len(row.cells) > 1 or row.cells[0][0] not in "#@"] or rows for rows in sheets]
    tables = [table for rows in sheets if (table := _from_named_header(rows, path))]
    first, *rows = tables[0] if tables else _from_widest_row(sheets[0])
    header, records = _records(first, rows, path)
    if columns_named(header, _LANGUAGE):
        listing = _read_words(header, records, path, segments)
    elif segments:
        raise UsageError(f"`{path.name}` has one column for each language, so no column of segments can be chosen.")
    else:
        listing = _read_languages(header, records, path)
    if len(tables) > 1:
        listing.warnings.append(warning("words-left-out", path, "Only the first sheet with a word list is read."))
    # Plain text in the last row is a remark under the table.
    suspects = (row for row in rows if row is not rows[-1] or not row.cells[0].isascii())
    if uncut := next((row for row in suspects if is_uncut(row, _filled(first.cells))), None):
        listing.warnings.append(warning("words-left-out", path, UNCUT, uncut.line))
    return listing


def _from_named_header(rows: list[Row], path: Path) -> list[Row]:
    """It names a column of concepts or languages, and is too wide to be a title or a remark."""
    least = max(2, min(3, _widest(rows)))
    return from_header(
        rows, lambda cells: _filled(cells) >= least and bool(columns_named(cells, _CONCEPT + _LANGUAGE)), path
    )


def _from_widest_row(rows: list[Row]) -> list[Row]:
    """The header may leave the column of concepts without a name."""
    least = min(widest := _widest(rows), max(2, widest - 1))
    return list(dropwhile(lambda row: _filled(row.cells) < least, rows))


def _widest(rows: list[Row]) -> int:
    return max(_filled(row.cells) for row in rows[:ROWS_ABOVE_HEADER])


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _records(first: Row, rows: list[Row], path: Path) -> tuple[list[str], list[Record]]:
    if repeated := [name for name, count in Counter(filter(None, map(heading, first.cells))).items() if count > 1]:
        raise refusal(path, f"Two columns are named {quoted(columns_named(first.cells, repeated)[0])}.", first.line)
    keys = _keys(first.cells)
    return keys, [(line, dict(zip(keys, cells, strict=True))) for line, cells in fitted(first, rows, path)]


def _keys(header: list[str]) -> list[str]:
    """Columns without a name get one that no cell can have."""
    return [name or " " * (number + 1) for number, name in enumerate(header)]


def _read_words(header: list[str], records: list[Record], path: Path, chosen: str | None) -> Listing:
    def cell(row: dict[str, str], columns: Sequence[str]) -> str:
        return next((row[name] for name in columns if row[name] not in PLACEHOLDERS), "")

    key, language, concept, spelling, loan, proto, cognate, partial = (
        columns_named(header, headings)[:1]
        for headings in (
            ("id", "formid"),
            _LANGUAGE,
            _CONCEPT,
            _SPELLING,
            LOAN_COLUMNS,
            PROTO_COLUMNS,
            _COGNATE,
            ("cogids",),
        )
    )
    transcriptions = (
        [chosen_column(header, chosen, path)] if chosen else columns_named(header, SEGMENT_COLUMNS + IPA_COLUMNS)
    )
    if not concept or not (transcriptions or spelling):
        lacking = (
            "words, named `IPA`, `Segments` or `Form`"
            if concept
            else "concepts, named `Concept` or `Gloss`. If each concept has a column, swap the rows and columns"
        )
        raise refusal(path, f"The table has a column of languages, but none of {lacking}.")
    listing = Listing(path, [], {}, {})
    protos = []
    separator = SEGMENTS_SEPARATOR if columns_named(transcriptions[:1], SEGMENT_COLUMNS) else SEPARATOR
    for line, row in records:
        transcribed, spelled = synonyms(cell(row, transcriptions), separator), synonyms(cell(row, spelling))
        if transcribed and len(spelled) != len(transcribed):
            spelled = [cell(row, spelling)] * len(transcribed)
        sets = re.split(r" ?[,;] ?", without_decimals(cell(row, cognate)))
        if len(sets) not in (1, len(spelled)) and spelled:
            raise refusal(path, f"This row has {len(sets)} cognate sets, which is not one for each word.", line)
        for number, (ipa, written) in enumerate(zip_longest(transcribed, spelled, fillvalue="")):
            given = cell(row, key) and without_decimals(cell(row, key)) + (f"-{number + 1}" if len(spelled) > 1 else "")
            entry = Entry(given, row[language[0]], row[concept[0]], line, "", ipa, written, is_marked(cell(row, loan)))
            add_judgements(entry, sets[number % len(sets)], cell(row, partial))
            listing.entries.append(entry)
            if is_marked(cell(row, proto)):
                protos.append(entry)
    name_entries(listing)
    separate_local_sets(listing.entries)
    listing.proto_languages = {entry.language for entry in protos}
    return listing


def _read_languages(header: list[str], records: list[Record], path: Path) -> Listing:
    def has_words(name: str) -> bool:
        cells = [row[name] for _, row in records if any(map(str.isalnum, row[name]))]
        return 2 * sum(any(map(str.isalpha, cell)) for cell in cells) > len(cells)

    def is_numbering(name: str) -> bool:
        numbered = sum(any(map(str.isdecimal, row[name])) for _, row in records)
        return heading(name) in _NUMBERING and (name == header[0] or 2 * numbered > len(records))

    wordy = [
        name for name in header if has_words(name) and not (_NO_LANGUAGE.fullmatch(heading(name)) or is_numbering(name))
    ]
    concepts = columns_named(header, _CONCEPT) or wordy[:1]
    marks = columns_named(wordy, (*LOAN_COLUMNS, *_COGNATE))
    languages = [name for name in wordy if name not in concepts + marks and name.strip()]
    if not languages or columns_named(languages, SEGMENT_COLUMNS + IPA_COLUMNS + _SPELLING):
        advice = "Name the columns `Language`, `Concept` and `IPA`, or `Concept` and then each language."
        raise refusal(path, f"No languages were found in this table. {advice}")
    listing = Listing(path, [], {}, {})
    if concepts[0].strip() and heading(concepts[0]) not in _CONCEPT:
        message = f"No column is named `Concept`, so {quoted(concepts[0])} is read as the concepts, not as a language."
        listing.warnings.append(warning("words-left-out", path, message))
    if any(name.isspace() and name not in concepts for name in wordy):
        listing.warnings.append(warning("words-left-out", path, "A column without a name is left out."))
    for name in marks:
        message = f"The column {quoted(name)} is left out. Loans and cognates need a table with one row for each word."
        listing.warnings.append(warning("words-left-out", path, message))
    columns = _language_columns(languages)
    for line, row in records:
        for language, (sounds, spellings) in columns.items():
            words, spelled = synonyms(row[sounds]), synonyms(row.get(spellings, ""))
            spelled = spelled if len(spelled) == len(words) else []
            listing.entries += [
                Entry("", language, row[concepts[0]], line, ipa=ipa, spelling=written)
                for ipa, written in zip_longest(words, spelled, fillvalue="")
            ]
        if len(listing.entries) > MAX_FORMS:
            raise refusal(path, f"The table has more words than the limit of {MAX_FORMS:,}.", line)
    name_entries(listing)
    return listing


def _language_columns(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The columns of each language's sounds and of its spelling, if any: `German IPA` and `German` are one language."""
    sounds = {match[1]: name for name in reversed(names) if (match := _TRANSCRIBED.fullmatch(name))}
    spellings = {name: _SPELLING_SUFFIX.sub("", name) for name in names if not _TRANSCRIBED.fullmatch(name)}
    spelled = {language: name for name, language in spellings.items()}
    alone = {name: (name, "") for name, language in spellings.items() if language not in sounds}
    return alone | {language: (name, spelled.get(language, "")) for language, name in sounds.items()}
