"""The panel's jobs for the worker. The server imports this module to name them, so each imports the engine itself."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psl_lsp.model.model import Model
from psl_lsp.progress import Progress
from psl_lsp.server.jobs import Texts
from psl_lsp.server.viewer.protocol import Failure

if TYPE_CHECKING:
    from psl_lsp.api.run import Run


def answer(path: Path, texts: Texts, name: str, params: Mapping[str, Any], progress: Progress) -> object:
    """The result in JSON, or a `Failure`."""
    from psl_lsp.server.sessions import panel_of
    from psl_lsp.server.viewer.panel import NoRunError

    try:
        return panel_of(path, texts.load(), progress).answer(name, params)
    except NoRunError as error:
        return Failure("no-run", str(error))


def steer(name: str, params: Mapping[str, Any], path: Path, model: Model, progress: Progress) -> "Run":
    from psl_lsp.server.sessions import panel_of

    return panel_of(path, model, progress).steer(name, params)


def is_behind(path: Path, texts: Texts, progress: Progress) -> bool:
    from psl_lsp.server.sessions import panel_of

    return panel_of(path, texts.load(), progress).session.is_behind()
