"""The jobs for the worker. Only it imports a pipeline, which may be slow to load."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psl_lsp.api.pipelines.definition import Pipeline, find_pipeline, pipeline_names
from psl_lsp.api.pipelines.project import Outcome, Project
from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.executors import IN_PLACE
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress
from psl_lsp.server.jobs import reader_of
from psl_lsp.server.pipelines import protocol
from psl_lsp.server.pipelines.protocol import Values
from psl_lsp.server.viewer.encoding import encoded, failure_of
from psl_lsp.source import Source

if TYPE_CHECKING:
    from psl_lsp.api.run import Run

Action = Callable[[Project[Any], Progress], Outcome[Any]]

_latest: dict[Path, Project[Any]] = {}
"""The project that ran last, whose unchanged phases need not be solved again."""


def list_pipelines(progress: Progress) -> list[protocol.PipelineView]:
    return [_pipeline_view(find_pipeline(name)) for name in pipeline_names()]


def list_choices(params: protocol.ChoicesParams, progress: Progress) -> list[protocol.Choice]:
    options = {option.name: option for option in find_pipeline(params["pipeline"]).options}
    if (option := options.get(params["option"])) is None:
        raise UsageError(f"The pipeline `{params['pipeline']}` has no option `{params['option']}`.")
    paths = {name for name in options if options[name].kind == "path"}
    given = {name: Path(str(value)) if name in paths else value for name, value in params["options"].items() if value}
    labels = option.offered(given) if option.offered else {value: value for value in option.choices}
    return [protocol.Choice(value=value, label=label) for value, label in labels.items()]


def create(folder: Path, pipeline: str, options: Values, progress: Progress) -> protocol.ProjectView:
    return _project_view(Project.create(folder, find_pipeline(pipeline), options))


def describe(path: Path, progress: Progress) -> protocol.ProjectView | None:
    project = Project.holding(path)
    return _project_view(project) if project else None


def prepare(file: Path, changes: Values, progress: Progress) -> tuple[protocol.ProjectView, list[Path]]:
    """The project, and the files other than rules that a run will read."""
    project = Project.open(file)
    if changes:
        project.configure(changes)
    for phase in project.phases.values():
        phase.copy_rules()
    return _project_view(project), [file, *_input_files(project)]


def perform(file: Path, unsaved: dict[Path, Source], action: Action, progress: Progress) -> protocol.Findings:
    project = _latest.get(file) or Project.open(file)
    _latest.clear()
    _latest[file] = project
    project.read = reader_of(unsaved)
    outcome = action(project, progress)
    decisions = [
        protocol.DecisionView(phase=phase, kind=kind, atom=str(pattern), value=value)
        for phase in project.phases
        for kind, pattern, value in project.session(phase).decisions
    ]
    warnings = encoded(failure_of(outcome.warnings).problems)
    return protocol.Findings(report=outcome.report, warnings=warnings, decisions=decisions)


def run(project: Project[Any], progress: Progress) -> Outcome[Any]:
    return project.run(progress, executor=IN_PLACE)


def decide(params: Mapping[str, Any], project: Project[Any], progress: Progress) -> Outcome[Any]:
    from psl_lsp.model.facts import atom_text

    atom = atom_text(params["atom"], params["arguments"]) if "arguments" in params else params["atom"]
    phase = params.get("phase") or project.phase_of(atom.partition("(")[0].strip())
    return project.decide(phase, params["kind"], atom, params.get("value"), progress)


def retrace(name: str, phase: str, project: Project[Any], progress: Progress) -> Outcome[Any]:
    return project.undo(phase, progress) if name == "undo" else project.redo(phase, progress)


def adopt(file: Path, phase: str, path: Path, model: Model, progress: Progress) -> "Run":
    """Hands a phase's result to hovers and the fact viewer. Only rules that were edited meanwhile are solved again."""
    from psl_lsp.server.sessions import panel_of

    session = panel_of(path, model, progress).session
    result = _latest[file].session(phase).current if file in _latest else None
    if result is None or result.run.model.statements != model.statements:
        return session.fresh().run
    if session.current is not result:
        session.previous, session.current = session.current, result
    return result.run


def _input_files(project: Project[Any]) -> Iterator[Path]:
    for option in project.pipeline.options:
        if isinstance(path := project.options.get(option.name), Path):
            yield path
            # The run tells what is wrong with the input.
            with suppress(ModelError, UsageError, OSError):
                yield from option.files(path) if option.files else ()


def _project_view(project: Project[Any]) -> protocol.ProjectView:
    return protocol.ProjectView(
        file=str(project.file),
        pipeline=_pipeline_view(project.pipeline),
        options={name: str(value) if isinstance(value, Path) else value for name, value in project.options.items()},
        phases=[
            protocol.PhaseView(name=name, title=one.phase.title, rules=str(one.own_rules), config=str(one.config))
            for name, one in project.phases.items()
        ],
    )


def _pipeline_view(pipeline: Pipeline[Any]) -> protocol.PipelineView:
    options = [
        protocol.OptionView(
            name=option.name,
            kind=option.kind,
            description=option.description,
            required=option.required,
            listed=bool(option.choices or option.offered),
        )
        for option in pipeline.options
    ]
    return protocol.PipelineView(name=pipeline.name, title=pipeline.title, options=options)
