"""All columns of all alignments in one table, without what is no evidence of sound change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from soinen_model.lexicon.layout import Indices
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.comparative.alphabet import NONE, Alphabet, Flags
from soinen_model.soundlaws.comparative.suffixes import suffix_lengths
from soinen_model.soundlaws.evidence import Etymon
from soinen_model.soundlaws.surroundings import around_sounds, around_spaces, open_spaces

MISSING = -1
# A language that lacks the very last sound in this share of its words may have lost two by law.
_WEARS_OFF = 0.3


@dataclass(frozen=True, eq=False)
class Columns:
    """`cells` has a row for each column of an alignment, with a sound's number or `MISSING` for each language.

    The rows of etymon `n` start at `starts[n]`. Affixes that most languages lack are rows without any sound.
    `attested` has the sounds of the ancestor, if that is one of the languages.
    """

    alphabet: Alphabet
    etyma: Sequence[Etymon]
    starts: Indices
    cells: Indices
    stressed: Flags
    attested: Indices | None

    @cached_property
    def owners(self) -> Indices:
        """The number of each row's etymon."""
        return np.repeat(np.arange(len(self.etyma)), np.diff(self.starts))

    @cached_property
    def stems(self) -> Indices:
        """The cells without the suffixes of each language."""
        cells = self.cells.copy()
        for language, members in enumerate(zip(*(one.members for one in self.etyma), strict=True)):
            lengths = suffix_lengths({member.form.sounds for member in members if member})
            for etymon, member, (start, end) in zip(self.etyma, members, pairwise(self.starts), strict=True):
                if member and member.form.sounds in lengths:
                    stem = len(member.form.sounds) - lengths[member.form.sounds]
                    places = zip(_places(etymon, language), member.positions, strict=True)
                    first = next((start + place for place, position in places if position >= stem), end)
                    cells[first:end, language] = MISSING
        return cells


@dataclass(frozen=True, eq=False)
class Sites:
    """The columns with a proto-sound each, and with the numbers of the sides that this gives them.

    A column has `sides` as a sound, and `gap_sides` as an insertion. The spaces between proto-sounds in which no
    language has anything are the counter-examples of insertions: `spaces` has their sides, and `near` a column by each.
    """

    protos: Indices
    sides: Indices
    gap_sides: Indices
    neighbours: Indices
    spaces: Indices
    near: Indices

    def sides_as(self, proto: int) -> Indices:
        return self.gap_sides if proto == NONE else self.sides


def tabulate(alphabet: Alphabet, etyma: Sequence[Etymon], languages: int, ancestor: int | None = None) -> Columns:
    """One sound more or less at the edge of a word may be sound change, but several are a different affix."""
    etyma = list(map(_with_doubling_last, etyma))
    blocks = [
        np.array([[alphabet.numbers[cell] if cell else MISSING for cell in column] for column in one.columns])
        for one in etyma
    ]
    empty = np.zeros((0, languages), np.int64)
    attested = None if ancestor is None else np.concatenate([empty, *blocks])[:, ancestor]
    for turned in (blocks, [block[::-1] for block in blocks]):
        _mask_affixes(turned, languages)
    starts = np.cumsum([0, *map(len, blocks)])
    stressed = np.array([flag for one in etyma for flag in _stressed(one)], np.bool_)
    return Columns(alphabet, etyma, starts, np.concatenate([empty, *blocks]), stressed, attested)


def sites_of(columns: Columns, protos: Indices) -> Sites:
    alphabet, numbers, stresses = columns.alphabet, protos.tolist(), columns.stressed.tolist()
    sides, gap_sides, spaces, near = [], [], [], []
    for start, end in pairwise(columns.starts.tolist()):
        rows = [row for row in range(start, end) if numbers[row] != NONE]
        word = tuple(alphabet.sounds[numbers[row]] for row in rows)
        sounds = around_sounds(word, tuple(place for place, row in enumerate(rows) if stresses[row]))
        between, filled, place = around_spaces(word), set(), 0
        for row in range(start, end):
            is_sound = numbers[row] != NONE
            gap_sides.append((between[place][0], between[place + is_sound][1]))
            sides.append(sounds[place] if is_sound else gap_sides[-1])
            place += is_sound
            if not is_sound:
                filled.add(place)
        for place in open_spaces(word) if word else ():
            if place not in filled:
                spaces.append(between[place])
                near.append(rows[min(place, len(rows) - 1)])
    neighbours = [[alphabet.numbers.get(side.neighbour, NONE) for side in site] for site in gap_sides]
    return Sites(
        protos,
        alphabet.number_sides(sides),
        alphabet.number_sides(gap_sides),
        np.array(neighbours, np.int64).reshape(-1, 2),
        alphabet.number_sides(spaces),
        np.array(near, np.int64),
    )


def _with_doubling_last(etymon: Etymon) -> Etymon:
    """Where some words have a sound twice and others once, the gap goes second, so that one law covers all cases."""
    columns = list(etymon.columns)
    for place in range(len(columns) - 1):
        if all(first in (GAP, second) for first, second in zip(*columns[place : place + 2], strict=True)):
            columns[place], columns[place + 1] = columns[place + 1], columns[place]
    return replace(etymon, columns=tuple(columns))


def _mask_affixes(blocks: Sequence[Indices], languages: int) -> None:
    """Works on the first rows of each block, in place."""
    runs = np.array([(block != NONE).argmax(axis=0) for block in blocks]).reshape(-1, languages)
    present = np.array([(block != MISSING).any(axis=0) for block in blocks]).reshape(-1, languages)
    longest = 1 + ((runs == 1).sum(axis=0) > _WEARS_OFF * present.sum(axis=0))
    for block, own, count in zip(blocks, runs * (runs > longest), present.sum(axis=1), strict=True):
        for row in range(own.max()):
            block[row, own > row] = MISSING
            if 2 * (block[row] > NONE).sum() < max(count, 3):
                block[row] = MISSING


def _stressed(etymon: Etymon) -> list[bool]:
    """The columns that most of the words with a stress mark are stressed in."""
    votes, voters = [0] * len(etymon.columns), 0
    for language, member in enumerate(etymon.members):
        if member and member.form.stressed:
            voters += 1
            for place, position in zip(_places(etymon, language), member.positions, strict=True):
                votes[place] += position in member.form.stressed
    return [2 * count > voters for count in votes]


def _places(etymon: Etymon, language: int) -> list[int]:
    """The column of each sound of a language's word."""
    return [place for place, column in enumerate(etymon.columns) if column[language] != GAP]
