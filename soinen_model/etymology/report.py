"""What a run has found, as plain data that is ready for JSON. The table, the terminal and the panel all read it."""

from typing import Literal, TypedDict

Kind = Literal["inherited", "borrowed", "unknown"]


class Language(TypedDict):
    """A node of the tree. There may be several without a `parent`: the root, and languages outside the tree."""

    id: str
    name: str
    parent: str | None


class Contact(TypedDict):
    donor: str
    recipient: str


class Origin(TypedDict):
    """`source` is the parent language or the donor, where one is known. `atom` explains the belief."""

    kind: Kind
    source: str | None
    belief: float
    atom: str


class Etymology(TypedDict):
    """One word of one language. An ancestor's has no `form`, and its `word` is the name of its cognate set.

    `belief` is that the language had the word, and `atom` explains it. The beliefs of the `origins`, strongest first,
    add up to it. `loan` is the belief that this language or an ancestor borrowed the word. `history` is a sentence.
    If the word is `undecided`, other beliefs in its origins fit the rules just as well.
    """

    language: str
    form: str | None
    word: str
    sounds: list[str]
    cognate_set: str
    belief: float
    atom: str
    origins: list[Origin]
    loan: float
    history: str
    undecided: bool


class Concept(TypedDict):
    """`etymologies` are in the order of the report's languages, and within a language the likeliest comes first."""

    id: str
    name: str
    etymologies: list[Etymology]


class Report(TypedDict):
    """Each of the `languages` comes after its parent. All atoms belong to the `phase` of that name."""

    phase: str
    languages: list[Language]
    contacts: list[Contact]
    concepts: list[Concept]
