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
@options.preset_option
def command(folder: Path, **given: Any) -> None:
    """Start a project for a word list, with rules that you can edit and decisions that are kept."""
    from soinen_model.soundlaws.pipeline import PIPELINE, read_words

    # A list that cannot be read should leave no project behind.
    psl_lsp.show_diagnostics(read_words(psl_lsp.Project.unsaved(folder, PIPELINE, given).options).warnings)
    project = psl_lsp.Project.create(folder, PIPELINE, given)
    for path in filter(None, [project.file, *(files.rules for files in project.phases.values())]):
        click.echo(psl_lsp.printable(f"Wrote {folder / path.relative_to(project.folder)}"))
    click.echo(psl_lsp.printable(f"Run it with: soinen laws {shlex.quote(str(folder))}"))
