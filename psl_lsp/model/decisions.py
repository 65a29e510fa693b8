"""What a user has decided about atoms, and which of those decisions still stand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.model.config import composed
from psl_lsp.source import Location
from psl_lsp.syntax.tokens import quote

Kind = Literal["fix", "prefer", "reject", "add", "release", "remove"]
TAKING_BACK: tuple[Kind, ...] = ("release", "remove")
_KINDS = get_args(Kind)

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
        """Predicate names ignore case, and constants the encoding of accents."""
        return Pattern(self.predicate.upper(), tuple(text and composed(text) for text in self.arguments))

    def covers(self, other: "Pattern") -> bool:
        return self.overlaps(other) and all(
            theirs is not None or ours is None for ours, theirs in zip(self.arguments, other.arguments, strict=True)
        )

    def overlaps(self, other: "Pattern") -> bool:
        if self.predicate.upper() != other.predicate.upper() or len(self.arguments) != len(other.arguments):
            return False
        pairs = zip(self.arguments, other.arguments, strict=True)
        return all(ours is None or theirs is None or composed(ours) == composed(theirs) for ours, theirs in pairs)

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


class Step(NamedTuple):
    """What one undo takes back."""

    id: int
    taken_at: str
    decisions: list[Decision]


@dataclass(frozen=True, eq=False)
class History:
    """Both lists are in the order in which the steps were taken."""

    done: list[Step]
    undone: list[Step]

    @cached_property
    def standing(self) -> tuple[Decision, ...]:
        return self.followed_by(())

    def concerns(self, pattern: Pattern, kinds: Sequence[Kind]) -> bool:
        """Whether a standing decision of one of these kinds can share an atom with the pattern."""
        key = pattern.key
        return any((kind, key) in self._keys for kind in kinds) or any(
            decision.kind in kinds and key.overlaps(decision.pattern) for decision in self.standing
        )

    def followed_by(self, decisions: Sequence[Decision]) -> tuple[Decision, ...]:
        """The decisions that would stand after one more step."""
        return standing([*(decision for step in self.done for decision in step.decisions), *decisions])

    @cached_property
    def _keys(self) -> set[tuple[Kind, Pattern]]:
        return {(decision.kind, decision.pattern.key) for decision in self.standing}


def decisions_path(config: Path) -> Path:
    return config.with_name(SOURCE_NAME)


def is_decided(location: Location) -> bool:
    """Whether a rule or an atom comes from a decision, and so has no place to show."""
    return location.path.name == SOURCE_NAME


def placed_in_files(diagnostic: Diagnostic) -> Diagnostic:
    """A decision is in no file, so a finding that concerns one keeps only its other places."""
    places = [diagnostic.location, *(related.location for related in diagnostic.related)]
    location = next((place for place in places if not is_decided(place)), diagnostic.location)
    related = tuple(related for related in diagnostic.related if not is_decided(related.location))
    return replace(diagnostic, location=location, related=related)


def checked_decision(kind: Any, predicate: Any, arguments: Any, value: Any) -> Decision:
    """A stored decision. Raises `ValueError` or `TypeError` if it is none that we could have written."""
    is_valid = (
        kind in _KINDS
        and isinstance(predicate, str)
        and isinstance(arguments, list)
        and all(text is None or isinstance(text, str) for text in arguments)
        and (kind in ("add", "release", "remove") if value is None else 0 <= value <= 1)
    )
    if not is_valid:
        raise ValueError("a decision in it is not valid")
    return Decision(kind, Pattern(predicate, tuple(arguments)), value)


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


def _drop_covered(decisions: dict[Pattern, Decision], key: Pattern) -> None:
    for covered in [key] if key.is_atom else list(filter(key.covers, decisions)):
        decisions.pop(covered, None)
