"""The jobs for the workers. The server imports this module to name them, so each imports the engine for itself."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from psl_lsp.diagnostics import Diagnostic, ModelError, UsageError
from psl_lsp.files import Reader, read_source
from psl_lsp.ide.analysis import Analysis
from psl_lsp.ide.digests import Count, Results, RuleKey, Sample, TellingAtoms, key_of
from psl_lsp.lint.check import checks_of
from psl_lsp.lint.splits import check_learning_splits, is_only_for_learning
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress
from psl_lsp.source import Source

if TYPE_CHECKING:
    from psl_lsp.api.run import Run, Summary
    from psl_lsp.engine.grounding import Grounding

Step = Callable[[Path, Model, Progress], "Run"]
"""Gives new beliefs for the model that the worker holds under a path."""

_SECONDS_PER_BATCH = 0.5
_MAX_ROWS_KEPT = 2_000_000

_runs: dict[int, "Run"] = {}
_checked: list["Grounding"] = []


class Texts(NamedTuple):
    """A model exactly as the server sees it, unsaved buffers included."""

    path: Path
    config: Path | None
    sources: dict[Path, Source]

    @classmethod
    def of(cls, analysis: Analysis) -> "Texts":
        model = analysis.model
        sources = filter(None, [*analysis.inputs.sources.values(), analysis.settings.source])
        config = model.config.source.path if model.config else None
        # Fresh objects, without the indexes that the server has built on them.
        copies = {source.path: replace(source) for source in sources}
        return cls(model.path, None if config == model.path else config, copies)

    def load(self) -> Model:
        return load_model(self.path, data=self.config, read=reader_of(self.sources))


class Outcome(NamedTuple):
    """A model with errors has no summary, and an infeasible one no results."""

    summary: "Summary | None"
    results: Results | None
    diagnostics: list[Diagnostic]


def reader_of(unsaved: dict[Path, Source]) -> Reader:
    return lambda path: unsaved.get(path) or read_source(path)


def sample_data(texts: Texts, progress: Progress) -> dict[str, Sample]:
    from psl_lsp.ide.digesting import samples_of
    from psl_lsp.model.data import load_facts

    return samples_of(load_facts(texts.load(), progress))


def check_data(texts: Texts, max_groundings: int, progress: Progress) -> tuple[list[Diagnostic], dict[RuleKey, Count]]:
    from psl_lsp.ide.digesting import counts_of
    from psl_lsp.lint import data_stage
    from psl_lsp.model.data import load_facts

    sound, from_text = check_text(texts.load())
    facts = load_facts(sound.model, progress)
    _checked[:] = [grounding for grounding in _checked if grounding.facts is facts]
    grounded = data_stage.ground_sound_rules(
        sound, facts, max_groundings=max_groundings, previous=next(iter(_checked), None), progress=progress
    )
    # After an edit, only the rule that changed needs grounding.
    _checked[:] = [grounded.grounding] if grounded.grounding.problem.row_count <= _MAX_ROWS_KEPT else []
    diagnostics = list(facts.diagnostics)
    checks = () if is_only_for_learning(sound.model) else checks_of("data")
    for number, check in enumerate(checks):
        progress("Checking", number / len(checks))
        diagnostics += data_stage.check_data(grounded, [check])
    diagnostics += check_learning_splits(sound.model, [*from_text, *diagnostics], max_groundings, progress)
    return diagnostics, counts_of(grounded)


def infer(number: int, in_use: set[int], path: Path, texts: Texts, step: Step, progress: Progress) -> Outcome:
    """The run is kept under its number, for as long as later calls name that as `in_use`."""
    from psl_lsp.api.run import InfeasibleError
    from psl_lsp.ide.digesting import rule_results

    for unused in _runs.keys() - in_use:
        del _runs[unused]
    try:
        run = _runs[number] = step(path, texts.load(), progress)
    except ModelError as error:
        return Outcome(error.summary if isinstance(error, InfeasibleError) else None, None, list(error.diagnostics))
    solution = run.inference.solution
    results = Results(solution.status, solution.objective, run.summary["decisions"], rule_results(run.inference))
    return Outcome(run.summary, results, run.diagnostics)


def explicit_step(
    path: Path, model: Model, progress: Progress, *, decisions: bool = True, connect: bool = True
) -> "Run":
    from psl_lsp.server.sessions import rerun

    return rerun(path, model, progress, decisions=decisions, connect=connect)


def live_step(
    max_groundings: float, known: set[RuleKey], path: Path, model: Model, progress: Progress, *, decisions: bool
) -> "Run":
    """A half-typed rule can be valid and huge, and nobody has asked for this run."""
    from psl_lsp.engine.grounding import size_rules
    from psl_lsp.model.data import load_facts

    facts = load_facts(model, progress)
    if model.config and model.config.has_queries and not all(table.complete for table in facts.tables.values()):
        raise UsageError("Only an explicit run reads a database.")
    if model.types.signatures and len(facts.target_atoms) > max_groundings:
        raise UsageError("The types generate too many targets for live mode.")
    sound, _ = check_text(model)
    edited = [statement for statement in sound.distinct if key_of(statement) not in known]
    sizes = size_rules(edited, facts).sizes.values()
    if any(size.groundings > max_groundings or size.matches > 10 * max_groundings for size in sizes):
        raise UsageError("An edited rule is too large for live mode.")
    return explicit_step(path, model, progress, decisions=decisions, connect=False)


def explain_rules(number: int, first: int, progress: Progress) -> tuple[dict[RuleKey, list[TellingAtoms]], int | None]:
    """The telling atoms of as many rules as can be done in a moment, and the number of the next, if any is left."""
    from psl_lsp.ide.digesting import telling_atoms
    from psl_lsp.server.sessions import explainer_of

    run = _run(number)
    explainer, count, started = explainer_of(run), len(run.inference.grounding.rules), time.monotonic()
    found: dict[RuleKey, list[TellingAtoms]] = {}
    for rule in range(first, count):
        progress("Explaining", rule / count)
        if found and time.monotonic() - started > _SECONDS_PER_BATCH:
            return found, rule
        found.update([telling_atoms(explainer, rule)])
    return found, None


def review(number: int, progress: Progress) -> list[Diagnostic]:
    """Finds the undecided atoms, and runs the checks that need a result."""
    from psl_lsp.lint.data_stage import check_result
    from psl_lsp.server.sessions import explainer_of

    run = _run(number)
    progress("Reviewing", 0)
    # This is the slow part, and asking here lets it give way. The explainer and the checks then find it done.
    run.inference.ranges.undecided(progress)
    explainer_of(run).undecided_flags()
    return check_result(run.inference)


def discard(number: int, progress: Progress) -> None:
    """A step that found nothing changed gave a run that is already kept under another number."""
    if (run := _runs.pop(number, None)) and all(run is not kept for kept in _runs.values()):
        from psl_lsp.server import sessions

        sessions.discard(run)


def forget(path: Path, progress: Progress) -> None:
    from psl_lsp.server import sessions

    sessions.forget(path)


def _run(number: int) -> "Run":
    if number not in _runs:
        raise UsageError("The result is gone, because the worker process has ended. Run inference again.")
    return _runs[number]
