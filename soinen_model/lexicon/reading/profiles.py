"""Orthography profiles: tables that give the sounds for each grapheme of a spelling."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from psl_lsp import UsageError
from soinen_model.lexicon.reading.entries import columns_named, quoted, refusal
from soinen_model.lexicon.reading.grids import read_grid
from soinen_model.lexicon.reading.headers import UNCUT, fitted, from_header, is_comment, is_uncut


class Profile:
    """The longest grapheme wins. `^` and `$` in one stand for the edges of the word, and the sound `NULL` for none."""

    def __init__(self, sounds: Mapping[str, str]) -> None:
        self._sounds = {"^": "", "$": "", " ": "+", "-": "+", **sounds}
        graphemes = sorted(self._sounds, key=len, reverse=True)
        self._grapheme = re.compile("|".join([*map(re.escape, graphemes), "."]), re.DOTALL)
        self._characters = set("".join(graphemes))

    def convert(self, spelling: str) -> tuple[list[str], list[str]]:
        """The tokens, and the characters that the profile lacks. Those are kept as tokens."""
        cased = (letter if letter in self._characters else letter.lower() for letter in _decomposed(spelling))
        graphemes = self._grapheme.findall(f"^{''.join(cased).lstrip('*')}$")
        tokens = [token for grapheme in graphemes for token in self._sounds.get(grapheme, grapheme).split()]
        return tokens, [grapheme for grapheme in graphemes if grapheme not in self._sounds]


def read_profiles(path: Path, languages: Mapping[str, str]) -> dict[str, Profile]:
    """A file serves all languages. In a folder, a file serves the language whose id or name it bears."""
    if not path.is_dir():
        return dict.fromkeys(languages, _read_profile(path))
    files = {unicodedata.normalize("NFC", file.stem).casefold(): file for file in sorted(path.iterdir())}
    found = {key: files.get(key.casefold()) or files.get(name.casefold()) for key, name in languages.items()}
    if not any(found.values()):
        raise UsageError(f"No file in `{path}` is named after a language of the word list.")
    return {language: _read_profile(file) for language, file in found.items() if file}


def _read_profile(path: Path) -> Profile:
    table = from_header(read_grid(path), lambda cells: bool(_columns(cells)), path)
    if not table:
        raise refusal(path, "An orthography profile needs the columns `Grapheme` and `IPA`.")
    sounds: dict[str, str] = {}
    columns = _columns(table[0].cells)
    for row in fitted(table[0], table[1:], path):
        grapheme, ipa = (row.cells[place] for place in columns)
        if is_uncut(row) and not is_comment(row):
            raise refusal(path, UNCUT, row.line)
        ipa = "" if ipa.upper() == "NULL" else ipa
        if grapheme and sounds.setdefault(_decomposed(grapheme), ipa) != ipa:
            raise refusal(path, f"The grapheme {quoted(grapheme)} already has other sounds.", row.line)
    return Profile(sounds)


def _columns(header: Sequence[str]) -> list[int]:
    """The places of the graphemes and of their sounds, or nothing."""
    found = [columns_named(header, names) for names in (["grapheme", "graphemes"], ["ipa", "mapping", "segments"])]
    return [header.index(names[0]) for names in found] if all(found) else []


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)
