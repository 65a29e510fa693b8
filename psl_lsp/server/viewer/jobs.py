"""The panel's jobs for the worker. The server imports this module to name them, so each imports the engine itself."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psl_lsp.diagnostics import UsageError
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress
from psl_lsp.server.jobs import Texts

if TYPE_CHECKING:
    from psl_lsp.api.running import Run


def answer(path: Path, texts: Texts, name: str, params: Mapping[str, Any], progress: Progress) -> object:
    from psl_lsp.server.sessions import panel_of

    try:
        return panel_of(path, texts.load(), progress).answer(name, params)
    except OSError as error:
        raise UsageError(f"{error.strerror}: {error.filename}") from None


def steer(name: str, params: Mapping[str, Any], path: Path, model: Model, progress: Progress) -> "Run":
    from psl_lsp.server.sessions import panel_of

    return panel_of(path, model, progress).steer(name, params)


def is_behind(path: Path, texts: Texts, progress: Progress) -> bool:
    from psl_lsp.server.sessions import panel_of

    return panel_of(path, texts.load(), progress).session.is_behind()
