"""What a user has decided about atoms, and which of those decisions still stand."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from psl_lsp.source import Location
from psl_lsp.syntax.tokens import quote

Kind = Literal["fix", "prefer", "reject", "add", "release", "remove"]

# What decisions add to a model is in no file. It carries this name, in the folder of the config.
SOURCE_NAME = "<decisions>"


class Pattern(NamedTuple):
    """An atom, or many: an argument that is None stands for any constant."""

    predicate: str
    arguments: tuple[str | None, ...]

    @property
    def is_atom(self) -> bool:
        return None not in self.arguments

    @property
    def key(self) -> "Pattern":
        """Predicate names ignore case."""
        return Pattern(self.predicate.upper(), self.arguments)

    def covers(self, other: "Pattern") -> bool:
        return self.overlaps(other) and all(
            theirs is not None or ours is None for ours, theirs in zip(self.arguments, other.arguments, strict=True)
        )

    def overlaps(self, other: "Pattern") -> bool:
        if self.predicate.upper() != other.predicate.upper() or len(self.arguments) != len(other.arguments):
            return False
        return all(None in pair or pair[0] == pair[1] for pair in zip(self.arguments, other.arguments, strict=True))

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join('*' if text is None else quote(text) for text in self.arguments)})"


class Decision(NamedTuple):
    """An addition without a value is a target. `release` lifts the first three kinds, and `remove` an addition."""

    kind: Kind
    pattern: Pattern
    value: float | None = None

    def __str__(self) -> str:
        has_value = self.value is not None and self.kind != "reject"
        return f"{self.kind} {self.pattern}" + (f" = {self.value:g}" if has_value else "")


def standing(history: Iterable[Decision]) -> tuple[Decision, ...]:
    """The additions, then the other decisions that no later one has wholly replaced. Of those, the last wins.

    A release stands only as an exception to an earlier pattern.
    """
    additions: dict[Pattern, Decision] = {}
    verdicts: dict[Pattern, Decision] = {}
    patterns: dict[Pattern, Decision] = {}
    for decision in history:
        key = decision.pattern.key
        if decision.kind == "remove":
            _drop_covered(additions, key)
            continue
        if decision.kind == "add":
            additions[key] = decision
            decision = Decision("release", decision.pattern)
        _drop_covered(verdicts, key)
        _drop_covered(patterns, key)
        if decision.kind != "release" or any(map(key.overlaps, patterns)):
            verdicts[key] = decision
            if not key.is_atom:
                patterns[key] = decision
    return (*additions.values(), *verdicts.values())


def decisions_path(config: Path) -> Path:
    return config.with_name(SOURCE_NAME)


def is_decided(location: Location) -> bool:
    """Whether a rule or an atom comes from a decision, and so has no place to show."""
    return location.path.name == SOURCE_NAME


def _drop_covered(decisions: dict[Pattern, Decision], key: Pattern) -> None:
    for covered in [key] if key.is_atom else list(filter(key.covers, decisions)):
        decisions.pop(covered, None)
