"""Tracing a force back to the observations that it comes from.

A ground rule that pushes one of its targets pushes the others too, and what resists that there is where its force comes
from. The search follows these steps from rule to rule, strongest first, until a rule holds no other target.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from psl_lsp.explain.narrator import Narrator
from psl_lsp.explain.pressures import Pressures, duals_of
from psl_lsp.explain.ranking import greatest
from psl_lsp.explain.text import conjoined, text
from psl_lsp.explain.views import AtomView, Chain, Direction, Link, Text

_MAX_LINKS = 8
_MAX_ATOMS_SEARCHED = 40
_RULES_PER_ATOM = 8
_ATOMS_PER_RULE = 4
# A longer chain must be this much stronger for each extra link, or it would wander among nearly equal forces.
_GAIN_PER_LINK = 1.25
_NAMED_OBSERVATIONS = 6


class _Step(NamedTuple):
    atom: int
    pressures: Pressures
    position: int

    @property
    def row(self) -> int:
        return int(self.pressures.rows[self.position])


_Path = tuple[_Step, ...]


def chain(narrator: Narrator, atom: int, direction: Direction) -> Chain | None:
    """None if no force acts on a target in that direction."""
    if narrator.inference.facts.target_numbers[atom] < 0 or not (path := _search(narrator, atom, direction)):
        return None
    links = []
    for step in path:
        [reason] = narrator.reasons(step.atom, step.pressures, np.array([step.position]))
        links.append(Link(narrator.vocabulary.atom(step.atom), reason))
    given = {one.atom: one for link in links for one in link.reason.ground.atoms if one.kind != "target"}
    shown = tuple(one for one in given.values() if not _is_scaffolding(narrator, one))
    return Chain(direction, tuple(links), shown, _ending(narrator, path, links[-1]))


def _search(narrator: Narrator, start: int, direction: Direction) -> _Path:
    """The path to data whose weakest force is greatest, or else the strongest one to a prior, or else the longest."""
    queue: list[tuple[float, int, _Path]] = []
    searched: set[int] = set()
    order = count()

    def extend(path: _Path, atom: int, way: Direction) -> None:
        searched.add(atom)
        pressures = narrator.incidence.pressures(atom, way)
        for position in pressures.strongest(_RULES_PER_ATOM).tolist():
            step = _Step(atom, pressures, position)
            if pressures.forces[position] and all(step.row != earlier.row for earlier in path):
                weakest = min(one.pressures.forces[one.position] for one in (*path, step))
                heapq.heappush(queue, (-weakest / _GAIN_PER_LINK ** len(path), next(order), (*path, step)))

    extend((), start, direction)
    to_prior: _Path = ()
    longest: _Path = ()
    while queue:
        *_, path = heapq.heappop(queue)
        longest = max(longest, path, key=len)
        sources = _sources(narrator, path[-1])
        if not sources:
            if not _is_prior(narrator, path[-1]):
                return path
            to_prior = to_prior or path
        for atom, way in sources:
            if atom not in searched and len(searched) < _MAX_ATOMS_SEARCHED and len(path) < _MAX_LINKS:
                extend(path, atom, way)
    return to_prior or longest


def _sources(narrator: Narrator, step: _Step) -> list[tuple[int, Direction]]:
    """The step's other targets, each with the direction of the forces that resist its ground rule there."""
    inference = narrator.inference
    entries = slice(*inference.problem.row_starts[step.row : step.row + 2])
    atoms = inference.facts.target_atoms[inference.problem.atoms[entries]]
    pushed_down = inference.problem.coefficients[entries] * duals_of(inference, np.array([step.row])) > 0
    # The further an atom is from where the rule pushes it, the more it has to do with the force.
    resistance = np.where(pushed_down, inference.values[atoms], 1 - inference.values[atoms])
    others = np.flatnonzero(atoms != step.atom)
    chosen = others[greatest(resistance[others], _ATOMS_PER_RULE)]
    return [(int(atoms[one]), "up" if pushed_down[one] else "down") for one in chosen]


def _is_prior(narrator: Narrator, step: _Step) -> bool:
    case = narrator.case(step.row)
    return case.rule.place is not None and all(one.kind == "target" for part in case.parts for one in part.shown)


def _is_scaffolding(narrator: Narrator, atom: AtomView) -> bool:
    """A hidden atom that only lets a rule ground, or that carries a decision."""
    return narrator.vocabulary.is_hidden(atom.predicate) and (atom.value == 1 or atom.place is None)


def _ending(narrator: Narrator, path: _Path, last: Link) -> Text:
    rule = last.reason.ground.rule
    if _sources(narrator, path[-1]):
        return text("From here the force passes to other targets, and no short way leads from them to data alone.")
    if rule.place is None:
        return text("It rests on your decision.")
    given = [one for one in last.reason.ground.atoms if one.kind != "target"]
    if not given:
        return text(f"It ends at {rule.label}, which holds no observation.")
    visible = [one for one in given if not _is_scaffolding(narrator, one)] or given[:1]
    clauses = conjoined(map(narrator.vocabulary.clause, visible[:_NAMED_OBSERVATIONS]))
    return text("It rests on the data: ", clauses, ", among others" * (len(visible) > _NAMED_OBSERVATIONS), ".")
