"""What moved from one run to another."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.engine.amending import atoms_of, counterparts
from psl_lsp.engine.decided import is_twin
from psl_lsp.engine.ranges import UNDECIDED_WIDTH
from psl_lsp.syntax.tokens import quote

if TYPE_CHECKING:
    from psl_lsp.api.result import Result


class Move(NamedTuple):
    """An atom has no value in a run that lacks it."""

    atom: str
    before: float | None
    after: float | None


@dataclass(frozen=True, eq=False)
class Comparison:
    """An atom has moved if only one run has it, or if its values differ by more than those of a decided atom can.

    An atom that either run leaves undecided has not moved: its value there is only one of many equally good ones.
    """

    before: "Result"
    after: "Result"

    def __len__(self) -> int:
        return len(self._moved[0])

    @property
    def undecided(self) -> int:
        """How many more atoms differ, but are undecided or, in a very large tie, may be."""
        return len(self._differing[0]) - len(self)

    def moves(self, offset: int = 0, limit: int | None = None) -> list[Move]:
        """The furthest first."""
        page = slice(offset, None if limit is None else offset + limit)
        old, new = (atoms[page] for atoms in self._moved)
        texts = np.empty(len(new), object)
        texts[new >= 0] = _texts(self.after, new[new >= 0])
        texts[new < 0] = _texts(self.before, old[new < 0])
        before, after = (
            np.where(atoms < 0, np.array(None), _values(result)[atoms]).tolist()
            for result, atoms in ((self.before, old), (self.after, new))
        )
        return list(map(Move, texts.tolist(), before, after))

    def __repr__(self) -> str:
        return f"<Comparison: {len(self):,} moved, {self.undecided:,} undecided>"

    @cached_property
    def _differing(self) -> tuple[Ints, Ints]:
        """The numbers of the atoms in both runs, -1 where a run lacks one, by falling difference."""
        before, after = self.before.run.inference.facts, self.after.run.inference.facts
        new = _own_atoms(self.after)
        old = counterparts(after, before)[new]
        gone = np.setdiff1d(_own_atoms(self.before), old[old >= 0], assume_unique=True)
        old, new = np.append(old, gone), np.append(new, np.full(len(gone), -1))
        distances = np.abs(_values(self.after)[new] - _values(self.before)[old])
        differing = np.flatnonzero((distances > UNDECIDED_WIDTH) | (old < 0) | (new < 0))
        # Rounded, so that equal moves stay in the order of their names.
        order = differing[np.argsort(-distances[differing].round(6), kind="stable")]
        return old[order], new[order]

    @cached_property
    def _moved(self) -> tuple[Ints, Ints]:
        old, new = self._differing
        for result, side in ((self.after, 1), (self.before, 0)):
            decided = _are_decided(result, (old, new)[side])
            old, new = old[decided], new[decided]
        return old, new


def _are_decided(result: "Result", atoms: Ints) -> Flags:
    """An observation is decided, and so is an atom that the run lacks."""
    inference = result.run.inference
    targets = np.append(inference.facts.target_numbers, -1)[atoms]
    decided = targets < 0
    if not decided.all():
        decided[targets >= 0] = inference.ranges.are_decided(targets[targets >= 0])
    return decided


def _own_atoms(result: "Result") -> Ints:
    facts = result.run.inference.facts
    is_own = np.ones(len(facts.values), np.bool_)
    for table in filter(is_twin, facts.tables.values()):
        is_own[atoms_of(table)] = False
    return np.flatnonzero(is_own)


def _texts(result: "Result", atoms: Ints) -> np.ndarray:
    """As `Facts.text_of` gives them, but column by column."""
    facts = result.run.inference.facts
    texts, quoted = np.empty(len(atoms), object), cache(lambda code: quote(facts.constants[code]))
    for table in facts.tables.values():
        rows = atoms - table.first_atom
        inside = (rows >= 0) & (rows < len(table))
        columns = [map(quoted, codes) for codes in table.arguments[rows[inside]].T.tolist()]
        texts[inside] = [f"{table.predicate.name}({', '.join(row)})" for row in zip(*columns, strict=True)]
    return texts


def _values(result: "Result") -> Floats:
    return np.append(result.run.inference.values, 0.0)
