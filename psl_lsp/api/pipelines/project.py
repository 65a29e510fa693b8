"""A folder in which a pipeline runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from psl_lsp.api.pipelines.definition import Options, Pipeline, Report
from psl_lsp.api.pipelines.phase_files import FOLDER, PhaseFiles
from psl_lsp.api.pipelines.project_file import (
    SUFFIX,
    checked_options,
    project_files,
    read_project_file,
    write_project_file,
)
from psl_lsp.diagnostics import Diagnostic, ModelError, UsageError, listed
from psl_lsp.executors import IN_PLACE, Where
from psl_lsp.files import Reader, absolute, read_source
from psl_lsp.model.decisions import Kind
from psl_lsp.progress import Progress, silent
from psl_lsp.writing import end_results

if TYPE_CHECKING:
    from psl_lsp.api.pipelines.runner import Pending
    from psl_lsp.api.result import Result
    from psl_lsp.api.session import Session


@dataclass(frozen=True, eq=False)
class Outcome(Generic[Report]):
    """`results` are by the name of the phase, and `warnings` are about the pipeline's input."""

    report: Report
    results: "dict[str, Result]"
    warnings: list[Diagnostic]


@dataclass(eq=False)
class Project(Generic[Report]):
    """With a `file`, each run reads the options anew. A phase in which nothing has changed is not solved again."""

    folder: Path
    pipeline: Pipeline[Report]
    options: Options
    file: Path | None = None
    read: Reader = field(default=read_source, repr=False)
    _sessions: "dict[Path, Session]" = field(default_factory=dict, repr=False)

    @staticmethod
    def open(path: str | PathLike[str]) -> "Project[Any]":
        """`path` is a project file, or a folder with one."""
        path = absolute(Path(path))
        files = project_files(path) if path.is_dir() else [path]
        if len(files) != 1:
            names = listed([f"`{file.name}`" for file in files], "or")
            raise UsageError(f"Name one project file: {names}." if files else f"`{path}` has no `*{SUFFIX}` file.")
        return Project(files[0].parent, *read_project_file(files[0]), files[0])

    @staticmethod
    def holding(path: Path) -> "Project[Any] | None":
        """The project of which this is the file, or the rules or config of a phase."""
        path = absolute(path)
        if path.name.endswith(SUFFIX):
            return Project.open(path)
        projects = map(Project.open, project_files(path.parent.parent) if path.parent.name == FOLDER else ())
        return next((project for project in projects if project.phase_at(path)), None)

    @classmethod
    def unsaved(cls, folder: str | PathLike[str], pipeline: Pipeline[Report], options: Options) -> "Project[Report]":
        """A project without a file. Paths among the options count from the working directory."""
        return cls(absolute(Path(folder)), pipeline, checked_options(pipeline, options, Path.cwd()))

    @classmethod
    def create(cls, folder: str | PathLike[str], pipeline: Pipeline[Report], options: Options) -> "Project[Report]":
        """Writes the project file and editable copies of the rules. It replaces neither."""
        project = cls.unsaved(folder, pipeline, options)
        project.file = project.folder / f"{pipeline.name}{SUFFIX}"
        if project.file.exists():
            raise UsageError(f"`{project.file}` exists already. Edit it, or choose another folder.")
        for files in project.phases.values():
            files.copy_rules()
        write_project_file(project.file, pipeline, project.options)
        return project

    @property
    def phases(self) -> dict[str, PhaseFiles]:
        """By name, in the order in which they run. A phase's config exists once a run has reached it."""
        return {phase.name: PhaseFiles(self.folder, phase) for phase in self.pipeline.phases(self.options)}

    def configure(self, changes: Options) -> None:
        """Sets options, in the project file too. None unsets one."""
        self._reload()
        self.options = checked_options(self.pipeline, {**self.options, **changes}, self.folder)
        if self.file:
            write_project_file(self.file, self.pipeline, self.options)

    def session(self, phase: str) -> "Session":
        """Explains and steers one phase as it was last generated. `run` then brings the others up to date."""
        from psl_lsp.api.session import Session

        if phase not in self.phases:
            raise UsageError(f"There is no phase `{phase}`, only {listed([f'`{name}`' for name in self.phases])}.")
        config = self.phases[phase].config
        session = self._sessions.setdefault(config, Session(config))
        session.read = self.read
        return session

    def phase_at(self, path: Path) -> str | None:
        """The phase whose rules or config this is."""
        return next((name for name, files in self.phases.items() if path in (files.own_rules, files.config)), None)

    def phase_of(self, predicate: str) -> str:
        """The first phase with a predicate, which is the one that infers it."""
        for name, files in self.phases.items():
            if predicate.upper() in map(str.upper, files.phase.predicates):
                return name
        raise UsageError(f"No phase of this project has the predicate `{predicate}`.")

    def run(self, progress: Progress = silent, *, executor: Where = None) -> Outcome[Report]:
        """Runs all phases under their stored decisions, and writes the pipeline's results into the folder.

        The independent problems of each phase go through the `executor`.
        """
        self._reload()
        return self._run(progress, None, executor)

    def decide(
        self,
        phase: str,
        kind: Kind,
        atoms: str | Iterable[str],
        value: float | None = None,
        progress: Progress = silent,
    ) -> Outcome[Report]:
        """Like `Session.decide` and then `run`, except that the phase is generated with the decision in view.

        So the pipeline can supply what an atom needs, where the phase as it stands would refuse the decision.
        """
        from psl_lsp.api.pipelines.runner import Pending
        from psl_lsp.api.steering.decisions import decision_on, parse_pattern
        from psl_lsp.model.loading import load_model

        self._reload()
        self.session(phase)
        atoms, model = [atoms] if isinstance(atoms, str) else list(atoms), load_model(self.phases[phase].rules)
        decisions = [decision_on(kind, parse_pattern(atom, model), value) for atom in atoms]
        try:
            return self._run(progress, Pending(phase, kind, atoms, value, decisions))
        except (ModelError, UsageError):
            # The files must keep no trace of a refused decision.
            self._run(progress, None)
            raise

    def undo(self, phase: str, progress: Progress = silent) -> Outcome[Report]:
        """Takes back the last step in a phase, and runs all phases."""
        session = self.session(phase)
        if not ((history := session.history).done and session.store.undo(history)):
            raise UsageError("There is no decision to undo.")
        return self.run(progress, executor=IN_PLACE)

    def redo(self, phase: str, progress: Progress = silent) -> Outcome[Report]:
        """As in `decide`, the phase is generated with the step in view. If it cannot hold, it stays undone."""
        session = self.session(phase)
        if not ((history := session.history).undone and session.store.redo(history)):
            raise UsageError("There is no decision to redo.")
        try:
            return self.run(progress, executor=IN_PLACE)
        except (ModelError, UsageError):
            self.undo(phase, progress)
            raise

    def _reload(self) -> None:
        if self.file:
            self.pipeline, self.options = read_project_file(self.file)
            for files in self.phases.values():
                files.copy_rules()

    def _run(self, progress: Progress, pending: "Pending | None", executor: Where = IN_PLACE) -> Outcome[Report]:
        from psl_lsp.api.pipelines.runner import Runner

        runner = Runner(
            self.folder, self.options, progress, {name: self.session(name) for name in self.phases}, pending
        )
        for session in runner.sessions.values():
            session.executor = executor
        try:
            report = self.pipeline.run(runner)
        finally:
            for session in runner.sessions.values():
                session.progress, session.executor = silent, IN_PLACE
        self.pipeline.write(report, self.folder)
        end_results(self.folder)
        return Outcome(report, runner.results, runner.warnings)
