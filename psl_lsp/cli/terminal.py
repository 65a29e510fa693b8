"""The standard streams: their encoding, and the progress and diagnostics that go to standard error."""

import io
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from psl_lsp.cli.escaping import printable
from psl_lsp.cli.frames import framed
from psl_lsp.diagnostics import Diagnostic, counted, listed
from psl_lsp.progress import Progress, silent

if TYPE_CHECKING:
    import rich.progress

    from psl_lsp.api.run import Run

_SECONDS_BEFORE_A_BAR = 0.5


def prepare_output(context: click.Context) -> None:
    """What a stream cannot encode becomes an escape. Colour needs a terminal, and no `NO_COLOR`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The C locale only means that none was set, and click too writes UTF-8 there.
        has_no_locale = (sys.stdout.encoding, sys.stdout.errors) == ("ascii", "surrogateescape")
        sys.stdout.reconfigure(encoding="utf-8" if has_no_locale else None, errors="backslashreplace")
    if os.environ.get("NO_COLOR"):
        context.color = False


def print_patch(text: str) -> None:
    """A patch must have the encoding and the line ends of the files, whatever those of the system are."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    click.echo(text, nl=False, file=sys.stdout)


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    click.echo(framed(diagnostics, sys.stderr.encoding), err=True, nl=False)


def note_decisions(run: "Run") -> None:
    """No result may pass for that of the files alone if it is not."""
    if count := run.summary["decisions"]:
        click.secho(
            f"Shaped by {counted(count, 'decision')}. `psl-lsp decisions list` shows them.", fg="cyan", err=True
        )
    if unmatched := run.effect.unmatched:
        names = listed([str(decision) for decision in unmatched[:3]], total=len(unmatched))
        click.secho(f"Kept, but without effect on this data: {printable(names)}.", fg="yellow", err=True)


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
