"""What a run has found, as plain data that is ready for JSON, and as tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

from soinen_model.tables import save_tables


class Claim(TypedDict):
    """`atom`, in the phase of that name, explains the belief."""

    belief: float
    phase: str
    atom: str


class PairVerdict(Claim):
    """Its `belief` is that the two words are linked by borrowing. `matches` has the sounds that meet, like `k:h`."""

    concept: str
    word_1: str
    word_2: str
    language_1: str
    language_2: str
    inherited: float
    matches: list[str]
    form_1: str
    form_2: str


class Loan(Claim):
    """A form that is probably a loan, or the source of one."""

    word: str
    language: str
    concept: str
    form: str


class Correspondence(Claim):
    language_1: str
    sound_1: str
    language_2: str
    sound_2: str


class Report(TypedDict):
    """The strongest claim of each list comes first."""

    pairs: list[PairVerdict]
    loans: list[Loan]
    correspondences: list[Correspondence]


def write_tables(report: Report, folder: Path) -> None:
    save_tables({folder / "pairs.tsv": _pairs(report)})


def _pairs(report: Report) -> Iterator[Sequence[str]]:
    yield "form_1", "form_2", "inherited", "borrowed", "concept", "word_1", "word_2", "matches", "atom"
    for one in report["pairs"]:
        verdict = one["form_1"], one["form_2"], f"{one['inherited']:.3f}", f"{one['belief']:.3f}"
        yield *verdict, one["concept"], one["word_1"], one["word_2"], " ".join(one["matches"]), one["atom"]
