"""Orthography profiles: tables that give the sounds for each grapheme of a spelling."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from psl_lsp import UsageError
from soinen_model.lexicon.reading.entries import columns_named, quoted, refusal
from soinen_model.lexicon.reading.grids import Row, read_grid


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
    rows = read_grid(path)
    header = next((row for row in rows if columns_named(row.cells, ["grapheme", "graphemes"])), Row(1, []))
    names = [
        columns_named(header.cells, wanted) for wanted in (["grapheme", "graphemes"], ["ipa", "mapping", "segments"])
    ]
    if not all(names):
        raise refusal(path, "An orthography profile needs the columns `Grapheme` and `IPA`.", header.line)
    sounds: dict[str, str] = {}
    for line, cells in rows[rows.index(header) + 1 :]:
        padded = cells + [""] * len(header.cells)
        grapheme, ipa = (padded[header.cells.index(found[0])] for found in names)
        ipa = "" if ipa == "NULL" else ipa
        if grapheme and sounds.setdefault(_decomposed(grapheme), ipa) != ipa:
            raise refusal(path, f"The grapheme {quoted(grapheme)} already has other sounds.", line)
    return Profile(sounds)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)
