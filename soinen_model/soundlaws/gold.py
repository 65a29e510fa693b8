"""Gold standards in the format of Daneyko (2020, section 5.1.1), and what follows from their laws."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from psl_lsp import Diagnostic, Location, ModelError, nearest, read_source
from soinen_model.lexicon.classes import LEVELS
from soinen_model.lexicon.reading.entries import name_key, tidy
from soinen_model.lexicon.sounds import canonical, sound
from soinen_model.lexicon.words import GAP, NO_SOUND
from soinen_model.soundlaws.notation import ANYTHING, EDGE, ELSEWHERE

_SECTIONS = ("#groups", "#inventory", "#soundlaws")
_SHORTHANDS = {"": ANYTHING, "0": ANYTHING, "V": "vowel", "C": "consonant"}
_CELLS = "languages, proto-sound, result, left context, right context, set and comment"
_LONGEST_ASCII_SOUND = 2
_CELLS_BEFORE_SET = 5
_MAX_ERRORS = 20


class GoldLaw(NamedTuple):
    """Finding one law of a language's `set` satisfies all of them."""

    language: str
    proto: str
    reflex: str
    left: str
    right: str
    set: str = ""


@dataclass(frozen=True)
class Gold:
    """Sounds are in their `canonical` spelling, and languages are their `name_key`."""

    groups: Mapping[str, frozenset[str]]
    inventory: frozenset[str]
    changes: Sequence[GoldLaw]

    def identities(self, languages: Sequence[str]) -> list[GoldLaw]:
        """A sound stays as it is elsewhere, unless a law for it has no neighbouring sound as a condition."""
        gone = {(law.language, law.proto) for law in self.changes if unstarred(law.left, law.right) == (ANYTHING,) * 2}
        return [
            GoldLaw(language, proto, proto, ELSEWHERE, ELSEWHERE)
            for language in languages
            for proto in sorted(self.inventory)
            if (language, proto) not in gone
        ]

    def reconstructions(self, languages: Sequence[str]) -> set[tuple[tuple[str, ...], str]]:
        """Section 5.1.2: a default correspondence for each proto-sound, and one for each context of a change."""
        reflexes: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
        for law in self.changes:
            if law.language in languages:
                reflexes[law.proto, law.left, law.right].setdefault(law.language, law.reflex)
        found = set()
        for proto, left, right in {*reflexes, *((proto, ANYTHING, ANYTHING) for proto in self.inventory)}:
            known = reflexes[proto, ANYTHING, ANYTHING] | reflexes[proto, left, right]
            found.add((tuple(known.get(language, proto) for language in languages), proto))
        return found


def unstarred(*contexts: str) -> tuple[str, ...]:
    return tuple(ANYTHING if context.startswith("*") else context for context in contexts)


def read_gold(path: Path) -> Gold:
    """Raises `ModelError`, with the line of each fault."""
    groups: dict[str, frozenset[str]] = {}
    inventory: set[str] = set()
    changes: list[GoldLaw] = []
    errors = []
    lines = sorted(_lines(path), key=lambda line: line[0] != "#groups")
    for section, cells, location in lines:
        try:
            if section == "#groups":
                name, *members = " ".join(cells).split()
                groups[name] = frozenset(_context(member, {}) for member in members)
            elif section == "#inventory":
                inventory.update(map(_sound, " ".join(cells).replace(",", " ").split()))
            elif section == "#soundlaws":
                changes += _laws(cells, groups)
            else:
                raise ValueError("Expected `#groups`, `#inventory` or `#soundlaws`. A comment starts with `//`.")
        except ValueError as error:
            errors.append(Diagnostic("bad-gold-file", "error", str(error), location))
    if not (inventory or errors):
        message = "The proto-sounds are missing. List them on a line after `#inventory`."
        errors.append(Diagnostic("bad-gold-file", "error", message, Location(path)))
    if errors:
        raise ModelError(errors[:_MAX_ERRORS])
    return Gold(groups, frozenset(inventory), list(dict.fromkeys(changes)))


def _lines(path: Path) -> Iterator[tuple[str, list[str], Location]]:
    section = ""
    for number, line in enumerate(read_source(path).text.splitlines()):
        cells = _cells(line, section)
        first = next(filter(None, cells), "//")
        if (heading := "".join(cells).replace(" ", "").lower()) in _SECTIONS:
            section = heading
        elif not first.startswith("//") and not "".join(cells[1:2]).lower().startswith("proto"):
            yield section, cells, Location(path, number, 0, number, len(line))


def _cells(line: str, section: str) -> list[str]:
    """Spaces can part the cells of a law only if it has no set or comment, which could not be told apart."""
    if section == "#soundlaws" and not re.search("[\t;]", line) and len(line.split()) <= _CELLS_BEFORE_SET:
        return line.split()
    # Only the last cell, a comment, can be too long for the reader.
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter="\t" if "\t" in line else ";"), [])
    return list(map(tidy, cells))


def _laws(cells: list[str], groups: Mapping[str, frozenset[str]]) -> list[GoldLaw]:
    languages, proto, reflex, left, right, name, *_ = *cells, *[""] * 5
    if not (languages and proto and reflex):
        raise ValueError(f"A law has tabs between its {_CELLS}, and needs the first three. `-` is no sound.")
    law = _sound(proto), _sound(reflex), _context(left, groups), _context(right, groups), name
    return [GoldLaw(name_key(language), *law) for language in languages.split(",") if language.strip()]


def _context(text: str, groups: Mapping[str, frozenset[str]]) -> str:
    if text in groups or text == EDGE or text.startswith("*"):
        return text
    if (name := _SHORTHANDS.get(text, text.lower())) in LEVELS:
        return name
    if not _is_sound(text):
        meant = nearest(text, [*LEVELS, *groups])
        raise ValueError(f"`{text}` is no sound, class or group." + (f" Did you mean `{meant}`?" if meant else ""))
    return _sound(text)


def _sound(text: str) -> str:
    text = text.removeprefix("*")
    if text in NO_SOUND:
        return GAP
    if not _is_sound(text):
        raise ValueError(f"`{text}` is not one sound of the IPA.")
    return canonical(text)


def _is_sound(text: str) -> bool:
    """Most English words are also strings of IPA letters."""
    is_word = text.isascii() and text.isalpha() and len(text) > _LONGEST_ASCII_SOUND
    return not is_word and sound(text).kind != "unknown"
