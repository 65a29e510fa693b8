"""What a pipeline works with while it runs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from psl_lsp.api.output.beliefs import values_by_arguments
from psl_lsp.api.pipelines.definition import Options, Phase
from psl_lsp.api.pipelines.phase_files import Arguments, PhaseFiles, Values
from psl_lsp.api.result import Result
from psl_lsp.api.session import Session
from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.amending import atoms_of
from psl_lsp.model.decisions import Decision, Kind
from psl_lsp.progress import Progress

# Beliefs are exact to more digits than these, so a threshold never depends on the solver's last ones.
_DIGITS = 6


class Pending(NamedTuple):
    """A step that is stored once its phase has been solved with it."""

    phase: str
    kind: Kind
    atoms: Sequence[str]
    value: float | None
    decisions: Sequence[Decision]


@dataclass(eq=False)
class Runner:
    """A pipeline reports its own work to `progress`, and appends what it finds amiss in its input to `warnings`."""

    folder: Path
    options: Options
    progress: Progress
    sessions: Mapping[str, Session]
    pending: Pending | None = None
    results: dict[str, Result] = field(default_factory=dict)
    warnings: list[Diagnostic] = field(default_factory=list)

    def solve(
        self,
        phase: Phase,
        observations: Mapping[str, Values],
        targets: Mapping[str, Collection[Arguments]],
        names: Mapping[str, str] | None = None,
    ) -> dict[str, dict[Arguments, float]]:
        """Solves a phase under the user's decisions. `names` are what explanations call some constants.

        Returns the value of every atom of each predicate in `targets`: inferred, observed or added by the user.
        """
        stage = f"Phase {list(self.sessions).index(phase.name) + 1} of {len(self.sessions)}: {phase.title}"
        self.progress(stage, 0)
        added = {name: self.decided(phase, name, ["add"]) for name in phase.predicates}
        # An addition without a value does nothing to a closed predicate, so it must not displace an observation.
        added = {
            name: {atom: value for atom, value in atoms.items() if value is not None or name in targets}
            for name, atoms in added.items()
        }
        PhaseFiles(self.folder, phase).write(observations, targets, added, names or {})
        session = self.sessions[phase.name]
        session.progress = lambda step, done: self.progress(f"{stage} ({step.lower()})", done)
        if self.pending and self.pending.phase == phase.name:
            result = session.decide(self.pending.kind, self.pending.atoms, self.pending.value)
        else:
            result = session.fresh()
        self.results[phase.name] = result
        return {name: _values(result, name) for name in targets}

    def decided(
        self, phase: Phase, predicate: str, kinds: Collection[Kind] = ("add", "fix", "prefer")
    ) -> dict[Arguments, float | None]:
        """The single atoms on which the user has such a decision, with its value. Generate what they need."""
        return {
            tuple(map(str, pattern.arguments)): value
            for kind, pattern, value in self.decisions(phase, predicate)
            if kind in kinds and pattern.is_atom
        }

    def decisions(self, phase: Phase, predicate: str) -> list[Decision]:
        """All that stand on a predicate, patterns included."""
        pending = self.pending.decisions if self.pending and self.pending.phase == phase.name else ()
        return [
            decision
            for decision in self.sessions[phase.name].history.followed_by(pending)
            if decision.pattern.key.predicate == predicate.upper()
            and len(decision.pattern.arguments) == phase.predicates[predicate]
        ]


def _values(result: Result, predicate: str) -> dict[Arguments, float]:
    facts = result.run.inference.facts
    table = facts.tables[predicate.upper()]
    values = result.run.inference.values[atoms_of(table)].round(_DIGITS).clip(0, 1) + 0.0
    return values_by_arguments(facts, table, slice(None), values)
