"""Tables with one row for each word, as LingPy's are, or with one column for each language."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from psl_lsp import UsageError
from soinen_model.lexicon.reading.entries import (
    IPA_COLUMNS,
    LOAN_COLUMNS,
    MAX_FORMS,
    PROTO_COLUMNS,
    SEGMENT_COLUMNS,
    Entry,
    Judgement,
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
_PLACEHOLDERS = frozenset({"", "NA", "N/A", "n/a", "NULL", "NaN", "#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!"})
_REMARK = re.compile(r"\([^()]*\)|\{[^{}]*\}")
# Among segments, a slash that touches a letter is LingPy's `spelling/sound`, where the sound may be empty.
_SEPARATOR = re.compile(r"[,;~]|(?<!\S)/|/(?!\S)")
_SEGMENTS_SEPARATOR = re.compile(r"[,;]| / ")

Record = tuple[int, dict[str, str]]


def read_spreadsheet(path: Path, segments: str | None) -> Listing:
    if not (sheets := read_grids(path)):
        raise refusal(path, "The file is empty.")
    tables = [sheet for sheet in sheets if _named_header(sheet)] or sheets[:1]
    header, records = _records(tables[0], path)
    if columns_named(header, _LANGUAGE):
        listing = _read_words(header, records, path, segments)
    elif segments:
        raise UsageError(f"`{path.name}` has one column for each language, so no column of segments can be chosen.")
    else:
        listing = _read_languages(header, records, path)
    if len(tables) > 1:
        listing.warnings.append(warning("words-left-out", path, "Only the first sheet with a word list is read."))
    return listing


def _named_header(rows: list[Row]) -> Row | None:
    """The first row that names a column of concepts or languages, and is too wide to be a title or a remark."""
    start = rows[:ROWS_ABOVE_HEADER]
    least = min(3, max(_filled(row) for row in start))
    named = (row for row in start if _filled(row) >= least and columns_named(row.cells, _CONCEPT + _LANGUAGE))
    return next(named, None)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _records(rows: list[Row], path: Path) -> tuple[list[str], list[Record]]:
    rows = [row for row in rows if len(row.cells) > 1 or not row.cells[0].startswith(("#", "@"))] or rows
    widest = max(_filled(row) for row in rows[:ROWS_ABOVE_HEADER])
    first = _named_header(rows) or next(row for row in rows if _filled(row) >= min(widest, max(2, widest - 1)))
    header = first.cells
    if repeated := [name for name, count in Counter(filter(None, map(heading, header))).items() if count > 1]:
        raise refusal(path, f"Two columns are named {quoted(columns_named(header, repeated)[0])}.", first.line)
    records = []
    keys = _keys(header)
    for line, cells in rows[rows.index(first) + 1 :]:
        if len(cells) > len(header):
            advice = "Name every column, and quote a cell that holds the separator."
            raise refusal(path, f"This row has {len(cells)} cells, but the header has {len(header)}. {advice}", line)
        if cells != header:
            records.append((line, dict(zip_longest(keys, cells, fillvalue=""))))
    return keys, records


def _keys(header: list[str]) -> list[str]:
    """Columns without a name get one that no cell can have."""
    return [name or " " * (number + 1) for number, name in enumerate(header)]


def _read_words(header: list[str], records: list[Record], path: Path, chosen: str | None) -> Listing:
    def cell(row: dict[str, str], columns: Sequence[str]) -> str:
        return next((row[name] for name in columns if row[name] not in _PLACEHOLDERS), "")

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
        lacking = "words, named `IPA`, `Segments` or `Form`" if concept else "concepts, named `Concept` or `Gloss`"
        raise refusal(path, f"The table has a column of languages, but none of {lacking}.")
    listing = Listing(path, [], {}, {})
    protos = []
    separator = _SEGMENTS_SEPARATOR if columns_named(transcriptions[:1], SEGMENT_COLUMNS) else _SEPARATOR
    for line, row in records:
        transcribed, spelled = _synonyms(cell(row, transcriptions), separator), _synonyms(cell(row, spelling))
        if transcribed and len(spelled) != len(transcribed):
            spelled = [cell(row, spelling)] * len(transcribed)
        sets = re.split(r"\s*[,;]\s*", cell(row, cognate))
        if len(sets) not in (1, len(spelled)) and spelled:
            raise refusal(path, f"This row has {len(sets)} cognate sets, which is not one for each word.", line)
        for number, (ipa, written) in enumerate(zip_longest(transcribed, spelled, fillvalue="")):
            given = cell(row, key) and cell(row, key) + (f"-{number + 1}" if len(spelled) > 1 else "")
            entry = Entry(given, row[language[0]], row[concept[0]], line, "", ipa, written, is_marked(cell(row, loan)))
            _judge(entry, sets[number % len(sets)], cell(row, partial))
            listing.entries.append(entry)
            if is_marked(cell(row, proto)):
                protos.append(entry)
    _name_entries(listing)
    _separate_local_sets(listing.entries)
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
            words, spelled = _synonyms(row[sounds]), _synonyms(row.get(spellings, ""))
            spelled = spelled if len(spelled) == len(words) else []
            listing.entries += [
                Entry("", language, row[concepts[0]], line, ipa=ipa, spelling=written)
                for ipa, written in zip_longest(words, spelled, fillvalue="")
            ]
        if len(listing.entries) > MAX_FORMS:
            raise refusal(path, f"The table has more words than the limit of {MAX_FORMS:,}.", line)
    _name_entries(listing)
    return listing


def _language_columns(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The columns of each language's sounds and of its spelling, if any: `German IPA` and `German` are one language."""
    sounds = {match[1]: name for name in reversed(names) if (match := _TRANSCRIBED.fullmatch(name))}
    spellings = {name: _SPELLING_SUFFIX.sub("", name) for name in names if not _TRANSCRIBED.fullmatch(name)}
    spelled = {language: name for name, language in spellings.items()}
    alone = {name: (name, "") for name, language in spellings.items() if language not in sounds}
    return alone | {language: (name, spelled.get(language, "")) for language, name in sounds.items()}


def _synonyms(cell: str, separator: re.Pattern[str] = _SEPARATOR) -> list[str]:
    if cell in _PLACEHOLDERS:
        return []
    # In segments, brackets that stand alone enclose sounds that EDICTOR keeps out of an alignment.
    cell = _REMARK.sub("", cell.replace("( ", "").replace(" )", ""))
    parts = (part.strip(' []<>"“”') for part in separator.split(cell))
    words = (word for part in parts for word in ([part] if " " in part else part.split("/")))
    return [word for word in words if any(map(str.isalpha, word)) and word != "Ø"]


def _judge(entry: Entry, whole: str, partial: str) -> None:
    """As in LingPy, 0 is no set, and a minus sign marks a loan. A plain yes joins the words for one concept."""
    judgements = [Judgement(name, morphemes=(number,)) for number, name in enumerate(partial.replace("+", " ").split())]
    for judgement in judgements or [Judgement(whole)]:
        name = re.sub(r"^(-?[0-9]+)\.0$", r"\1", unicodedata.normalize("NFKC", judgement.cognate_set))
        if re.fullmatch(r"-[0-9]+", name):
            entry.loan, name = True, name[1:]
        if name.casefold() in ("yes", "true"):
            name = entry.concept.casefold()
        if name.casefold() not in ("", "0", "?", "-", "no", "false"):
            entry.judgements.append(judgement._replace(cognate_set=name))


def _name_entries(listing: Listing) -> None:
    """Settles the names of languages and concepts, and gives ids that depend on no row's place."""
    entries = listing.entries
    languages = dict(_one_spelling([(entry.language, entry.concept.casefold()) for entry in entries]))
    concepts = dict(_one_spelling([(entry.concept, entry.language.casefold()) for entry in entries]))
    named: dict[tuple[str, int], Entry] = {}
    for entry in entries:
        entry.language, entry.concept = languages[entry.language], concepts[entry.concept]
        row = entry.line if entry.id else 0
        entry.id = entry.id or f"{entry.language}-{entry.concept}-{(entry.ipa or entry.spelling).replace(' ', '')}"
        # A word that is listed twice without an id is one word.
        if (first := named.setdefault((entry.id, row), entry)) is not entry:
            first.loan |= entry.loan
            first.judgements += entry.judgements
            first.spelling, first.ipa = max(first.spelling, entry.spelling), max(first.ipa, entry.ipa)
    listing.entries = list(named.values())
    listing.languages = {name: name for name in languages.values()}
    listing.concepts = {name: name for name in concepts.values()}


def _one_spelling(uses: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Names that differ only in case are one, unless they are mostly used side by side, as `May` and `may` would be."""
    partners: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, partner in uses:
        partners[name.casefold()][name].add(partner)
    for spellings in partners.values():
        usual = min(spellings, key=lambda name: (-len(spellings[name]), name))
        for name, others in spellings.items():
            yield name, name if len(others & spellings[usual]) > max(1, len(others) // 2) else usual


def _separate_local_sets(entries: list[Entry]) -> None:
    """Many people number the sets of each concept anew, so that most concepts have a set 1 or A."""
    uses = {(judgement.cognate_set, entry.concept) for entry in entries for judgement in entry.judgements}
    widest = max(Counter(name for name, _ in uses).values(), default=0)
    if widest > max(1, len({concept for _, concept in uses}) / 2):
        for entry in entries:
            entry.judgements = [
                one._replace(cognate_set=f"{entry.concept}-{one.cognate_set}") for one in entry.judgements
            ]
