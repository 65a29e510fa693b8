"""`soinen decide`."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args

import click

import psl_lsp
from soinen_model.cli import options
from soinen_model.cli.display import show_warnings
from soinen_model.cli.law_display import show_notes, show_report

_Kind = Literal["add", "fix", "prefer", "reject", "release", "remove"]


@click.command("decide")
@click.argument("path", metavar="PROJECT", type=options.EXISTING)
@click.argument("kind", type=click.Choice(get_args(_Kind)))
@click.argument("atom")
@click.option("--value", type=float, help="From 0 to 1. To add, fix or prefer an atom, it is 1 by default.")
def command(path: Path, kind: _Kind, atom: str, value: float | None) -> None:
    """Store a decision on any atom, such as a law, a cognate or a loan, and run its model again.

    ATOM is written like 'Plaw("ProtoLang", "kan", "p", "h", "#", "anything")'.
    """
    project, phase = _home(path, atom.partition("(")[0].strip())
    if value is None and kind in ("add", "fix"):
        value = 1.0
    with psl_lsp.progress_bar() as progress:
        outcome = project.decide(phase, kind, atom, value, progress)
    if project.pipeline.name == "soundlaws":
        show_report(outcome.report)
        show_notes(outcome, project.folder)
    else:
        import_module(f"{__package__}.{project.pipeline.name}").show(outcome.report)
        show_warnings(outcome)


def _home(path: Path, predicate: str) -> "tuple[psl_lsp.Project[Any], str]":
    """The model of the project that has the predicate, and the phase that infers it."""
    for project in map(psl_lsp.Project.open, psl_lsp.project_files(path) or [path]):
        with suppress(psl_lsp.UsageError):
            return project, project.phase_of(predicate)
    raise psl_lsp.UsageError(
        f"No model with a file in this project has the predicate `{predicate}`. "
        "`soinen init WORDLIST PROJECT --model NAME` adds a model."
    )
