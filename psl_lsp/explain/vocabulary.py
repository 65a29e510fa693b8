"""Atoms in the words that the model's comments give them, and in plain ones where there are none."""

import math
from collections.abc import Sequence
from typing import Literal

from psl_lsp.engine.inference import Inference
from psl_lsp.explain.caching import cached
from psl_lsp.explain.certainty import Certainty
from psl_lsp.explain.numbers import belief_words, degree_words, value_text
from psl_lsp.explain.text import Clause, conjoined, filled, link, text
from psl_lsp.explain.views import AtomView, Place, Text, plain
from psl_lsp.model.decisions import is_decided
from psl_lsp.model.facts import atom_text
from psl_lsp.source import Location
from psl_lsp.syntax.docs import Note
from psl_lsp.syntax.tokens import quote, unquote

# How a predicate is described: not at all, by a claim like "A knows B", or by a degree like "how well A knows B".
Style = Literal["code", "claim", "degree"]


class Vocabulary:
    def __init__(self, inference: Inference, certainty: Certainty) -> None:
        self._inference = inference
        self._certainty = certainty
        self._view = cached(self._new_view, 4096)

    def atom(self, number: int) -> AtomView:
        return self._view(number, self._certainty.is_undecided(number))

    def unlisted(self, predicate: str, arguments: tuple[str, ...]) -> AtomView:
        name = self._inference.facts.tables[predicate.upper()].predicate.name
        label, words = self.label(name, arguments), self._words(name, 0.0)
        return AtomView(atom_text(name, arguments), name, arguments, label, "unlisted", 0.0, words, None, False, None)

    def constant(self, constant: str) -> str:
        return self._inference.model.docs.constants.get(constant) or constant

    def label(self, predicate: str, arguments: Sequence[str]) -> str:
        if claim := self.described(predicate, [self.constant(argument) for argument in arguments]):
            return claim
        names = self._inference.model.docs.constants
        return f"{predicate}({', '.join(names.get(argument) or quote(argument) for argument in arguments)})"

    def described(self, predicate: str, arguments: Sequence[str]) -> str:
        """The predicate's description with these words for its parameters. Empty if it has none that fits."""
        docs, key = self._inference.model.docs, predicate.upper()
        cases = (case for case in docs.cases.get(key, ()) if self._covers(case, arguments))
        note = next(cases, docs.predicates.get(key))
        if note is None or len(note.parameters) != len(arguments):
            return ""
        words = {parameter.text: argument for parameter, argument in zip(note.parameters, arguments, strict=True)}
        return filled(note.text.removesuffix("."), words)

    def style(self, predicate: str) -> Style:
        arity = self._inference.facts.tables[predicate.upper()].predicate.arity
        description = self.described(predicate, ["_"] * arity).lower()
        return "degree" if description.startswith("how ") else "claim" if description else "code"

    def is_hidden(self, predicate: str) -> bool:
        return predicate.upper() in self._inference.model.docs.hidden

    def sentence(self, atom: AtomView) -> str:
        """What the model believes, or what the data says."""
        style, value = self.style(atom.predicate), value_text(atom.value)
        subject = f"“H{atom.label[1:]}”" if style == "degree" else atom.label
        if atom.undecided:
            opening = f"It is undecided whether {subject}" if style == "claim" else f"{subject} is undecided"
            return f"{opening}: {value} is only one of its optimal values."
        if atom.kind == "target":
            graded = f"It is {atom.words} that {subject}" if style == "claim" else f"{subject} is {atom.words}"
            return f"{graded} ({value})."
        if style != "code" and not self.is_hidden(atom.predicate):
            return f"According to the data, {plain(conjoined([self.clause(atom)]))}."
        return f"{subject} is observed as {value}."

    def clause(self, atom: AtomView) -> Clause:
        """How things stand with an atom, as a part of a sentence."""
        value = value_text(atom.value)
        if atom.undecided:
            return Clause(self.noun(atom), value=f"undecided (here {value})")
        if not self.is_claim(atom):
            return Clause(self.noun(atom), value="absent from the data (0)" if atom.kind == "unlisted" else value)
        claim = link(atom, atom.label)
        if atom.kind == "unlisted":
            return Clause(claim, "nothing in the data says")
        if atom.kind == "observed" and value in ("0", "1"):
            return Clause(claim, "it is not the case" if value == "0" else "")
        return Clause(text(claim, f" ({value})"), f"it is {belief_words(atom.value)}")

    def noun(self, atom: AtomView) -> Text:
        """An atom as the subject or object of a sentence."""
        if self.is_hidden(atom.predicate):
            return link(atom, "a helper atom")
        name = link(atom, atom.label)
        return name if self.style(atom.predicate) == "code" else text("“", name, "”")

    def is_claim(self, atom: AtomView) -> bool:
        return self.style(atom.predicate) == "claim" and not self.is_hidden(atom.predicate)

    def _covers(self, case: Note, arguments: Sequence[str]) -> bool:
        return len(case.parameters) == len(arguments) and all(
            parameter.text[0] not in "\"'" or self.constant(unquote(parameter.text)) == argument
            for parameter, argument in zip(case.parameters, arguments, strict=True)
        )

    def _words(self, predicate: str, value: float) -> str:
        return degree_words(value) if self.style(predicate) == "degree" else belief_words(value)

    def _new_view(self, number: int, undecided: bool | None) -> AtomView:
        facts = self._inference.facts
        table, arguments = facts.table_of(number), facts.arguments_of(number)
        name, row = table.predicate.name, number - table.first_atom
        value, truth = float(self._inference.values[number]), float(table.truth[row])
        return AtomView(
            atom=atom_text(name, arguments),
            predicate=name,
            arguments=arguments,
            label=self.label(name, arguments),
            kind="target" if table.is_target[row] else "observed",
            value=value,
            words="undecided" if undecided else self._words(name, value),
            truth=None if math.isnan(truth) else truth,
            undecided=undecided,
            place=place_of(facts.location_of(number)),
        )


def place_of(location: Location) -> Place | None:
    """None for what a decision has added to the model."""
    if is_decided(location):
        return None
    return Place(str(location.path), location.line + 1, location.column + 1)
