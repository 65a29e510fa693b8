"""The `soinen` command."""

import click

from psl_lsp import Subcommands

_SUBCOMMANDS = ("laws", "morphology", "loans", "etymology", "explain", "derive", "init", "decide", "estimate")


@click.group(cls=Subcommands, package=__name__, names=_SUBCOMMANDS)
@click.version_option(package_name="psl-lsp", message="soinen %(version)s")
def main() -> None:
    """Infer sound laws, suffixes, loans and etymologies from a word list."""
