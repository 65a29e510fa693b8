"""`psl-lsp format`."""

import sys
from pathlib import Path

import click

from psl_lsp.api.linting.model_files import model_files
from psl_lsp.api.linting.rewrites import formatted
from psl_lsp.cli.escaping import path_text, printable
from psl_lsp.cli.options import force_exclude_option, paths_argument
from psl_lsp.cli.reports import concise_line, diff_of
from psl_lsp.cli.terminal import print_patch, progress_bar
from psl_lsp.diagnostics import counted
from psl_lsp.writing import rewrite


@click.command("format")
@paths_argument
@click.option(
    "--check", is_flag=True, help="Change nothing. Name the files that would change, and fail if there are any."
)
@click.option("--diff", is_flag=True, help="Like --check, but print the changes.")
@force_exclude_option
def command(paths: tuple[Path, ...], check: bool, diff: bool, force_exclude: bool) -> None:
    """Rewrite rules in one style, in rule files and inside configs.

    Each PATH is a rule file, a config or a folder; the default is the current folder. A broken rule stays as it is, and
    makes the exit status 1.
    """
    with progress_bar() as progress:
        files = model_files(paths or [Path()], force_exclude=force_exclude)
        result = formatted(files, progress)
    is_trial = check or diff
    if diff:
        print_patch(diff_of(result.changes))
    elif check:
        for old, _ in result.changes:
            click.echo(f"Would reformat {printable(path_text(old.path))}")
    else:
        rewrite(result.changes)
    for found in result.diagnostics:
        click.echo(concise_line(found), err=True)
    summary = (
        f"{'Would reformat' if is_trial else 'Reformatted'} {len(result.changes):,} of {counted(len(files), 'file')}."
    )
    if result.diagnostics:
        summary += f" What has an error stays as it is ({counted(len(result.diagnostics), 'error')})."
    click.echo(summary, err=diff)
    sys.exit(1 if result.diagnostics or (is_trial and result.changes) else 0)
