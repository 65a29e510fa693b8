"""Putting sentences together from words and links."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from psl_lsp.explain.views import AtomView, Piece, Text
from psl_lsp.syntax.docs import PLACEHOLDER


class Clause(NamedTuple):
    """Reads as its `lead`, like `it is likely`, then `that` and its body; or as its body, `is` and its `value`."""

    body: Text
    lead: str = ""
    value: str = ""


def text(*parts: str | Text) -> Text:
    pieces: list[Piece] = []
    for part in parts:
        for piece in (Piece(part),) if isinstance(part, str) else part:
            if pieces and piece.atom is None and pieces[-1].atom is None:
                pieces[-1] = Piece(pieces[-1].text + piece.text)
            elif piece.text:
                pieces.append(piece)
    return tuple(pieces)


def link(atom: AtomView, words: str) -> Text:
    """An unlisted atom has no explanation to link to."""
    return (Piece(words, None if atom.kind == "unlisted" else atom.atom),)


def enumerated(items: Sequence[Text], last: str = " and ") -> Text:
    """`a, b and c`."""
    separators = [*[", "] * (len(items) - 2), *[last] * (len(items) > 1), ""]
    return text(*(part for pair in zip(items, separators, strict=False) for part in pair))


def conjoined(clauses: Iterable[Clause]) -> Text:
    """Clauses share their lead or value where they can. Those with a lead come last, lest it seem to cover others."""
    groups: dict[tuple[str, str], list[Text]] = {}
    for clause in sorted(clauses, key=lambda clause: bool(clause.lead)):
        groups.setdefault((clause.lead, clause.value), []).append(clause.body)
    phrases: list[Text] = []
    for (lead, value), bodies in groups.items():
        if lead:
            last = " or " if lead.startswith(("nothing", "it is not")) else " and "
            phrases.append(text(lead, " ", enumerated([text("that ", body) for body in bodies], last)))
        elif value:
            verb = "is" if len(bodies) == 1 else "are both" if len(bodies) == 2 else "are all"
            phrases.append(text(enumerated(bodies), f" {verb} {value}"))
        else:
            phrases += bodies
    is_nested = len(phrases) < sum(map(len, groups.values()))
    return enumerated(phrases, ", and " if is_nested else " and ")


def filled(template: str, words: Mapping[str, str]) -> str:
    """A placeholder with no entry becomes its name."""
    return PLACEHOLDER.sub(lambda match: words.get(match[1], match[1]), template)


def with_full_stop(sentence: str) -> str:
    return sentence if sentence.rstrip("\"'”’)").endswith((".", "!", "?", ":", "。")) else f"{sentence}."
