"""Searching, filtering and sorting all atoms of a model, in arrays."""

import re
from functools import cached_property

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.explain.caching import cached
from psl_lsp.explain.narrator import Narrator
from psl_lsp.explain.views import AtomQuery, PredicateSummary
from psl_lsp.model.facts import Table
from psl_lsp.model.lookup import find_table

# So that a pasted atom finds itself, its punctuation only separates words.
_WORD = re.compile(r"""[^\s(),"']+""")


class AtomList:
    """Keeps the last few results, so that paging through one costs nothing."""

    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._facts = narrator.inference.facts
        self.matching = cached(self._matching, 2)
        self._containing = cached(self._constants_containing, 16)

    def predicates(self) -> tuple[PredicateSummary, ...]:
        return tuple(map(self._summary, self._facts.tables.values()))

    def _matching(self, query: AtomQuery) -> Ints:
        """The numbers of the atoms, in order."""
        if query.predicate:
            tables = [find_table(self._facts, query.predicate)]
        else:
            hidden = self._narrator.vocabulary.is_hidden
            tables = [table for key, table in self._facts.tables.items() if not hidden(key)]
        found = [table.first_atom + np.flatnonzero(self._passing(table, query)) for table in tables]
        atoms = np.concatenate([np.empty(0, np.intp), *found])
        if query.sort == "name":
            return atoms[::-1] if query.descending else atoms
        keys = self._narrator.inference.values[atoms]
        if query.sort == "error":
            keys = np.abs(keys - self._truth[atoms])
        # NaN sorts last either way.
        return atoms[np.argsort(-keys if query.descending else keys, kind="stable")]

    def _passing(self, table: Table, query: AtomQuery) -> Flags:
        passing = self._of_kind(table, query)
        for word in _WORD.findall(query.search.casefold()):
            if word not in table.predicate.name.casefold():
                holding = np.zeros(len(table), np.bool_)
                for codes in table.arguments.T:
                    holding |= self._containing(word)[codes]
                passing = passing & holding
        for position, wanted in enumerate(query.arguments):
            if wanted:
                passing = passing & self._with_argument(table, position, wanted)
        return passing

    def _of_kind(self, table: Table, query: AtomQuery) -> Flags:
        match query.kind:
            case "targets":
                return table.is_target
            case "observations":
                return ~table.is_target
            case "undecided":
                return self._narrator.certainty.find_undecided()[table.first_atom : table.first_atom + len(table)]
        return np.ones(len(table), np.bool_)

    def _with_argument(self, table: Table, position: int, wanted: str) -> Flags:
        """A constant of that column matches only itself, or `1` could never be told from `10`."""
        if position >= table.predicate.arity:
            return np.zeros(len(table), np.bool_)
        codes = table.arguments[:, position]
        exact: Flags = codes == self._facts.code(wanted, table.predicate.types[position])
        return exact if exact.any() else self._containing(wanted.casefold())[codes]

    def _constants_containing(self, word: str) -> Flags:
        return np.array([word in spelling for spelling in self._spellings], np.bool_)

    @cached_property
    def _spellings(self) -> list[str]:
        """Each constant with its display name."""
        names = self._narrator.inference.model.docs.constants
        return [(f"{one}\n{names[one]}" if one in names else one).casefold() for one in self._facts.constants]

    @cached_property
    def _truth(self) -> Floats:
        return np.concatenate([np.empty(0), *(table.truth for table in self._facts.tables.values())])

    def _summary(self, table: Table) -> PredicateSummary:
        predicate, vocabulary = table.predicate, self._narrator.vocabulary
        note = self._narrator.inference.model.docs.predicates.get(predicate.key)
        parameters = tuple(parameter.text for parameter in note.parameters) if note else ()
        if len(parameters) != predicate.arity:
            parameters = tuple(f"argument {position + 1}" for position in range(predicate.arity))
        targets = int(table.is_target.sum())
        return PredicateSummary(
            name=predicate.name,
            parameters=parameters,
            description=vocabulary.described(predicate.name, parameters),
            targets=targets,
            observations=len(table) - targets,
            has_truth=not np.isnan(table.truth).all(),
            hidden=vocabulary.is_hidden(predicate.name),
        )
