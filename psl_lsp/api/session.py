"""Steering a model: decisions, trials and saved runs."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from psl_lsp.api.given_data import Tables, given_data, with_given
from psl_lsp.api.output.decision_export import export_decisions
from psl_lsp.api.result import Result
from psl_lsp.api.run import Run, model_with_config, run
from psl_lsp.api.steering.comparison import Comparison
from psl_lsp.api.steering.decisions import decision_on, holding, parse_pattern, refuse_idle, refuse_unmatched
from psl_lsp.api.steering.what_if import RuleName, try_out
from psl_lsp.diagnostics import UsageError
from psl_lsp.engine.decided import Effect, apply_decisions
from psl_lsp.executors import IN_PLACE, Where
from psl_lsp.files import Reader, absolute, read_source
from psl_lsp.model.data import load_facts
from psl_lsp.model.decisions import TAKING_BACK, Decision, History, Kind, Pattern
from psl_lsp.model.facts import Facts
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model
from psl_lsp.model.reading import CONFIG_SUFFIXES
from psl_lsp.progress import Progress, silent
from psl_lsp.store.location import SUFFIX, store_beside, store_path

if TYPE_CHECKING:
    from psl_lsp.store.database import SavedRun, Store

Atoms = str | Iterable[str]
"""One atom or pattern, as in `'Knows("ann", *)'`, or several, which then are one step of undo."""


class Session:
    """Each step reads the model and its store anew, and starts from the last solution.

    A step raises `UsageError` if it makes no sense, and `InfeasibleError` or another `ModelError` if the model cannot
    be run with it. Then it is not stored, and `current` stays. Only the steps that take decisions back (`release`,
    `remove`, `clear` and `undo`) are stored first, as they may be the way out of such an error.
    """

    def __init__(
        self,
        source: str | PathLike[str] | Model,
        *,
        data: str | PathLike[str] | None = None,
        observations: Tables | None = None,
        targets: Tables | None = None,
        truth: Tables | None = None,
        progress: Progress = silent,
    ) -> None:
        """`source` is a rule file, a config or a loaded model. For saved runs alone, it may be the store itself."""
        self.source = source if isinstance(source, Model) else absolute(Path(source))
        self.progress = progress
        self.executor: Where = IN_PLACE
        self.read: Reader = read_source
        self.current: Result | None = None
        self.previous: Result | None = None
        self._data = None if data is None else absolute(Path(data))
        self._given = given_data(observations, targets, truth)
        self._store: Store | None = None
        self._repeated = False

    @property
    def model(self) -> Model:
        source = self.source
        model = source if isinstance(source, Model) else load_model(source, data=self._data, read=self.read)
        return with_given(model, self._given)

    @property
    def history(self) -> History:
        return self._history_at(self.store_path)

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """Those that stand."""
        return self.history.standing

    def effect(self) -> Effect:
        """What the decisions that stand do to the data as it is now. It takes no inference."""
        model = self.model
        decisions = self._history_of(model).standing
        facts = load_facts(model, self.progress) if decisions else Facts([], {})
        return apply_decisions(model, facts, decisions).effect

    def infer(self, *, decisions: bool = True, connect: bool = True) -> Result:
        """Unless it may `connect` to the model's databases, it uses the rows that they gave the last run."""
        model = self.model
        return self._accept(self._run(model, self._history_of(model).standing if decisions else (), connect=connect))

    def fix(self, atoms: Atoms | Mapping[str, float], value: float | None = None) -> Result:
        """Without a value, the atoms keep their present ones. A mapping gives each atom its own."""
        if isinstance(atoms, Mapping):
            model = self.model
            return self._take(model, [decision_on("fix", parse_pattern(atom, model), atoms[atom]) for atom in atoms])
        return self.decide("fix", atoms, value)

    def prefer(self, atoms: Atoms, value: float = 1.0) -> Result:
        """Pulls targets toward a value, by a squared rule with the model's largest weight."""
        return self.decide("prefer", atoms, value)

    def reject(self, atoms: Atoms) -> Result:
        """Holds atoms at 0, also those that match a pattern only later."""
        return self.decide("reject", atoms)

    def add(self, atoms: Atoms, value: float | None = None) -> Result:
        """Lists atoms that the data lacks: as observations, or without a value as targets."""
        return self.decide("add", atoms, value)

    def release(self, atoms: Atoms) -> Result:
        """Lifts fixes, preferences and rejections."""
        return self.decide("release", atoms)

    def remove(self, atoms: Atoms) -> Result:
        """Takes back additions."""
        return self.decide("remove", atoms)

    def decide(self, kind: Kind, atoms: Atoms, value: float | None = None) -> Result:
        model = self.model
        patterns = [parse_pattern(atom, model) for atom in ([atoms] if isinstance(atoms, str) else atoms)]
        if kind == "fix" and value is None:
            return self._take(model, list(holding(patterns, self.fresh().run)))
        new = [decision_on(kind, pattern, value) for pattern in patterns]
        if kind not in TAKING_BACK:
            return self._take(model, new)
        refuse_idle(new, self.history)
        return self._take_back(new)

    def clear(self) -> Result:
        """Takes back all decisions, in one step that can be undone."""
        everything = (
            Decision("remove" if kind == "add" else "release", Pattern(name, (None,) * len(arguments)))
            for kind, (name, arguments), _ in self.decisions
        )
        return self._take_back(list(dict.fromkeys(everything)))

    def undo(self) -> Result:
        while (history := self.history).done:
            if self.store.undo(history):
                return self.infer()
        raise UsageError("There is no decision to undo.")

    def redo(self) -> Result:
        while (history := self.history).undone:
            redone = self._run(self.model, history.followed_by(history.undone[0].decisions))
            if self.store.redo(history):
                return self._accept(redone)
        raise UsageError("There is no decision to redo.")

    def what_if(
        self,
        values: Mapping[str, float] | None = None,
        *,
        weights: Mapping[RuleName, float] | None = None,
        off: Iterable[RuleName] = (),
    ) -> Result:
        """Tries values or weights, or switches rules off. Nothing is kept, and `current` stays."""
        names = [off] if isinstance(off, str) else off
        return Result(try_out(self.fresh().run, values or {}, weights or {}, names, self.progress))

    def moved(self) -> Comparison:
        """What the last step changed. A run of the same rules on the same data and decisions is no step."""
        if self.previous is None or self.current is None:
            raise UsageError("There is no earlier run to compare with.")
        return Comparison(self.previous, self.current)

    def retract(self, run: Run) -> None:
        """Goes back to the result before this run, which nobody has seen."""
        if self.current and self.current.run is run and not self._repeated:
            self.current, self.previous = self.previous, None

    def fresh(self) -> Result:
        """The current result, inferred anew only if the rules, the data or the decisions have changed."""
        return self._current_if_fresh() or self.infer()

    def is_behind(self) -> bool:
        """Whether the decisions that stand are not those of the current result."""
        return self.current is not None and tuple(self.current.run.effect.decisions) != self.decisions

    def export(self, folder: str | PathLike[str]) -> Path:
        """Writes the decisions as data files and rules, and returns the config that runs the model with them."""
        fresh = self._current_if_fresh()
        return export_decisions(fresh.run if fresh else self._run(self.model, self.decisions), Path(folder))

    def save(self, name: str, result: Result | None = None) -> None:
        """Saves a result, by default that of the model as it is now."""
        from psl_lsp.api.steering.saved_runs import save_run

        save_run(self.store, name, (result or self.fresh()).run)

    def saved_runs(self) -> "list[SavedRun]":
        return self.store.runs() if self.store_path.exists() else []

    def open(self, name: str) -> Result:
        """A saved run as it was, whatever has become of the rules and the data."""
        from psl_lsp.api.steering.saved_runs import open_run

        return Result(open_run(self.store, name, self.progress))

    def delete(self, name: str) -> None:
        from psl_lsp.api.steering.saved_runs import delete_run

        delete_run(self.store, name)

    @property
    def store_path(self) -> Path:
        """Found without the model where possible, since saved runs outlive its files."""
        if isinstance(self.source, Path):
            if self.source.name.endswith(SUFFIX):
                return self.source
            if (config := self._data or self.source).suffix.lower() in CONFIG_SUFFIXES:
                return store_beside(config)
        return store_path(model_with_config(self.model))

    @property
    def store(self) -> "Store":
        return self._store_at(self.store_path)

    def _current_if_fresh(self) -> Result | None:
        current, model = self.current, self.model
        is_fresh = (
            current is not None
            and (current.run.model.statements, current.run.model.options) == (model.statements, model.options)
            and current.run.facts is load_facts(model, self.progress)
            and tuple(current.run.effect.decisions) == self._history_of(model).standing
        )
        return current if is_fresh else None

    def _store_at(self, path: Path) -> "Store":
        from psl_lsp.store.database import Store

        if self._store is None or self._store.path != path:
            self._store = Store(path)
        return self._store

    def _history_at(self, path: Path) -> History:
        return self._store_at(path).history() if path.exists() else History([], [])

    def _history_of(self, model: Model) -> History:
        return self._history_at(store_path(model))

    def _take(self, model: Model, new: Sequence[Decision]) -> Result:
        """If another process stores a step in the meantime, the two must hold together, so this one is run again."""
        if not new:
            return self.fresh()
        while True:
            history = self._history_of(model)
            decided = self._run(model, history.followed_by(new))
            refuse_unmatched(new, decided.effect)
            if self._store_at(store_path(model)).append(new, history):
                return self._accept(decided)

    def _take_back(self, new: Sequence[Decision]) -> Result:
        while new and not self.store.append(new, self.history):
            continue
        return self.infer()

    def _run(self, model: Model, decisions: Sequence[Decision], *, connect: bool = True) -> Run:
        previous = self.current.run.inference if self.current else None
        return run(
            model,
            decisions=decisions,
            previous=previous,
            connect=connect,
            executor=self.executor,
            progress=self.progress,
        )

    def _accept(self, new: Run) -> Result:
        self._repeated = self.current is not None and new.repeats(self.current.run)
        if not self._repeated:
            self.previous = self.current
        self.current = Result(new)
        return self.current
