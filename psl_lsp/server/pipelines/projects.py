"""The runs of projects, and where each stands."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from psl_lsp.api.pipelines.phase_files import FOLDER
from psl_lsp.api.pipelines.project_file import SUFFIX, project_files
from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.files import stamp_of
from psl_lsp.server.messages import RunState
from psl_lsp.server.pipelines import jobs
from psl_lsp.server.pipelines.protocol import STATUS, Findings, ProjectView, Status, Values
from psl_lsp.server.state import SECONDS_BETWEEN_POLLS, Server
from psl_lsp.server.worker_process import WorkerError
from psl_lsp.source import Source
from psl_lsp.store.location import store_beside

_PHASE_BEGUN = re.compile(r"Phase (\d+) of")


@dataclass(eq=False)
class _Record:
    """`files` are its input apart from rules and decisions, and `basis` is the state that the `findings` came from."""

    project: ProjectView
    files: list[Path]
    status: Status
    findings: Findings | None = None
    basis: object = None


class Projects:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._records: dict[Path, _Record] = {}
        self._turn = asyncio.Lock()

    async def holding(self, path: Path) -> ProjectView | None:
        """Other files are told apart by their place, so that they never cost a call to the worker."""
        # The worker would answer only after the run.
        for project in (record.project for record in self._records.values() if record.status["state"] == "running"):
            if path == Path(project["file"]) or phase_at(project, path):
                return project
        if path.name.endswith(SUFFIX) or (path.parent.name == FOLDER and project_files(path.parent.parent)):
            return await self._server.runs.worker.call(partial(jobs.describe, path))
        return None

    def findings(self, project: ProjectView) -> Findings | None:
        record = self._records.get(Path(project["file"]))
        return record.findings if record else None

    async def run(self, project: ProjectView, changes: Values) -> None:
        await self._in_turn(Path(project["file"]), changes, jobs.run)

    async def steer(self, project: ProjectView, action: jobs.Action) -> None:
        try:
            await self._in_turn(Path(project["file"]), {}, action)
        except (ModelError, UsageError):
            # A refused step has rewritten the phases' files, and a plain run tells whether the project is sound.
            with suppress(ModelError, UsageError):
                await self.run(project, {})
            raise

    def _keep_watching(self, record: _Record) -> None:
        if record.status["state"] in ("done", "stale"):
            self._settle(record)
        asyncio.get_running_loop().call_later(SECONDS_BETWEEN_POLLS, self._keep_watching, record)

    async def _in_turn(self, file: Path, changes: Values, action: jobs.Action) -> None:
        async def take_turn() -> None:
            async with self._turn:
                project, files = await self._server.runs.worker.call(partial(jobs.prepare, file, changes))
                if (record := self._records.get(file)) is None:
                    status = Status(project=project["file"], state="idle", message="", phase=0, run=0)
                    record = self._records[file] = _Record(project, files, status)
                    self._keep_watching(record)
                record.project, record.files = project, files
                await self._attempt(file, record, action)

        self._server.live.cancel()
        self._server.runs.make_way()
        await self._server.until_cancelled(take_turn())

    async def _attempt(self, file: Path, record: _Record, action: jobs.Action) -> None:
        def report(stage: str, _: float, /) -> None:
            begun = _PHASE_BEGUN.match(stage)
            self._announce(record, "running", stage, int(begun[1]) if begun else record.status["phase"])

        project, runs = record.project, self._server.runs
        inputs = unsaved, _ = self._inputs(record)
        self._announce(record, "running", "Starting")
        try:
            with self._holding_back_phases(project):
                findings = await runs.worker.call(partial(jobs.perform, file, unsaved, action), report)
                record.findings, record.basis = findings, (inputs, _stores(project))
                record.status["run"] += 1
                for phase in project["phases"]:
                    # A pipeline may skip a phase. What is wrong with an edited one shows in its diagnostics.
                    with suppress(ModelError, UsageError):
                        await runs.run(Path(phase["config"]), partial(jobs.adopt, file, phase["name"]))
        except (ModelError, UsageError, WorkerError) as error:
            self._announce(record, "failed", str(error))
            raise
        except asyncio.CancelledError:
            self._settle(record)
            raise
        self._settle(record)

    @contextmanager
    def _holding_back_phases(self, project: ProjectView) -> Iterator[None]:
        """While they count as running, the changes to their files and stores start no run of their own."""
        found = (self._server.runs.history_of(Path(phase["config"])) for phase in project["phases"])
        histories = [history for history in found if history]
        for history in histories:
            history.running = history.decisions = True
        try:
            yield
        finally:
            for history in histories:
                history.running = False
            self._server.refresh()

    def _inputs(self, record: _Record) -> tuple[dict[Path, Source], list[object]]:
        """The text of the rules, and the stamps of the other files."""
        rules = {}
        for phase in record.project["phases"]:
            with suppress(ModelError):
                source = self._server.buffers.read(Path(phase["rules"]))
                rules[source.path] = replace(source)
        return rules, list(map(_lasting_stamp, record.files))

    def _settle(self, record: _Record) -> None:
        if record.findings is None:
            self._announce(record, "idle", "Not run yet.")
        elif record.basis == (self._inputs(record), _stores(record.project)):
            self._announce(record, "done", "Up to date.")
        else:
            self._announce(record, "stale", "The project has changed since it was run.")

    def _announce(self, record: _Record, state: RunState, message: str, phase: int = 0) -> None:
        status = record.status | {"state": state, "message": message, "phase": phase}
        if status != record.status:
            record.status = status
            self._server.connection.notify(STATUS, status)


def phase_at(project: ProjectView, path: Path) -> str | None:
    phases = (phase for phase in project["phases"] if path in (Path(phase["rules"]), Path(phase["config"])))
    return next((phase["name"] for phase in phases), None)


def _stores(project: ProjectView) -> list[object]:
    return [_lasting_stamp(store_beside(Path(phase["config"]))) for phase in project["phases"]]


def _lasting_stamp(path: Path) -> object:
    """Size and time, which stay the same also for a file that the run has written this instant."""
    return (stamp_of(path) or ())[:2]
