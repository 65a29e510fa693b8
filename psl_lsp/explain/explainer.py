"""The questions that one can ask about a solved model."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.diagnostics import UsageError, counted
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.inference import Inference
from psl_lsp.explain.balance import pushes, sides
from psl_lsp.explain.caching import cached
from psl_lsp.explain.chains import chain
from psl_lsp.explain.graph import graph_around
from psl_lsp.explain.listing import AtomList
from psl_lsp.explain.narrator import Narrator
from psl_lsp.explain.ranking import greatest
from psl_lsp.explain.telling import telling_atoms
from psl_lsp.explain.views import (
    AtomQuery,
    AtomView,
    Chain,
    Direction,
    Explanation,
    Glance,
    Graph,
    GroundRuleView,
    Page,
    PredicateSummary,
    Range,
    Reason,
    RuleSummary,
)
from psl_lsp.model.lookup import find_atom


class Explainer:
    """Costs nothing to make, and keeps what it works out. An atom or a rule that does not exist is a `UsageError`."""

    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self._narrator = Narrator(inference)
        self._list = AtomList(self._narrator)
        self._telling = lru_cache(maxsize=4096)(lambda rule, limit: telling_atoms(inference, rule, limit))
        self._glances = cached(self._glance, 4096)

    def explain(self, atom: str, per_group: int = 3, worded_groups: int | None = None) -> Explanation:
        """With `worded_groups`, only that many groups of each side, the strongest, come with their first reasons."""
        number = self._number(atom)
        view, known = self._narrator.vocabulary.atom(number), self._narrator.certainty.known_range(number)
        down, up = sides(self._narrator, number, per_group, worded_groups)
        sentence = self._narrator.vocabulary.sentence(view)
        return Explanation(view, sentence, known, down, up, pushes(self._narrator, number))

    def reasons(
        self, atom: str, rule: int | None, direction: Direction, offset: int = 0, limit: int = 20
    ) -> Page[Reason]:
        """More of one group of an explanation, or with no rule, of one whole side."""
        number = self._number(atom)
        pressures = self._narrator.incidence.pressures(number, direction)
        if rule is not None:
            pressures = pressures.of_rule(self._rule(rule))
        positions = pressures.strongest(_end(offset, limit))[offset:]
        return Page(self._narrator.reasons(number, pressures, positions), offset, len(pressures.rows))

    def range_of(self, atom: str) -> Range:
        """Solves small problems of its own, so it may take a second or two."""
        return self._narrator.certainty.find_range(self._number(atom))

    def undecided(self) -> list[str]:
        """Like `range_of` for all atoms, and slower."""
        atoms = np.flatnonzero(self.undecided_flags())
        return [self.inference.facts.text_of(atom) for atom in atoms.tolist()]

    def undecided_flags(self) -> Flags:
        """The same, for each atom of the facts."""
        return self._narrator.certainty.find_undecided()

    def chains(self, atom: str) -> tuple[Chain, ...]:
        """What holds a target up and what holds it down, each traced back to where the force comes from."""
        number = self._number(atom)
        return tuple(filter(None, (chain(self._narrator, number, "up"), chain(self._narrator, number, "down"))))

    def graph(self, atoms: Sequence[str], per_atom: int = 8) -> Graph:
        return graph_around(self._narrator, [self._number(atom) for atom in atoms], per_atom)

    def atom(self, atom: str) -> AtomView:
        return self._narrator.vocabulary.atom(self._number(atom))

    def atoms(self, query: AtomQuery, offset: int = 0, limit: int = 100) -> Page[AtomView]:
        return self.page_of(self.matching(query), offset, limit)

    def matching(self, query: AtomQuery) -> Ints:
        """The atoms' numbers in the facts, for a caller that has an order or a filter of its own."""
        return self._list.matching(query)

    def page_of(self, atoms: Ints, offset: int, limit: int) -> Page[AtomView]:
        numbers = atoms[offset : _end(offset, limit)].tolist()
        return Page(tuple(map(self._narrator.vocabulary.atom, numbers)), offset, len(atoms))

    def predicates(self) -> tuple[PredicateSummary, ...]:
        return self._list.predicates()

    def rules(self) -> tuple[RuleSummary, ...]:
        summaries = []
        for number, rule in enumerate(self.inference.grounding.rules):
            groundings, active, violated, distance, cost = self.inference.statistics(rule)
            # What is left of a satisfied constraint's distance is rounding.
            distance = round(distance, 9)
            view, mean = self._narrator.rulebook.view(number), distance / max(groundings, 1)
            summaries.append(RuleSummary(view, groundings, active, violated, distance, mean, cost))
        return tuple(summaries)

    def ground_rules(self, rule: int, offset: int = 0, limit: int = 20) -> Page[GroundRuleView]:
        """The most violated first, and those with most room to spare last."""
        grounded = self._rule(rule)
        scores = (self.inference.distances if grounded.form.equality else self.inference.excesses)[grounded.rows]
        rows = grounded.rows.start + greatest(scores, _end(offset, limit))[offset:]
        return Page(tuple(map(self._narrator.ground_rule, rows.tolist())), offset, grounded.row_count)

    def glance(self, atom: str) -> Glance:
        return self._current_glance(self._number(atom))

    def telling_atoms(self, rule: int, position: int, limit: int = 3) -> tuple[Glance, ...]:
        """The ground atoms on which a rule acts most through the atom at a position in its text, counted from 0."""
        return tuple(map(self._current_glance, self._telling(self._rule(rule), limit)[position].tolist()))

    def _current_glance(self, atom: int) -> Glance:
        return self._glances(atom, self._narrator.vocabulary.atom(atom))

    def _glance(self, atom: int, view: AtomView) -> Glance:
        up, down = (self._strongest(atom, way) if view.kind == "target" else None for way in ("up", "down"))
        return Glance(view, self._narrator.vocabulary.sentence(view), up, down)

    def _strongest(self, atom: int, direction: Direction) -> Reason | None:
        pressures = self._narrator.incidence.pressures(atom, direction)
        first = pressures.strongest(1)
        reasons = self._narrator.reasons(atom, pressures, first[self.inference.active[pressures.rows[first]]])
        return reasons[0] if reasons else None

    def _number(self, atom: str) -> int:
        return find_atom(self.inference.facts, atom)

    def _rule(self, number: int) -> GroundedRule:
        rules = self.inference.grounding.rules
        if not 0 <= number < len(rules):
            raise UsageError(f"There is no rule with the index {number}. The run has {counted(len(rules), 'rule')}.")
        return rules[number]


def _end(offset: int, limit: int) -> int:
    if offset < 0 or limit < 0:
        raise UsageError("The offset and the limit of a page cannot be negative.")
    return offset + limit
