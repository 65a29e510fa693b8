"""One run of inference, from a loaded model to its solution."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

from psl_lsp.diagnostics import Diagnostic, ModelError, errors_in, listed
from psl_lsp.engine.decided import Effect, apply_decisions, unrelaxed
from psl_lsp.engine.inference import Inference
from psl_lsp.engine.problem import Solution, Status
from psl_lsp.engine.reweighting import reweighted, with_statements
from psl_lsp.engine.scoring import all_scores
from psl_lsp.engine.solver import solve
from psl_lsp.engine.warming import still_grounded, warm_start
from psl_lsp.executors import IN_PLACE, Where
from psl_lsp.lint.check import checks_of
from psl_lsp.lint.data import constraint_conflict, lookalike_constants, undecided_target
from psl_lsp.lint.data_stage import Grounded, check_data, ground_sound_rules, left_out
from psl_lsp.lint.text_stage import SoundRules, check_text
from psl_lsp.model.data import load_facts
from psl_lsp.model.decisions import Decision, placed_in_files
from psl_lsp.model.facts import Facts
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent
from psl_lsp.source import Location
from psl_lsp.syntax.document import Statement

# A check can pass without the data or the feature, but a run would give another result.
_ERRORS_IN_A_RUN = {"missing-file", "unsupported-feature"}


class Summary(TypedDict):
    """What `infer --json` prints. An infeasible model has no objective, bound or violation.

    `decisions` is how many of the user's decisions shaped the result. `metrics` is by predicate, if any has truth.
    """

    status: Status
    objective: float | None
    lower_bound: float | None
    max_violation: float | None
    targets: int
    ground_rules: int
    seconds: float
    decisions: int
    metrics: NotRequired[dict[str, dict[str, float]]]


@dataclass(frozen=True, eq=False)
class Run:
    """`diagnostics` are the warnings and hints that came up on the way, before any suppression.

    `model` and `facts` are those that were given. Those of the `inference` have the decisions in them.
    """

    model: Model
    facts: Facts
    inference: Inference
    effect: Effect
    summary: Summary
    diagnostics: list[Diagnostic]

    def repeats(self, other: "Run") -> bool:
        """Whether both had the same rules, data and decisions, wherever those were written."""
        return (
            [one.rule for one in self.model.statements] == [one.rule for one in other.model.statements]
            and self.model.options == other.model.options
            and tuple(self.effect.decisions) == tuple(other.effect.decisions)
            and self.facts.says_the_same(other.facts)
        )


class InfeasibleError(ModelError):
    """The hard constraints cannot all hold. Each diagnostic is a minimal set of them that cannot."""

    def __init__(self, diagnostics: Iterable[Diagnostic], summary: Summary) -> None:
        super().__init__(diagnostics)
        self.summary = summary


class _DistinctRules(SoundRules):
    """Rules whose duplicates are already gone. A constraint that is tried with a weight must not become one."""

    @property
    def duplicates(self) -> dict[Statement, Statement]:
        return {}


def run(
    model: Model,
    *,
    facts: Facts | None = None,
    decisions: Sequence[Decision] = (),
    weights: Mapping[Statement, float] | None = None,
    previous: Inference | None = None,
    time_limit: float | None = None,
    connect: bool = True,
    executor: Where = IN_PLACE,
    progress: Progress = silent,
) -> Run:
    """`facts` stand in for the model's data, `weights` for those of its rules, and `previous` only saves work.

    Unless it may `connect`, it has the rows that databases gave the last run. Raises `ModelError` with all errors.
    """
    started = time.perf_counter()
    sound, diagnostics = _checked_text(model)
    tried = {statement: reweighted(statement, weight) for statement, weight in (weights or {}).items()}
    facts = facts or load_facts(model, progress, connect=connect)
    decided = apply_decisions(with_statements(model, tried), facts, decisions)
    rules = [*(tried.get(statement, statement) for statement in sound.distinct), *decided.statements]
    reusable = still_grounded(previous.grounding, decided.facts) if previous else None
    grounded = ground_sound_rules(
        _DistinctRules(decided.model, rules), decided.facts, previous=reusable, progress=progress
    )
    # The solver finds out whether there is a conflict, and that only rarely needs explaining.
    blocking = [check for check in checks_of("data") if check.severity == "error"]
    blocking.remove(constraint_conflict.CHECK)
    diagnostics += [*facts.diagnostics, *check_data(grounded, blocking)]
    if errors := errors_in(diagnostics) or list(left_out(grounded)):
        raise ModelError(placed_in_files(_with_suspicion(error, decided.effect)) for error in errors)
    grounded = replace(grounded, grounding=(grounding := unrelaxed(grounded.grounding)))
    start = warm_start(previous, grounding) if previous else None
    solution = solve(
        grounding.problem,
        start=start,
        time_limit=time_limit,
        progress=progress,
        exact=model.options.exact,
        executor=executor,
    )
    summary = _summary(grounded, solution, decided.effect, time.perf_counter() - started)
    if solution.status == "infeasible":
        raise InfeasibleError(map(placed_in_files, constraint_conflict.among_targets(grounded)), summary)
    if scores := all_scores(model, grounding.facts, solution.beliefs):
        summary["metrics"] = scores
    diagnostics += constraint_conflict.among_observations(grounded)
    diagnostics += undecided_target.untouched(model, grounding)
    diagnostics += check_data(grounded, [lookalike_constants.CHECK])
    diagnostics = list(map(placed_in_files, diagnostics))
    return Run(model, facts, Inference(decided.model, grounding, solution), decided.effect, summary, diagnostics)


def model_with_config(model: Model) -> Model:
    """Raises `ModelError` if it has none, or several."""
    if model.config is None:
        raise ModelError(_no_config(model))
    return model


def _checked_text(model: Model) -> tuple[SoundRules, list[Diagnostic]]:
    sound, found = check_text(model)
    diagnostics = [
        replace(diagnostic, severity="error")
        if diagnostic.code in _ERRORS_IN_A_RUN and diagnostic.severity == "warning"
        else diagnostic
        for diagnostic in found
    ]
    if model.config is None:
        raise ModelError(dict.fromkeys([*_no_config(model), *errors_in(diagnostics)]))
    return sound, diagnostics


def _no_config(model: Model) -> list[Diagnostic]:
    if unreadable := [found for found in model.diagnostics if found.code == "unreadable-file"]:
        return unreadable
    if model.candidates:
        names = listed([f"`{candidate.name}`" for candidate in model.candidates], "or")
        message = f"The data of these rules could be in {names}. Choose one, with `--data` on the command line."
    else:
        message = "These rules have no data. Put a `.data` file, or a JSON or YAML config that names them, beside them."
    return [Diagnostic("missing-file", "error", message, Location(model.path))]


def _with_suspicion(error: Diagnostic, effect: Effect) -> Diagnostic:
    """`check` does not see decisions, so it could not reproduce an error that they cause."""
    if error.code != "missing-target" or not effect.changes_data:
        return error
    return replace(error, message=f"{error.message} Your decisions have changed the data, and may be the cause.")


def _summary(grounded: Grounded, solution: Solution, effect: Effect, seconds: float) -> Summary:
    feasible = solution.status != "infeasible"
    return Summary(
        status=solution.status,
        objective=solution.objective if feasible else None,
        lower_bound=solution.lower_bound if feasible else None,
        max_violation=solution.max_violation if feasible else None,
        targets=grounded.grounding.problem.atom_count,
        ground_rules=sum(rule.block.count for rule in grounded.grounding.rules),
        seconds=round(seconds, 3),
        decisions=effect.count,
    )
