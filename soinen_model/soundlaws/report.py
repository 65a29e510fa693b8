"""What a run has found, as plain data that is ready for JSON. Tables, terminal, evaluation and panel all read it."""

from typing import NotRequired, TypedDict


class Named(TypedDict):
    id: str
    name: str


class Word(TypedDict):
    """`path` and `line`, counted from 0, lead to its row, where that is known."""

    id: str
    language: str
    concept: str
    sounds: list[str]
    spelling: str
    loan: bool
    path: str | None
    line: int | None


class Row(TypedDict):
    form: str
    sounds: list[str]


class Alignment(TypedDict):
    """A cognate set with two or more languages, without its loans. `proto` and `beliefs` have one entry a column."""

    id: str
    rows: list[Row]
    proto: list[str]
    beliefs: list[float]


class Claim(TypedDict):
    """`atom`, in the phase of that name, explains the belief. `support` has pairs of an alignment's id and a column.

    It is `undecided` if other optimal solutions believe it more, or less. Only laws are tested for that.
    """

    belief: float
    phase: str
    atom: str
    support: list[tuple[str, int]]
    undecided: NotRequired[bool]


class ProtoSound(Claim):
    """`features` are its place on the chart: voicing, place and manner, or rounding, height and backness."""

    sound: str
    kind: str
    features: list[str]


class Correspondence(Claim):
    """`sounds` has one entry for each of the report's languages."""

    id: str
    sounds: list[str]
    frequency: float


class Reconstruction(Claim):
    """Its `support` is empty, since it is that of its correspondence."""

    correspondence: str
    proto: str


class Context(Claim):
    correspondence: str
    left: str
    right: str


class Law(Claim):
    """`text` is like `p > h / # _`, and an example like `hallu ~ pal ‘tooth’`.

    Where several laws of a language apply, the one with the lowest `order` wins. `exceptions` are worded like examples,
    and `counterexamples` are all their places. A model that does not look for any leaves both empty.
    """

    language: str
    proto: str
    reflex: str
    left: str
    right: str
    text: str
    order: int
    examples: list[str]
    exceptions: list[str]
    counterexamples: list[tuple[str, int]]


class Lexicon(TypedDict):
    """`languages` are those that were chosen, out of `all_languages`."""

    languages: list[Named]
    all_languages: list[Named]
    concepts: list[Named]
    forms: list[Word]


class Report(Lexicon):
    """Claims are sorted, strongest first. All candidates are listed, also at belief 0, except among the `contexts`.

    `established` has the proto-sounds that laws may start from.
    """

    alignments: list[Alignment]
    inventory: list[ProtoSound]
    established: list[str]
    correspondences: list[Correspondence]
    reconstructions: list[Reconstruction]
    contexts: list[Context]
    laws: list[Law]
