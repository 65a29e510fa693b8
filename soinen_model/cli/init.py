"""`soinen init`."""

import shlex
from pathlib import Path
from typing import Any

import click

import psl_lsp
from soinen_model.cli import options


@click.command("init")
@options.word_list_argument
@click.argument("folder", type=options.FOLDER, default=".")
@options.languages_option
@options.segments_option
@options.profile_option
@click.option(
    "--model",
    type=click.Choice(["laws", "morphology", "loans", "etymology"]),
    default="laws",
    help="The model to set up. A project can hold all four.",
)
@options.preset_option
@options.ancestor_option
@options.network_options
@options.correspondences_option
@options.family_options
def command(folder: Path, model: str, **given: Any) -> None:
    """Start a project for a word list, with rules that you can edit and decisions that are kept."""
    from soinen_model.options import read_words

    pipeline = psl_lsp.find_pipeline("soundlaws" if model == "laws" else model)
    # A list that cannot be read should leave no project behind.
    psl_lsp.show_diagnostics(read_words(psl_lsp.Project.unsaved(folder, pipeline, given).options).warnings)
    project = psl_lsp.Project.create(folder, pipeline, given)
    for path in filter(None, [project.file, *(files.rules for files in project.phases.values())]):
        click.echo(psl_lsp.printable(f"Wrote {folder / path.relative_to(project.folder)}"))
    click.echo(psl_lsp.printable(f"Run it with: soinen {model} {shlex.quote(str(folder))}"))
