"""The worker's side of one model's panel: which run it shows, and the answers to its requests."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple

from psl_lsp.api.result import Result
from psl_lsp.api.run import Run
from psl_lsp.api.session import Session
from psl_lsp.api.steering.what_if import RuleName, try_out
from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.explain.views import Page
from psl_lsp.model.decisions import is_decided
from psl_lsp.server.viewer import protocol
from psl_lsp.server.viewer.encoding import encoded
from psl_lsp.server.viewer.protocol import DecisionView, Move, Overview, RunSummary, SavedRun, Trial
from psl_lsp.server.viewer.reading import READERS, Params, decision_on, page_of, subject_at
from psl_lsp.server.viewer.scores import contributions_of, scores_of

_SAVED = "saved:"
# Up to this many ground rules, finding the undecided atoms is quick enough for any answer to wait for it.
_QUICK_REVIEW = 5_000


class NoRunError(UsageError):
    """The request is about a run that there has not been."""


class _Choice(NamedTuple):
    """A run that is shown instead of the `current` one, for as long as that is current."""

    name: str
    result: Result
    current: Result | None


class Panel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._choice: _Choice | None = None
        self._trial: tuple[Trial, Result] | None = None

    def answer(self, name: str, params: Params) -> object:
        """Plain JSON. The URIs among the parameters have become paths. Raises `UsageError` or `ModelError`."""
        if name in READERS:
            result = self._run(self._shown)
            if result.run.inference.problem.row_count <= _QUICK_REVIEW:
                result.explainer.undecided_flags()
            return encoded(READERS[name](result.explainer, params), partial(decision_on, result))
        handlers: dict[str, Callable[[Params], object]] = {
            "overview": self._overview,
            "subject": lambda params: subject_at(self._run(self._shown), self.session.model, params),
            "decisions": self._decisions,
            "whatIf": self._what_if,
            "compare": self._compare,
            "scores": self._scores,
            "contributions": self._contributions,
            "show": self._show,
            "runs": self._saved_runs,
            "saveRun": self._save,
            "deleteRun": self._delete,
            "export": lambda params: str(self.session.export(params["folder"])),
        }
        return encoded(handlers[name](params))

    def steer(self, name: str, params: Params) -> Run:
        if name == "decide":
            return self.session.decide(params["kind"], params["atom"], params.get("value")).run
        return (self.session.undo() if name == "undo" else self.session.redo()).run

    @property
    def _shown(self) -> str:
        if self._choice and self._choice.current is not self.session.current:
            self._choice = None
        return self._choice.name if self._choice else "current"

    def _run(self, name: str) -> Result:
        if name == self._shown and self._choice:
            return self._choice.result
        if name.startswith(_SAVED):
            return self.session.open(name.removeprefix(_SAVED))
        trial = self._trial[1] if self._trial else None
        results = {"current": self.session.current, "previous": self.session.previous, "trial": trial}
        if name not in results:
            raise UsageError(f"`{name}` names no run. Expected `current`, `previous`, `trial` or `saved:NAME`.")
        if (result := results[name]) is None:
            message = (
                "There is no result yet. Run inference first." if name == "current" else f"There is no {name} run."
            )
            raise NoRunError(message)
        return result

    def _overview(self, _: Params) -> Overview:
        shown, session = self._shown, self.session
        result = self._choice.result if self._choice else session.current
        try:
            history = session.history
        except (UsageError, ModelError):
            # A run without decisions needs no store. The requests that do need it say what is wrong.
            can_undo = can_redo = False
        else:
            can_undo, can_redo = bool(history.done), bool(history.undone)
        return Overview(
            shown=shown if result else None,
            summary=_summary(result.summary) if result else None,
            trial=self._trial[0] if self._trial and shown == "trial" else None,
            predicates=result.explainer.predicates() if result else (),
            has_previous=session.previous is not None,
            can_undo=can_undo,
            can_redo=can_redo,
        )

    def _show(self, params: Params) -> Overview:
        name = params["run"]
        self._choice = None if name == "current" else _Choice(name, self._run(name), self.session.current)
        return self._overview(params)

    def _what_if(self, params: Params) -> Overview:
        base = self._run("current").run
        trial = Trial(params.get("values", {}), params.get("weights", {}), tuple(params.get("off", ())))
        weights = {_rule_name(base, number): weight for number, weight in trial.weights.items()}
        off = [_rule_name(base, str(number)) for number in trial.off]
        result = Result(try_out(base, trial.values, weights, off, self.session.progress))
        self._trial, self._choice = (trial, result), _Choice("trial", result, self.session.current)
        return self._overview(params)

    def _compare(self, params: Params) -> protocol.Comparison:
        after = params.get("after", self._shown)
        before = params.get("before", "previous" if after == "current" else "current")
        comparison, (offset, limit) = self._run(before).compare(self._run(after)), page_of(params)
        moves = Page(tuple(Move(*move) for move in comparison.moves(offset, limit)), offset, len(comparison))
        summaries = _summary(comparison.before.summary), _summary(comparison.after.summary)
        return protocol.Comparison(*summaries, moves, comparison.undecided)

    def _scores(self, _: Params) -> tuple[protocol.Score, ...]:
        shown = self._shown
        return scores_of(self._run(shown), self.session.previous if shown == "current" else self.session.current)

    def _contributions(self, params: Params) -> tuple[protocol.Contribution, ...]:
        return contributions_of(self._run(self._shown), params.get("metric"), self.session.progress)

    def _decisions(self, params: Params) -> Page[DecisionView]:
        session, (offset, limit) = self.session, page_of(params)
        decisions, page = session.decisions, slice(offset, offset + limit)
        reach: list[int | None] = [None] * len(decisions)
        if session.current and not session.is_behind():
            reach = session.current.run.effect.reach.tolist()
        rows = zip(decisions[page], reach[page], strict=True)
        views = (DecisionView(kind, str(pattern), value, atoms) for (kind, pattern, value), atoms in rows)
        return Page(tuple(views), offset, len(decisions))

    def _saved_runs(self, _: Params) -> list[SavedRun]:
        return [SavedRun(name, saved_at, _summary(summary)) for name, saved_at, summary in self.session.saved_runs()]

    def _save(self, params: Params) -> list[SavedRun]:
        self.session.save(params["name"], self._run(self._shown))
        return self._saved_runs(params)

    def _delete(self, params: Params) -> list[SavedRun]:
        self.session.delete(params["name"])
        if self._shown == _SAVED + params["name"]:
            self._choice = None
        return self._saved_runs(params)


def _summary(summary: Mapping[str, Any]) -> RunSummary:
    return RunSummary(*(summary[field.name] for field in fields(RunSummary)))


def _rule_name(run: Run, number: str) -> RuleName:
    """The panel numbers the rules that were grounded, from 0."""
    rules = {str(index): rule.statement for index, rule in enumerate(run.inference.grounding.rules)}
    if number not in rules:
        raise UsageError(f"There is no rule with the index {number}.")
    if is_decided(rules[number].location):
        raise UsageError("This rule stands for your decisions. Release those instead.")
    return run.model.statements.index(rules[number]) + 1
