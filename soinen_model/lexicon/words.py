"""A word list and its cognate sets, whatever file they came from. Everything is sorted by id, not by row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from psl_lsp import Diagnostic, Location

GAP = "-"
NO_SOUND = frozenset({GAP, "–", "∅", "Ø", "0"})
"""The ways in which people write the gap."""
MAX_SOUNDS_IN_WORD = 100


@dataclass(frozen=True, slots=True)
class Form:
    """One word of one language.

    `sounds` holds neither stress marks nor boundaries. `stressed` has the positions of the vowels with main stress,
    and `boundaries` those of the sounds that start a later morpheme or word.
    """

    id: str
    language: str
    concept: str
    sounds: tuple[str, ...]
    spelling: str = ""
    stressed: tuple[int, ...] = ()
    boundaries: tuple[int, ...] = ()
    loan: bool = False
    location: Location | None = field(default=None, compare=False, repr=False)


class Member(NamedTuple):
    """The part of a form that belongs to a cognate set: all of it, unless cognacy is partial."""

    form: Form
    positions: tuple[int, ...]

    @classmethod
    def whole(cls, form: Form) -> "Member":
        return cls(form, tuple(range(len(form.sounds))))

    @property
    def sounds(self) -> tuple[str, ...]:
        return tuple(self.form.sounds[position] for position in self.positions)


@dataclass(frozen=True)
class CognateSet:
    """Words of one origin, sorted by language. A set may have one member, or several of one language."""

    id: str
    members: tuple[Member, ...]

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(member.form.language for member in self.members))


@dataclass(frozen=True)
class AlignedSet(CognateSet):
    """`rows` has the sounds of each member, filled with `GAP` to one length."""

    rows: tuple[tuple[str, ...], ...]

    @property
    def columns(self) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*self.rows, strict=True))


@dataclass(frozen=True)
class WordList:
    """`languages` and `concepts` give the name for each id. `cognate_sets` is empty unless the file has some.

    Proto-languages are no evidence, so they are in none of these. They form a word list of their own, `ancestors`,
    whose cognate sets have the same ids. `all_languages` also has the other languages that could be selected.
    `automatic_cognates` is true if the file says that a program found its sets.
    """

    languages: Mapping[str, str]
    concepts: Mapping[str, str]
    forms: tuple[Form, ...]
    cognate_sets: tuple[CognateSet, ...] = ()
    ancestors: "WordList | None" = None
    all_languages: Mapping[str, str] = field(default_factory=dict)
    automatic_cognates: bool = False
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False)
