"""What a run has found, as plain data that is ready for JSON, and as tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

from soinen_model.tables import save_tables


class Suffix(TypedDict):
    """`words` counts the forms whose likeliest analysis has it. `atom`, in the `phase`, explains the belief."""

    suffix: str
    language: str
    words: int
    examples: list[str]
    belief: float
    phase: str
    atom: str


class Split(TypedDict):
    """The likeliest analysis of a form. If that is to leave it whole, `suffix` is empty."""

    form: str
    language: str
    concept: str
    word: str
    stem: str
    suffix: str
    belief: float
    phase: str
    atom: str


class Report(TypedDict):
    """The strongest suffix comes first."""

    suffixes: list[Suffix]
    splits: list[Split]


def write_tables(report: Report, folder: Path) -> None:
    save_tables({folder / "suffixes.tsv": _suffixes(report), folder / "splits.tsv": _splits(report)})


def _suffixes(report: Report) -> Iterator[Sequence[str]]:
    yield "suffix", "belief", "language", "words", "examples", "atom"
    for one in report["suffixes"]:
        examples = "; ".join(one["examples"])
        yield one["suffix"], f"{one['belief']:.3f}", one["language"], str(one["words"]), examples, one["atom"]


def _splits(report: Report) -> Iterator[Sequence[str]]:
    yield "form", "stem", "suffix", "belief", "language", "concept", "word", "atom"
    for one in report["splits"]:
        analysis = one["form"], one["stem"], one["suffix"], f"{one['belief']:.3f}"
        yield *analysis, one["language"], one["concept"], one["word"], one["atom"]
