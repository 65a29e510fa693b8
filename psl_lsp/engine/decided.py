"""A model under the user's decisions.

Additions, and verdicts on observations, change the facts. A verdict on a target becomes a row of a hidden twin of its
predicate, and one ordinary rule ties the two together. So the solver, conflicts and explanations need no special case,
and many decisions cost what many rows of data do.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from psl_lsp.arrays import Flags, Ints
from psl_lsp.engine.amending import atoms_of, find_rows, numbered, with_atoms, with_values
from psl_lsp.engine.grounding import Grounding
from psl_lsp.engine.reweighting import weight_text
from psl_lsp.model.config import DataSource, Predicate
from psl_lsp.model.decisions import Decision, Kind, Pattern, decisions_path, is_decided
from psl_lsp.model.facts import Facts, Table
from psl_lsp.model.model import Model
from psl_lsp.source import Location, Source
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.parser import parse_file

_TWINS: dict[Kind, str] = {"fix": "Fixed", "reject": "Rejected", "prefer": "Preferred"}


@dataclass(frozen=True, eq=False)
class Effect:
    """What some standing decisions do to facts that already have their additions."""

    decisions: Sequence[Decision]
    facts: Facts

    @property
    def count(self) -> int:
        """How many decisions shape the result."""
        return int(np.count_nonzero(self.reach[self._kinds != "release"]))

    @property
    def changes_data(self) -> bool:
        """Whether an atom is added or an observation overridden."""
        return bool(self.decisions) and (len(self.overridden) > 0 or bool((self._adders >= 0).any()))

    @cached_property
    def overridden(self) -> Ints:
        """The observations that are fixed or rejected."""
        return np.flatnonzero((self.under("fix") | self.under("reject")) & ~np.isnan(self.facts.values))

    @cached_property
    def reach(self) -> Ints:
        """How many atoms each decision governs or has added."""
        reach = np.zeros(len(self.decisions), np.intp)
        if self.decisions:
            for owners in (self._adders, self.governors):
                reach += np.bincount(owners[owners >= 0], minlength=len(reach))
        return reach

    @cached_property
    def unmatched(self) -> list[Decision]:
        """The decisions whose atoms do not exist, and the additions that the data no longer lacks or cannot take."""
        matched = (self.reach > 0) | (self._kinds == "release")
        for _, owners in self._verdicts:
            matched[owners[owners >= 0]] = True
        return [self.decisions[number] for number in np.flatnonzero(~matched).tolist()]

    @cached_property
    def governors(self) -> Ints:
        """For each atom, the number of the last fix, preference, rejection or release that covers it, or -1."""
        governors = np.full(len(self.facts.values), -1, np.int32)
        for table, owners in self._verdicts:
            np.maximum(governors[atoms_of(table)], owners, out=governors[atoms_of(table)])
        return governors

    def kind_of(self, atom: int) -> Kind | None:
        """Twins are numbered after the atoms of these facts, and no decision is about them."""
        if not self.decisions or atom >= len(self.governors):
            return None
        if (governor := int(self.governors[atom])) >= 0 and self.decisions[governor].kind != "release":
            return self.decisions[governor].kind
        return "add" if self._adders[atom] >= 0 else None

    def under(self, kind: Kind) -> Flags:
        """Which atoms a decision of that kind governs."""
        return np.append(self._kinds == kind, False)[self.governors]

    @cached_property
    def _kinds(self) -> np.ndarray:
        return np.array([decision.kind for decision in self.decisions], np.str_)

    @cached_property
    def _verdicts(self) -> list[tuple[Table, Ints]]:
        found = []
        for table, is_atom, owners in self._matches(self._kinds != "add"):
            # A pattern spares the observations among targets, and no observation can be preferred.
            spared = np.append((self._kinds == "prefer") | (not is_atom and table.is_target.any()), True)
            found.append((table, np.where(spared[owners] & ~table.is_target, -1, owners).astype(np.int32)))
        return found

    @cached_property
    def _adders(self) -> Ints:
        adders = np.full(len(self.facts.values), -1, np.int32)
        for table, _, owners in self._matches(self._kinds == "add"):
            adders[atoms_of(table)] = np.where(is_added(table), owners, -1)
        return adders

    def _matches(self, chosen: Flags) -> Iterator[tuple[Table, bool, Ints]]:
        """One join for all patterns with wildcards in the same places: the last decision that matches each row."""
        facts = self.facts
        shapes: dict[tuple[str, tuple[int, ...]], list[list[int]]] = defaultdict(list)
        for number in np.flatnonzero(chosen).tolist():
            pattern = self.decisions[number].pattern
            if (table := _table_of(pattern, facts)) is not None:
                types = table.predicate.types
                codes = {
                    at: facts.code(text, types[at]) for at, text in enumerate(pattern.arguments) if text is not None
                }
                if len(known := [code for code in codes.values() if code is not None]) == len(codes):
                    shapes[table.predicate.key, tuple(codes)].append([number, *known])
        for (key, places), listed in shapes.items():
            table, rows = facts.tables[key], np.array(listed)
            found = find_rows(rows[:, 1:], table.arguments[:, places], len(facts.constants))
            yield table, len(places) == table.predicate.arity, np.append(rows[:, 0], -1)[found]


@dataclass(frozen=True, eq=False)
class Decided:
    """The model and facts to run. `statements` are the rules that the decisions have appended to the model."""

    model: Model
    facts: Facts
    statements: list[Statement]
    effect: Effect


def apply_decisions(model: Model, facts: Facts, decisions: Sequence[Decision]) -> Decided:
    """Of two decisions on one atom, the later wins. One that fits no atom does nothing."""
    if not decisions or model.config is None:
        return Decided(model, facts, [], Effect(decisions, facts))
    path = decisions_path(model.config.source.path)
    facts = _with_additions(facts, decisions, path)
    effect = Effect(decisions, facts)
    values = np.array([decision.value for decision in decisions], np.float64)
    if len(overridden := effect.overridden):
        facts = with_values(facts, overridden, values[effect.governors[overridden]])

    tables, rules = dict(facts.tables), []
    weight = max((rule.rule.weight.value for rule in model.statements if rule.rule.weight), default=0) or 1.0
    for kind, prefix in _TWINS.items():
        governed = effect.under(kind)
        for table in facts.tables.values():
            if len(rows := np.flatnonzero(governed[atoms_of(table)] & table.is_target)):
                name = f"{prefix}_{table.predicate.name}"
                while name.upper() in tables:
                    name += "_"
                twin = Predicate(name, table.predicate.types, Location(path), (decided_source(path),))
                wanted, zeros = values[effect.governors[table.first_atom + rows]], np.zeros(len(rows), np.int32)
                no_truth = np.full(len(rows), np.nan)
                tables[twin.key] = Table(twin, False, 0, table.arguments[rows], wanted, no_truth, zeros, zeros)
                rules.append(_rule_text(kind, table.predicate, twin, weight))
    facts = replace(facts, tables=numbered(tables.values()))
    documents = [parse_file(Source(path, "\n".join(rules)))] if rules else []
    statements = [statement for document in documents for statement in document.statements]
    config = replace(model.config, predicates=model.predicates | {key: t.predicate for key, t in tables.items()})
    model = replace(
        model, documents=model.documents + documents, statements=model.statements + statements, config=config
    )
    return Decided(model, facts, statements, effect)


def unrelaxed(grounding: Grounding) -> Grounding:
    """`inference.relax` softens the constraints of the model, but a fixed atom stays fixed."""
    fixes = [rule.rows for rule in grounding.rules if rule.form.hard and is_decided(rule.statement.location)]
    if not fixes:
        return grounding
    weights, squared = grounding.problem.weights.copy(), grounding.problem.squared.copy()
    for rows in fixes:
        weights[rows], squared[rows] = math.inf, False
    return replace(grounding, problem=replace(grounding.problem, weights=weights, squared=squared))


def is_twin(table: Table) -> bool:
    return is_decided(table.predicate.location)


def is_added(table: Table) -> Flags:
    """Which rows come from a decision and not from the data."""
    return np.array([is_decided(source.location) for source in table.predicate.sources], np.bool_)[table.sources]


def decided_source(path: Path) -> DataSource:
    return DataSource("observations", "all", (), Location(path))


def _table_of(pattern: Pattern, facts: Facts) -> Table | None:
    table = facts.tables.get(pattern.predicate.upper())
    return table if table is not None and table.predicate.arity == len(pattern.arguments) else None


def _with_additions(facts: Facts, decisions: Sequence[Decision], path: Path) -> Facts:
    added: dict[str, dict[tuple[str, ...], float]] = defaultdict(dict)
    for kind, pattern, value in decisions:
        if kind != "add" or (table := _table_of(pattern, facts)) is None or (value is None and not table.is_open):
            continue
        given = zip(pattern.arguments, table.predicate.types, strict=True)
        spellings = [None if text is None else facts.spelling(text, column) for text, column in given]
        arguments = tuple(text for text in spellings if text is not None)
        if len(arguments) == len(spellings) and facts.find(pattern.predicate, arguments) is None:
            added[table.predicate.key][arguments] = math.nan if value is None else value
    return with_atoms(facts, added, decided_source(path)) if added else facts


def _rule_text(kind: Kind, predicate: Predicate, twin: Predicate, weight: float) -> str:
    variables = ", ".join(f"X{position + 1}" for position in range(predicate.arity))
    equality = f"{predicate.name}({variables}) = {twin.name}({variables})"
    rule = f"{weight_text(weight)}: {equality} ^2" if kind == "prefer" else f"{equality} ."
    opening = "You prefer a value for this atom." if kind == "prefer" else f"You {_TWINS[kind].lower()} this atom."
    return f"/// @hidden {twin.name}\n/// {opening}\n{rule}\n"
