"""What one ground rule asks of one atom, in a sentence: the grounds, and then the verdict."""

import math
from dataclasses import dataclass
from functools import cached_property

from psl_lsp.diagnostics import counted
from psl_lsp.explain.cases import Case, Part
from psl_lsp.explain.numbers import UNSEEN, value_text
from psl_lsp.explain.text import Clause, conjoined, enumerated, filled, text, with_full_stop
from psl_lsp.explain.verdicts import verdict
from psl_lsp.explain.views import AtomView, Direction, Text
from psl_lsp.explain.vocabulary import Vocabulary
from psl_lsp.syntax.docs import RuleDocs
from psl_lsp.syntax.tree import Atom, SummationVariable

_NAMED_TERMS = 8
_NAMED_OF_A_SUM = 3


@dataclass(frozen=True)
class Wording:
    """`number` is the atom's in the facts, and `coefficient` its net one in the ground rule."""

    vocabulary: Vocabulary
    case: Case
    docs: RuleDocs
    number: int
    coefficient: float
    direction: Direction
    force: float

    def opening(self) -> str:
        if not self.docs.description:
            return self.case.rule.description
        return with_full_stop(filled(self.docs.description, self._constants))

    def particulars(self) -> Text:
        idle = " With a weight of 0, the rule has no effect." if self.case.rule.weight == 0 else ""
        if authored := self._authored():
            return text(f"{authored} {_capitalised(self._verdict('this value'))}{idle}")
        if self.case.rule.place is None:
            return text(_capitalised(self._verdict("this value")))
        grounds, subject = self._logical_grounds() if self.case.ground.form.logical else self._arithmetic_grounds()
        demand = self._verdict(subject)
        return text(grounds, demand if grounds else _capitalised(demand), idle)

    @cached_property
    def _atom(self) -> AtomView:
        return self.vocabulary.atom(self.number)

    @cached_property
    def _holders(self) -> list[Part]:
        """The terms that hold the atom, first those that press it the way that the whole rule does."""
        holders = [part for part in self.case.parts if self.number in part.numbers]
        return sorted(holders, key=lambda part: part.coefficient * self.coefficient < 0)

    @cached_property
    def _others(self) -> list[Part]:
        return [part for part in self.case.parts if part.term.summed or not self._holds(part)]

    @cached_property
    def _constants(self) -> dict[str, str]:
        arguments = zip(self._holders[0].term.atom.arguments, self._atom.arguments, strict=True)
        summed = {one.name: constant for one, constant in arguments if isinstance(one, SummationVariable)}
        return {name: self.vocabulary.constant(one) for name, one in (summed | self.case.ground.binding).items()}

    def _verdict(self, subject: str) -> str:
        return verdict(self.case, self._atom, self.coefficient, self.direction, self.force, subject)

    def _holds(self, part: Part) -> bool:
        return any(part is holder for holder in self._holders)

    def _authored(self) -> str:
        """An author says why the rule pushes, which would be untrue where it does not."""
        if not self.force or not self.docs.wordings:
            return ""
        atom = self._holders[0].term.atom
        position = self.case.ground.statement.rule.all(Atom).index(atom) + 1
        notes = {(note.tag, note.name.upper()): note.text for note in self.docs.wordings}
        template = notes.get((self.direction, str(position))) or notes.get((self.direction, atom.key))
        return with_full_stop(filled(template, self._constants)) if template else ""

    def _logical_grounds(self) -> tuple[Text, str]:
        own = self._holders[0]
        # A hidden atom is named only if it changes what the rule asks.
        others = [part for part in self._others if not self._is_hidden(part) or part.literal_value != part.is_premise]
        premises = self._clauses([part for part in others if part.is_premise])
        conclusions = [part for part in others if not part.is_premise]
        subject = "this value"
        if len(self._holders) > 1:
            subject = f"this value, which the rule holds {len(self._holders)} times,".replace("2 times", "twice")
        elif not own.is_negated and others:
            subject = "this premise" if own.is_premise else "this alternative" if conclusions else subject
        if not others:
            return self._no_grounds(), subject
        joint = ", while " if premises and conclusions else ""
        return text("Since ", premises, joint, self._clauses(conclusions), ", "), subject

    def _arithmetic_grounds(self) -> tuple[Text, str]:
        other_count = sum(part.count - self._holds(part) for part in self.case.parts)
        if not other_count:
            is_sum = any(part.term.summed for part in self.case.parts)
            return text("Since the sum has no other atom, ") if is_sum else self._no_grounds(), "this value"
        if all(math.isclose(part.coefficient, self.coefficient) for part in self.case.parts):
            return self._shared_total(other_count), "this value"
        return text("Since ", self._clauses(self._others), ", "), "this value"

    def _no_grounds(self) -> Text:
        is_prior = len(self.case.parts) == 1 and self.case.rule.weight is not None
        return text("Without other evidence, " * is_prior)

    def _shared_total(self, other_count: int) -> Text:
        """For a sum whose atoms all count alike."""
        bound = "" if self.case.ground.form.equality else "at most " if self.coefficient > 0 else "at least "
        demand = f"{self.case.modal} add up to {bound}{value_text(-self.case.ground.constant / self.coefficient)}"
        rivals = [atom for part in self.case.parts for atom in part.shown if atom.atom != self._atom.atom]
        if other_count == 1:
            return text("Since ", conjoined([self.vocabulary.clause(rivals[0])]), f", and the two {demand}, ")
        rest = value_text(sum(part.total for part in self.case.parts) - self._atom.value)
        named = [atom for atom in rivals if atom.value > UNSEEN and not self.vocabulary.is_hidden(atom.predicate)]
        named = sorted(named, key=lambda atom: -atom.value)[:_NAMED_OF_A_SUM]
        names = enumerated([text(self.vocabulary.noun(atom), f" ({_marked_value(atom)})") for atom in named])
        is_all = value_text(sum(atom.value for atom in named)) == rest
        source = text(", from " if is_all else ", led by ", names) if named else ""
        if is_all and len(named) == 1:
            source = text(
                ", all of it from ", self.vocabulary.noun(named[0]), " (undecided)" * bool(named[0].undecided)
            )
        return text(
            f"The other {other_count:,} values come to {rest}", source, f". Since all {other_count + 1:,} {demand}, "
        )

    def _clauses(self, parts: list[Part]) -> Text:
        named = parts if len(parts) <= _NAMED_TERMS + 1 else parts[:_NAMED_TERMS]
        rest = f" (to name {len(named)} of {len(parts):,} terms)" * (len(named) < len(parts))
        return text(conjoined(map(self._clause, named)), rest)

    def _clause(self, part: Part) -> Clause:
        if not part.term.summed:
            return self.vocabulary.clause(part.shown[0])
        inside = self._holds(part)
        count, total = part.count - inside, part.total - inside * self._atom.value
        if count == 1:
            return self.vocabulary.clause(next(atom for atom in part.shown if atom.atom != self._atom.atom))
        pattern, other = self._pattern(part), "other " * inside
        if not count:
            return Clause(text(f"there is no {other}value for {pattern}"))
        is_mean = any(math.isclose(abs(part.coefficient) * part.count, abs(one.coefficient)) for one in self.case.parts)
        amount = f"average {value_text(total / count)}" if is_mean else f"add up to {value_text(total)}"
        return Clause(text(f"the {other}{counted(count, 'value')} for {pattern} {amount}"))

    def _pattern(self, part: Part) -> str:
        atom = part.term.atom
        if self.vocabulary.style(atom.name) == "code":
            return self.case.pattern(atom)
        names = [
            "…" if isinstance(one, SummationVariable) else self.vocabulary.constant(self.case.constant(one))
            for one in atom.arguments
        ]
        return f"“{self.vocabulary.described(atom.name, names)}”"

    def _is_hidden(self, part: Part) -> bool:
        return self.vocabulary.is_hidden(part.term.atom.name)


def _marked_value(atom: AtomView) -> str:
    return f"undecided, here {value_text(atom.value)}" if atom.undecided else value_text(atom.value)


def _capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
