"""Counts sound correspondences and their neighbours, in columns that may lack languages (Daneyko 2020, 4.2.3-4)."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import cast

from soinen_model.soundlaws.evidence import Column, Etymon
from soinen_model.soundlaws.notation import EDGE, UNKNOWN

Sounds = tuple[str, ...]
"""A correspondence: a column that lacks no language."""

# The more languages there are, the more ways there are to complete a column.
MAX_COMPLETIONS = 32


@dataclass(frozen=True)
class Counts:
    """`completions` has the correspondences that each column counts for."""

    frequencies: Mapping[Sounds, float]
    completions: Mapping[Column, Sequence[Sounds]]


class GappedTrie:
    """The gapped frequency trie. All edges of one depth and label are one set of columns, kept as the bits of an int.

    Walking a column down the trie, to find the columns that it merges with, then takes one step for each language.
    """

    def __init__(self, columns: Iterable[Column], overlap: int) -> None:
        """Two columns merge if they have at least `overlap` languages in common."""
        self.overlap = overlap
        self.counts = Counter(columns)
        self.columns = [column for column in self.counts if _attested(column) >= overlap]
        self.edges: dict[tuple[int, str | None], int] = defaultdict(int)
        for number, column in enumerate(self.columns):
            for edge in enumerate(column):
                self.edges[edge] |= 1 << number

    def ungapped(self) -> Counts:
        """A column counts once for each completion, by the share of the languages that it has."""
        found = {column: self._completions(column) for column in self.columns}
        rough = self._frequencies(found)
        kept = {
            column: sorted(options, key=lambda sounds: (-round(rough[sounds], 9), sounds))[:MAX_COMPLETIONS]
            for column, options in found.items()
        }
        return Counts(self._frequencies(kept), kept)

    def _completions(self, column: Column) -> set[Sounds]:
        if None not in column:
            return {cast("Sounds", column)}
        merged = (
            cast("Sounds", tuple(own or other for own, other in zip(column, partner, strict=True)))
            for partner in self._partners(column)
            if _attested(column) + _attested(partner) - len(column) >= self.overlap
        )
        return {sounds for sounds in merged if shows_variation_of(column, sounds)}

    def _partners(self, column: Column) -> Iterator[Column]:
        """The columns that fill all gaps of this one, and contradict none of its sounds."""
        left = (1 << len(self.columns)) - 1
        for depth, sound in enumerate(column):
            gapped = self.edges[depth, None]
            left &= ~gapped if sound is None else gapped | self.edges[depth, sound]
        while left:
            yield self.columns[number := left.bit_length() - 1]
            left ^= 1 << number

    def _frequencies(self, completions: Mapping[Column, Collection[Sounds]]) -> dict[Sounds, float]:
        sounds_seen: Counter[Sounds] = Counter()
        for column, options in completions.items():
            sounds_seen.update(dict.fromkeys(options, self.counts[column] * _attested(column)))
        return {sounds: seen / len(sounds) for sounds, seen in sounds_seen.items()}


def default_overlap(languages: int) -> int:
    return max(2, math.ceil(languages / 2))


def shows_variation_of(column: Column, sounds: Sounds) -> bool:
    """A column in which all agree is no evidence for a correspondence in which some differ."""
    return len(set(sounds)) == 1 or len(set(column) - {None}) > 1


def count_neighbours(
    etyma: Iterable[Etymon], as_middle: Callable[[Column], Sequence[str]], as_side: Callable[[Column], Sequence[str]]
) -> dict[tuple[str, str, str], float]:
    """The frequencies of bigrams, whose one side is `UNKNOWN`, and of trigrams.

    The two functions name the correspondences that a column is to count for, in the middle and at a side.
    """
    seen: Counter[tuple[str, str, str]] = Counter()
    languages = 1
    for etymon in etyma:
        languages, attested = len(etymon.members), sum(member is not None for member in etymon.members)
        sides = [[EDGE] * etymon.starts_word, *map(as_side, etymon.columns), [EDGE] * etymon.ends_word]
        for left, column, right in zip(sides, etymon.columns, sides[2:], strict=False):
            for gram in product([UNKNOWN, *left], as_middle(column), [UNKNOWN, *right]):
                seen[gram] += attested
    return {gram: count / languages for gram, count in seen.items() if gram[::2] != (UNKNOWN, UNKNOWN)}


def correspondence_belief(frequency: float) -> float:
    """Equation 4.2: one occurrence proves nothing, and seven are nearly proof."""
    return max(0.0, math.tanh((frequency - 1) / 4))


def neighbour_belief(frequency: float) -> float:
    """Equation 4.3. The upper half of a logistic curve is a hyperbolic tangent."""
    return math.tanh(frequency / 2)


def _attested(column: Column) -> int:
    return len(column) - column.count(None)
