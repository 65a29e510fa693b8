"""`psl-lsp export`."""

from pathlib import Path

import click

import psl_lsp
from psl_lsp.cli.escaping import printable
from psl_lsp.cli.options import data_option, decisions_option, export_folder_option, model_argument
from psl_lsp.cli.terminal import progress_bar, show_diagnostics
from psl_lsp.diagnostics import counted


@click.command("export")
@model_argument
@data_option
@decisions_option
@export_folder_option
def command(model: Path, data: Path | None, decisions: bool, output: Path) -> None:
    """Write a model and all its data as plain files that LINQS runs.

    Rules that LINQS would misread are rewritten where that keeps their meaning, and named otherwise.
    """
    with progress_bar() as progress:
        exported = psl_lsp.export(model, output, data=data, decisions=decisions, progress=progress)
    if exported.differences:
        show_diagnostics(exported.differences)
    if exported.decisions:
        click.secho(f"The files hold {counted(exported.decisions, 'decision')}.", fg="cyan", err=True)
    click.echo(printable(str(exported.config)))
