"""The `psl-lsp` command."""

import click

from psl_lsp.cli.subcommands import Subcommands

_SUBCOMMANDS = (
    "check",
    "format",
    "rule",
    "infer",
    "learn",
    "evaluate",
    "run",
    "explain",
    "what-if",
    "decisions",
    "runs",
    "export",
    "server",
)


@click.group(cls=Subcommands, package=f"{__name__}.commands", names=_SUBCOMMANDS)
@click.version_option(package_name="psl-lsp", message="%(package)s %(version)s")
def main() -> None:
    """Check, run and explain Probabilistic Soft Logic models."""
