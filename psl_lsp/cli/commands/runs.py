"""`psl-lsp runs`."""

import json
from pathlib import Path
from typing import Any

import click

import psl_lsp
from psl_lsp.cli.escaping import printable
from psl_lsp.cli.moves import limit_option, report_moves
from psl_lsp.cli.options import data_option, decisions_option, json_option, model_argument, output_option
from psl_lsp.cli.results import show_result
from psl_lsp.cli.terminal import note_decisions, progress_bar
from psl_lsp.diagnostics import counted


@click.group("runs")
def command() -> None:
    """Save runs, and reopen or compare them.

    A saved run needs none of the model's files. If they are gone, give the .psl-store file as MODEL.
    `psl-lsp explain --run NAME` explains the atoms of one.
    """


@command.command()
@model_argument
@click.argument("name")
@data_option
@decisions_option
def save(model: Path, name: str, data: Path | None, decisions: bool) -> None:
    """Run the model, and save the run under a name."""
    with progress_bar() as progress:
        session = psl_lsp.Session(model, data=data, progress=progress)
        session.save(name, result := session.infer(decisions=decisions))
    note_decisions(result.run)
    click.echo(f"Saved as `{name}`: {result.status}, objective {result.objective:.7g}.", err=True)


@command.command("list")
@model_argument
@data_option
@json_option
def list_runs(model: Path, data: Path | None, as_json: bool) -> None:
    """Show the saved runs, the oldest first."""
    runs = psl_lsp.Session(model, data=data).saved_runs()
    if as_json:
        click.echo(json.dumps([{"name": name, "saved_at": saved_at, **summary} for name, saved_at, summary in runs]))
        return
    width = max((len(saved.name) for saved in runs), default=0)
    for name, saved_at, summary in runs:
        click.echo(printable(f"{name:<{width}}  {saved_at}  {_figures(summary)}"))
    if not runs:
        click.echo("There are no saved runs.", err=True)


@command.command()
@model_argument
@click.argument("name")
@data_option
@output_option
@json_option
def show(model: Path, name: str, data: Path | None, output: Path | None, as_json: bool) -> None:
    """Put out a saved run as `infer` did, without inference."""
    with progress_bar() as progress:
        result = psl_lsp.Session(model, data=data, progress=progress).open(name)
    show_result(result, output, as_json)


@command.command()
@model_argument
@click.argument("before")
@click.argument("after", required=False)
@data_option
@json_option
@limit_option
def compare(model: Path, before: str, after: str | None, data: Path | None, as_json: bool, limit: int | None) -> None:
    """Show what moved from one saved run to another, or to the model as it is now."""
    with progress_bar() as progress:
        session = psl_lsp.Session(model, data=data, progress=progress)
        first, second = session.open(before), session.infer() if after is None else session.open(after)
    for which, result in (("first", first), ("second", second)):
        if count := result.summary["decisions"]:
            click.secho(f"The {which} run is shaped by {counted(count, 'decision')}.", fg="cyan", err=True)
    report_moves(first, second, as_json, limit)


@command.command()
@model_argument
@click.argument("name")
@data_option
def delete(model: Path, name: str, data: Path | None) -> None:
    """Delete a saved run."""
    psl_lsp.Session(model, data=data).delete(name)


def _figures(summary: dict[str, Any]) -> str:
    try:
        shaped = f", {counted(summary['decisions'], 'decision')}" if summary["decisions"] else ""
        return f"{summary['status']}, objective {summary['objective']:.7g}{shaped}"
    except (KeyError, TypeError, ValueError):
        return "damaged"
