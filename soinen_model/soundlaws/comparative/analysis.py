"""Columns in the light of a theory: their proto-sounds, their regular reflexes, and the words that do not fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.soundlaws.comparative.alphabet import NONE
from soinen_model.soundlaws.comparative.columns import MISSING, Columns, Sites, sites_of
from soinen_model.soundlaws.comparative.guessing import clustered_guess, first_guess
from soinen_model.soundlaws.comparative.theory import Theory, theory_of

_FIRST_NOISE = 0.15
_REGULAR_WORD = 0.5


@dataclass(frozen=True, eq=False)
class Analysis:
    columns: Columns
    sites: Sites
    theory: Theory

    @cached_property
    def expected(self) -> Indices:
        return self.theory.expected(self.sites)

    @cached_property
    def evidence(self) -> Indices:
        """The stems without the words that break the laws in half of their sounds, such as loans and lookalikes."""
        cells, starts = self.columns.stems, self.columns.starts[:-1]
        counted = (cells != MISSING) & ((cells != NONE) | (self.expected != NONE))
        kept, all_ = (np.add.reduceat(flags, starts) for flags in (counted & (cells == self.expected), counted))
        regular = np.where((kept > _REGULAR_WORD * all_)[self.columns.owners], cells, MISSING)
        return np.where((regular != MISSING).sum(axis=1, keepdims=True) > 1, regular, MISSING)

    @cached_property
    def witnesses(self) -> Indices:
        """For each column, how many languages have its regular reflex."""
        witnesses: Indices = (self.evidence == self.expected).sum(axis=1)
        return witnesses

    @cached_property
    def likelihoods(self) -> Floats:
        """For each column, the probability of each proto-sound."""
        if self.columns.attested is not None:
            return np.eye(len(self.columns.alphabet.sounds))[self.columns.attested]
        scores = self.theory.scores(self.columns.cells, self.sites)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        likelihoods: Floats = odds / odds.sum(axis=1, keepdims=True)
        return likelihoods

    def reconsidered(self) -> "Analysis":
        """With the likeliest proto-sound in each column, given its neighbours."""
        return self.with_protos(self.likelihoods.argmax(axis=1))

    def with_protos(self, protos: Indices) -> "Analysis":
        same = (protos == self.sites.protos).all()
        return self if same else Analysis(self.columns, sites_of(self.columns, protos), self.theory)

    def refitted(self, cells: Indices) -> "Analysis":
        theory = theory_of(self.columns.alphabet, cells, self.sites, self.theory.noise)
        return Analysis(self.columns, self.sites, theory)


def first_analysis(columns: Columns) -> Analysis:
    sites, noise = sites_of(columns, clustered_guess(columns)), np.full(columns.cells.shape[1], _FIRST_NOISE)
    return Analysis(columns, sites, theory_of(columns.alphabet, columns.stems, sites, noise))


def analysed(columns: Columns, theory: Theory) -> Analysis:
    """Other alignments, read with the laws that are known."""
    return Analysis(columns, sites_of(columns, first_guess(columns)), theory).reconsidered().reconsidered()
