"""What goes to standard error: progress, diagnostics and failures."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NoReturn

import click

from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.progress import Progress, silent

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BEFORE_A_BAR = 0.5


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    click.echo(str(ModelError(diagnostics)), err=True)


def fail(message: str, status: int) -> NoReturn:
    click.echo(f"{click.style('error', fg='red', bold=True)}: {message}", err=True)
    sys.exit(status)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Appears only in a terminal, and only once the work turns out to be long."""
    if not sys.stderr.isatty():
        yield silent
        return
    started = time.monotonic()
    bar = None

    def report(stage: str, done: float, /) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - started > _SECONDS_BEFORE_A_BAR:
            bar = shown.enter_context(_new_bar())
            bar.add_task(stage, total=1)
        if bar is not None:
            bar.update(bar.task_ids[0], description=stage, completed=min(done, 0.999))

    with ExitStack() as shown:
        yield report


def _new_bar() -> "rich.progress.Progress":
    from rich import console, progress

    columns = (progress.TextColumn("{task.description}", markup=False), progress.BarColumn())
    timing = (progress.TaskProgressColumn(), progress.TimeElapsedColumn())
    return progress.Progress(*columns, *timing, console=console.Console(stderr=True), transient=True)
