"""Reads a word list from CLDF, a LingPy table or a spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from soinen_model.lexicon.reading.assembly import assemble
from soinen_model.lexicon.reading.cldf import find_metadata, read_cldf, table_files
from soinen_model.lexicon.reading.profiles import read_profiles
from soinen_model.lexicon.reading.spreadsheets import read_spreadsheet
from soinen_model.lexicon.words import WordList


def read_word_list(
    path: Path,
    *,
    languages: Sequence[str] = (),
    segments: str | None = None,
    profile: Path | None = None,
    ancestors: Sequence[str] = (),
) -> WordList:
    """Raises `ModelError` for a fault in the files, and `UsageError` for a language or column that they lack.

    `languages` selects by id or name; by default it is all but the proto-languages. `ancestors` names more
    proto-languages than the file marks. `segments` is the column with the transcription. `profile` is an orthography
    profile, or a folder with one for each language.
    """
    if metadata := find_metadata(path):
        listing = read_cldf(metadata, segments)
    else:
        listing = read_spreadsheet(_lone_table(path), segments)
    profiles = read_profiles(profile, listing.languages) if profile else {}
    return assemble(listing, languages, ancestors, profiles)


def word_list_files(path: Path) -> list[Path]:
    """The files that `read_word_list` may read for a path."""
    return [metadata, *table_files(metadata)] if (metadata := find_metadata(path)) else [_lone_table(path)]


def _lone_table(path: Path) -> Path:
    return path / "forms.csv" if path.is_dir() else path
