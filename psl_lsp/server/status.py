"""Where a model stands, for a client's status bar."""

from psl_lsp.ide.analysis import Analysis
from psl_lsp.server.buffers import Buffers
from psl_lsp.server.messages import RunState, StatusParams
from psl_lsp.server.runs import Attempt, History


def status_of(history: History, analysis: Analysis | None, buffers: Buffers, *, live: bool) -> StatusParams:
    attempt = current_attempt(history, analysis)
    state, message = _state(history, attempt)
    files = [*analysis.inputs.sources, *analysis.inputs.stamps] if analysis else [history.path]
    shown = attempt or history.good
    return StatusParams(
        model=buffers.uri(history.path),
        files=[buffers.uri(file) for file in files],
        state=state,
        message=message,
        summary=shown.summary if shown else None,
        live=live,
        run=history.number,
    )


def current_attempt(history: History, analysis: Analysis | None) -> Attempt | None:
    """The run of the model as it is now. Undoing an edit brings the earlier result back."""
    attempts = (one for one in (history.last, history.good) if one and not (history.behind and one.results))
    return next((attempt for attempt in attempts if analysis and attempt.inputs == analysis.inputs), None)


def _state(history: History, attempt: Attempt | None) -> tuple[RunState, str]:
    if history.running:
        return "running", "Running inference."
    if attempt is None:
        return ("stale", "The model has changed since it was run.") if history.good else ("idle", "Not run yet.")
    if attempt.results is None:
        return "failed", attempt.failure
    return "done", f"{attempt.results.status.capitalize()}, with objective {attempt.results.objective:.6g}."
