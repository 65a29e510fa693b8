"""What every layer reports, and every face renders. Messages are plain text in which `backticks` mark code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from psl_lsp.source import Location

Severity = Literal["error", "warning", "hint"]


@dataclass(frozen=True)
class Edit:
    location: Location
    text: str


@dataclass(frozen=True)
class Fix:
    """The title states the action. A fix is safe only if it cannot change an inferred value."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool


@dataclass(frozen=True)
class Related:
    location: Location
    message: str


@dataclass(frozen=True)
class Diagnostic:
    code: str
    severity: Severity
    message: str
    location: Location
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()


class ModelError(Exception):
    """The model cannot be run, for the reasons in `diagnostics`."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(
            f"{found.location.path}:{found.location.line + 1}:{found.location.column + 1}: {found.message}"
            for found in self.diagnostics
        )


class UsageError(ValueError):
    """The call itself is wrong, whatever the model says: an atom that does not exist, say."""


def errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 rule`, `2,000 rules`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], conjunction: str = "and", *, total: int | None = None) -> str:
    """`a, b and c`; or `a, b, c and 4 more` if the items are the first of a larger `total`."""
    if total is not None and total > len(items):
        items = [*items, f"{total - len(items):,} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def shortened(text: str) -> str:
    """Text from a file, cut to fit into a message."""
    shown = text[:60] + "…" * (len(text) > 60)
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in shown)
