"""What the worker keeps between the runs of each model."""

from pathlib import Path

from psl_lsp.api.result import Result
from psl_lsp.api.run import Run
from psl_lsp.api.session import Session
from psl_lsp.explain.explainer import Explainer
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress
from psl_lsp.server.viewer.panel import Panel

_panels: dict[Path, Panel] = {}


def panel_of(path: Path, model: Model, progress: Progress) -> Panel:
    """Its session follows the editor's latest text, and reports to the job at hand."""
    panel = _panels.setdefault(path, Panel(Session(model)))
    panel.session.source, panel.session.progress = model, progress
    return panel


def rerun(path: Path, model: Model, progress: Progress, *, decisions: bool = True, connect: bool = True) -> Run:
    return panel_of(path, model, progress).session.infer(decisions=decisions, connect=connect).run


def explainer_of(run: Run) -> Explainer:
    """Hovers and the panel share what it has worked out."""
    currents = (panel.session.current for panel in _panels.values())
    return next((result for result in currents if result and result.run is run), Result(run)).explainer


def discard(run: Run) -> None:
    for panel in _panels.values():
        panel.session.retract(run)


def forget(path: Path) -> None:
    _panels.pop(path, None)
