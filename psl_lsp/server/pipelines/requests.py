"""The requests about pipelines and projects."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.server.connection import Json
from psl_lsp.server.pipelines import jobs, protocol
from psl_lsp.server.pipelines.projects import Projects, phase_at
from psl_lsp.server.pipelines.protocol import PREFIX, Findings, ProjectView
from psl_lsp.server.state import Server
from psl_lsp.server.status import current_attempt
from psl_lsp.server.uris import is_on_disk, path_of
from psl_lsp.server.viewer.encoding import encoded, failure_of
from psl_lsp.server.viewer.protocol import Failure

Handler = Callable[[Any], Awaitable[object]]


class Pipelines:
    def __init__(self, server: Server) -> None:
        self._runs, self._workspace = server.runs, server.workspace
        self._projects = Projects(server)
        call = server.runs.worker.call
        requests: dict[str, tuple[type, Handler]] = {
            "list": (protocol.NoParams, lambda _: call(jobs.list_pipelines)),
            "choices": (protocol.ChoicesParams, lambda params: call(partial(jobs.list_choices, params))),
            "create": (protocol.CreateParams, self._create),
            "project": (protocol.ProjectParams, lambda params: self._projects.holding(path_of(params["uri"]))),
            "run": (protocol.RunParams, self._run),
            "decide": (protocol.DecideParams, self._decide),
            "findings": (protocol.ProjectParams, self._findings),
            "phase": (protocol.PhaseParams, self._phase),
        }
        for name, (shape, handler) in requests.items():
            server.connection.request(PREFIX + name, shape, partial(_reply, handler))

    async def steer(self, path: Path, name: str, params: Mapping[str, Any]) -> bool:
        """Takes a step of the fact viewer, and brings the later phases up to date. False if the model is no phase."""
        project = await self._projects.holding(path)
        if project is None or (phase := phase_at(project, path)) is None:
            return False
        decide = partial(jobs.decide, {**params, "phase": phase})
        await self._projects.steer(project, decide if name == "decide" else partial(jobs.retrace, name, phase))
        return True

    async def _create(self, params: protocol.CreateParams) -> ProjectView:
        if not is_on_disk(folder := path_of(params["folder"])):
            raise UsageError("A project needs a folder on a disk.")
        return await self._runs.worker.call(partial(jobs.create, folder, params["pipeline"], params["options"]))

    async def _run(self, params: protocol.RunParams) -> None:
        await self._projects.run(await self._project(params), params.get("options", {}))

    async def _decide(self, params: protocol.DecideParams) -> None:
        await self._projects.steer(await self._project(params), partial(jobs.decide, params))

    async def _findings(self, params: protocol.ProjectParams) -> Findings | None:
        return self._projects.findings(await self._project(params))

    async def _phase(self, params: protocol.PhaseParams) -> str:
        """The phase's config, once the fact viewer has a result for it. After a restart, that takes an inference."""
        configs = {phase["name"]: Path(phase["config"]) for phase in (await self._project(params))["phases"]}
        if (config := configs.get(params["phase"])) is None or not config.exists():
            raise UsageError(f"The phase `{params['phase']}` has not been run. Run the project first.")
        history = self._runs.history_of(config)
        attempt = history and current_attempt(history, self._workspace.analysis(history.path))
        if not attempt or attempt.process != self._runs.worker.processes_started:
            await self._runs.run(config)
        return str(config)

    async def _project(self, params: protocol.ProjectParams) -> ProjectView:
        path = path_of(params["uri"])
        if (project := await self._projects.holding(path)) is None:
            raise UsageError(f"`{path.name}` is neither a project file nor part of a project's phase.")
        return project


async def _reply(handler: Handler, params: object) -> Json:
    try:
        return {"result": await handler(params)}
    except ModelError as error:
        return {"failure": encoded(failure_of(error.diagnostics))}
    except UsageError as error:
        return {"failure": encoded(Failure("usage", str(error)))}
