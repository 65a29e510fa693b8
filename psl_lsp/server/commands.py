"""Running a model, learning its weights, and choosing its config."""

import asyncio
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from psl_lsp.diagnostics import ModelError, UsageError, counted, listed
from psl_lsp.files import stamp_of
from psl_lsp.server import jobs, learning, messages
from psl_lsp.server.connection import RequestFailedError, shaped
from psl_lsp.server.live import guarded_step, is_live
from psl_lsp.server.messages import LearnResult, ModelParams, ModelResult, RunOptions
from psl_lsp.server.progress_bar import progress_bar
from psl_lsp.server.state import Server
from psl_lsp.server.uris import is_on_disk, path_of
from psl_lsp.settings import save_choice

if TYPE_CHECKING:
    from psl_lsp.api.run import Summary

_ERRORS_QUOTED = 5
# One letter would be a drive.
_SCHEME = re.compile(r"[\w+.-]{2,}:")
# Explaining gives way to other work, which may be a long run.
_SECONDS_FOR_HOVERS = 30.0


def register(server: Server) -> None:
    server.connection.on_command(messages.RUN_INFERENCE, partial(_run_inference, server))
    server.connection.on_command(messages.CANCEL_INFERENCE, partial(_cancel_inference, server))
    server.connection.on_command(messages.LEARN_WEIGHTS, partial(_learn_weights, server))
    server.connection.on_command(messages.CHOOSE_CONFIG, partial(_choose_config, server))
    server.connection.request(messages.MODEL, ModelParams, partial(_model, server))


async def _run_inference(server: Server, params: types.ExecuteCommandParams) -> "Summary":
    [path] = _paths(params, "the URI of a rule file or config")
    options = shaped(params.arguments[1], RunOptions) if params.arguments and params.arguments[1:] else RunOptions()
    await server.openings.ready(path)
    server.workspace.look_at_disk()
    _require_a_choice(server, path)
    try:
        return await server.until_cancelled(_run(server, path, options, params.work_done_token))
    except ModelError as error:
        raise RequestFailedError(_errors_text(path, error)) from None
    finally:
        # The diagnostics and the status must be there when the answer is.
        server.refresh()


async def _run(server: Server, path: Path, options: RunOptions, token: types.ProgressToken | None) -> "Summary":
    server.live.cancel()
    history = server.runs.track(path)
    history.decisions = options.get("decisions", True)
    step: jobs.Step = partial(jobs.explicit_step, decisions=history.decisions)
    if options.get("unasked"):
        if not is_live(history, server.options):
            raise UsageError(f"Live mode is off for `{path.name}`.")
        step = guarded_step(history, server.runs.analysis_to_run(path), server.options)
    if server.workspace.analysis(path) not in server.analyses():
        server.pinned.add(history.path)
    with progress_bar(server.connection, f"Inferring {path.name}", token) as progress:
        server.runs.make_way()
        summary = await server.runs.run(path, step, progress)
        if summary["status"] != "infeasible":
            with suppress(TimeoutError):
                await asyncio.wait_for(history.explained.wait(), _SECONDS_FOR_HOVERS)
        return summary


async def _learn_weights(server: Server, params: types.ExecuteCommandParams) -> LearnResult:
    [path] = _paths(params, "the URI of a rule file or config")
    server.workspace.look_at_disk()
    try:
        return await server.until_cancelled(learning.learn(server, path, params.work_done_token))
    except ModelError as error:
        raise RequestFailedError(_errors_text(path, error)) from None


def _require_a_choice(server: Server, path: Path) -> None:
    model = server.runs.analysis_to_run(path).model
    if not is_on_disk(path) or not path.suffix or (model.config is None and path.suffix.lower() != ".psl"):
        raise UsageError("Save these rules as a `.psl` file, beside a config that names their data.")
    if model.config is None and model.candidates:
        names = listed([f"`{candidate.name}`" for candidate in model.candidates[:5]], "or", total=len(model.candidates))
        candidates = [server.buffers.uri(candidate) for candidate in model.candidates]
        message = f"The data of `{path.name}` could be in {names}. Choose one first."
        raise RequestFailedError(message, data={"candidates": candidates})


def _errors_text(path: Path, error: ModelError) -> str:
    quoted = [
        f"{found.location.path.name}:{found.location.line + 1}: {found.message}"
        for found in error.diagnostics[:_ERRORS_QUOTED]
    ]
    return "\n".join([f"`{path.name}` cannot be run: it has {counted(len(error.diagnostics), 'error')}.", *quoted])


async def _cancel_inference(server: Server, _: types.ExecuteCommandParams) -> None:
    server.live.cancel()
    for task in server.cancellable:
        task.cancel()


async def _choose_config(server: Server, params: types.ExecuteCommandParams) -> None:
    rule_file, config = _paths(params, "the URI of a rule file", "the URI of its config")
    chosen = server.workspace.analysis(config)
    if not (stamp_of(rule_file) and chosen and chosen.model.config and chosen.model.config.source.path == config):
        raise UsageError(f"`{config.name}` cannot be the config of `{rule_file.name}`.")
    roots = (root for root in server.connection.roots() if root in rule_file.parents)
    save_choice(rule_file, config, max(roots, default=rule_file.parent))
    server.workspace.note_edit(rule_file)
    server.workspace.look_at_disk()
    server.refresh()


async def _model(server: Server, params: ModelParams) -> ModelResult | None:
    path, uri = path_of(params["uri"]), server.buffers.uri
    await server.openings.ready(path)
    if (analysis := server.workspace.analysis(path)) is None:
        return None
    config, history = analysis.model.config, server.runs.history_of(path)
    return ModelResult(
        model=uri(history.path if history else path),
        config=uri(config.source.path) if config else None,
        candidates=[] if config else list(map(uri, analysis.model.candidates)),
    )


def _paths(params: types.ExecuteCommandParams, *meanings: str) -> list[Path]:
    uris = list(params.arguments or ())[: len(meanings)]
    if len(uris) < len(meanings) or not all(isinstance(uri, str) and _SCHEME.match(uri) for uri in uris):
        raise JsonRpcInvalidParams(f"`{params.command}` takes {listed(meanings)}.")
    return [path_of(uri) for uri in uris]
