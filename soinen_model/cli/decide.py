"""`soinen decide`."""

from pathlib import Path
from typing import Literal

import click

import psl_lsp
from soinen_model.cli import options
from soinen_model.cli.display import show_notes, show_report

_Kind = Literal["add", "fix", "prefer", "reject", "release", "remove"]


@click.command("decide")
@click.argument("path", metavar="PROJECT", type=options.EXISTING)
@click.argument("kind", type=click.Choice(["add", "fix", "prefer", "reject", "release", "remove"]))
@click.argument("atom")
@click.option("--value", type=float, help="From 0 to 1. To add, fix or prefer an atom, it is 1 by default.")
def command(path: Path, kind: _Kind, atom: str, value: float | None) -> None:
    """Store a decision on a law, a reconstruction or a cognate, and run the project again.

    ATOM is written like 'Plaw("ProtoLang", "kan", "p", "h", "#", "anything")'.
    """
    project = psl_lsp.Project.open(path)
    predicate = atom.partition("(")[0].strip()
    # The first phase with a predicate is the one that infers it.
    phases = [name for name, one in project.phases.items() if predicate.upper() in map(str.upper, one.phase.predicates)]
    if not phases:
        raise psl_lsp.UsageError(f"No phase of this project has the predicate `{predicate}`.")
    if value is None and kind in ("add", "fix"):
        value = 1.0
    with psl_lsp.progress_bar() as progress:
        outcome = project.decide(phases[0], kind, atom, value, progress)
    show_report(outcome.report)
    show_notes(outcome, project.folder)
