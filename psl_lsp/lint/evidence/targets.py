"""Some targets, grouped by predicate for a diagnostic each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import Related
from psl_lsp.engine.grounding import Grounding
from psl_lsp.lint.evidence.wording import EXAMPLES, examples, listed_at
from psl_lsp.model.facts import Facts, Table
from psl_lsp.model.model import Model
from psl_lsp.source import Location
from psl_lsp.syntax.printing import prior_text


class TargetGroup(NamedTuple):
    """`atoms` are numbers in the facts. `location` is the predicate's first atom in the rules, or its declaration."""

    facts: Facts
    table: Table
    atoms: Ints
    location: Location

    @property
    def names(self) -> str:
        return examples(len(self.atoms), lambda position: self.facts.text_of(int(self.atoms[position])))

    @property
    def share(self) -> str:
        total = int(self.table.is_target.sum())
        some = f"{len(self.atoms):,} of " if len(self.atoms) < total else ""
        return f"{some}the {total:,} targets of `{self.table.predicate.name}`"

    @property
    def related(self) -> list[Related]:
        return [listed_at(self.facts, atom) for atom in self.atoms[:EXAMPLES].tolist()]

    @property
    def prior(self) -> str:
        return prior_text(self.table.predicate.name, self.table.predicate.arity, 0.01)


def by_predicate(model: Model, grounding: Grounding, targets: Ints) -> Iterator[TargetGroup]:
    """`targets` ascend, and are numbered as the solver does."""
    facts = grounding.facts
    atoms = facts.target_atoms[targets]
    for key, table in facts.tables.items():
        start, end = np.searchsorted(atoms, [table.first_atom, table.first_atom + len(table)])
        if start < end:
            use = model.first_uses.get(key)
            location = use[0].excerpt.locate(use[1].span) if use else table.predicate.location
            yield TargetGroup(facts, table, atoms[start:end], location)
