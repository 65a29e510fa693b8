"""Applies a table of laws to proto-forms.

All laws of a language apply at once, so contexts are those of the proto-form and no law feeds another.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from psl_lsp import read_source
from soinen_model.lexicon.classes import LEVELS
from soinen_model.lexicon.reading.entries import quoted
from soinen_model.lexicon.reading.grids import Row
from soinen_model.lexicon.segments import Segmented, has_tie, read_tokens, segment, tokenize
from soinen_model.lexicon.sounds import canonical, sound
from soinen_model.lexicon.words import GAP, MAX_SOUNDS_IN_WORD
from soinen_model.soundlaws.notation import ANYTHING, EDGE, ELSEWHERE, UNKNOWN
from soinen_model.soundlaws.surroundings import (
    FAR,
    STRUCTURES,
    WIDE_HEIGHTS,
    Sides,
    around_sounds,
    around_spaces,
    contexts_of,
    open_spaces,
)
from soinen_model.tables import bad_table, read_number, read_table

BELIEVED = 0.5
_COLUMNS = ("language", "proto", "reflex", "left", "right")
_MAX_ORDER = 1e9


class Change(NamedTuple):
    reflex: str
    left: str
    right: str


Grammar = Mapping[str, Sequence[Change]]
"""The laws of one language for each `canonical` proto-sound, in their order of precedence."""


def derive(grammar: Grammar, word: Segmented) -> list[str]:
    """A sound to which no law applies stays as it is."""
    keys = tuple(map(canonical, word.sounds))
    spaces, reflexes = around_spaces(keys), []
    inserted = {place: _outcome(grammar, GAP, spaces[place]) for place in open_spaces(keys)}
    for place, sides in enumerate(around_sounds(keys, word.stressed)):
        reflexes += [inserted.get(place), _outcome(grammar, keys[place], sides) or word.sounds[place]]
    return [reflex for reflex in (*reflexes, inserted.get(len(keys))) if reflex and reflex != GAP]


def read_grammars(path: Path) -> dict[str, Grammar]:
    """By language. The lowest `order` wins, then a law with a context, and then the greater belief."""
    header, rows = read_table(path, lambda cells: set(_COLUMNS) <= {cell.casefold() for cell in cells})
    if not header:
        raise bad_table(path, f"A table of laws needs the headings {', '.join(_COLUMNS)}.")
    places = {cell.casefold(): place for place, cell in enumerate(header.cells)}

    def number(row: Row, column: str, limit: float) -> float:
        return read_number(path, row, places[column], limit) if column in places else 1.0

    ranked, grammars = [], dict[str, dict[str, list[Change]]]()
    for row in rows:
        language, proto, reflex, *sides = (row.cells[places[column]].replace("∅", GAP) for column in _COLUMNS)
        if not (language and proto and reflex):
            raise bad_table(path, "A law needs a language, a proto-sound and a reflex. `-` is no sound.", row.line)
        change = Change(reflex, *(_context(path, row, side) for side in sides))
        grammars.setdefault(language, defaultdict(list))
        if (belief := number(row, "belief", 1)) >= BELIEVED:
            rank = number(row, "order", _MAX_ORDER), change[1:] == (ANYTHING, ANYTHING), -belief
            ranked.append((rank, language, canonical(proto), change))
    for _, language, proto, change in sorted(ranked):
        grammars[language][proto].append(change)
    return dict(sorted(grammars.items()))


def read_proto_forms(path: Path) -> Iterator[tuple[str, Segmented]]:
    """Each line that has sounds, as it was typed and as it is read. One without spaces is cut into sounds."""
    for number, line in enumerate(read_source(path).text.splitlines(), 1):
        tokens = line.partition("//")[0].split()
        if len(tokens) > 1 and (stray := next((one for one in tokens if _is_word(one)), None)):
            raise bad_table(path, f"{quoted(stray)} is not one sound. Start a remark with `//`.", number)
        word = read_tokens(tokenize(tokens[0], uses_ties=has_tie(line)) if len(tokens) == 1 else tokens)
        if len(word.sounds) > MAX_SOUNDS_IN_WORD:
            raise bad_table(path, f"This word has more sounds than the limit of {MAX_SOUNDS_IN_WORD}.", number)
        if word.sounds:
            yield " ".join(tokens), word


def _is_word(token: str) -> bool:
    """No sound has a consonant between two vowels, or a vowel between two consonants."""
    return len(list(groupby(sound(symbol).kind == "vowel" for symbol in segment(token)))) > 2


def _outcome(grammar: Grammar, proto: str, sides: Sides) -> str | None:
    left, right = map(contexts_of, sides)
    return next((law.reflex for law in grammar.get(proto, ()) if law.left in left and law.right in right), None)


def _context(path: Path, row: Row, text: str) -> str:
    name = text.removeprefix(FAR)
    if text in ("", ELSEWHERE, UNKNOWN):
        return ANYTHING
    if text in (EDGE, *STRUCTURES, *WIDE_HEIGHTS) or name in LEVELS:
        return text
    if len(name) > 1 and name.isascii() and (len(name) > 3 or sound(name).kind == "unknown"):
        raise bad_table(path, f"{quoted(text)} is no sound and no class of sounds.", row.line)
    return text.removesuffix(name) + canonical(name)
