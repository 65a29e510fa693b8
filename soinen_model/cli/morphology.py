"""`soinen morphology`."""

from typing import TYPE_CHECKING, Any

import click

from psl_lsp import counted, printable
from soinen_model.cli import options
from soinen_model.cli.display import show_table
from soinen_model.cli.running import run_and_show

if TYPE_CHECKING:
    from soinen_model.morphology.report import Report

_SHOWN = 20


@click.command("morphology")
@options.model_options
@options.network_options
def command(**arguments: Any) -> None:
    """Find suffixes, and split each word into a stem and a suffix.

    WORDLIST is a CLDF data set, a LingPy table, a spreadsheet, or a project from `soinen init`.
    """
    from soinen_model.morphology.pipeline import PIPELINE

    run_and_show(PIPELINE, show, arguments)


def show(report: "Report") -> str | None:
    for language in sorted({split["language"] for split in report["splits"]}):
        splits = [split for split in report["splits"] if split["language"] == language]
        share = f"{sum(bool(split['suffix']) for split in splits):,} of {counted(len(splits), 'word')}"
        click.secho(f"The strongest suffixes of {printable(language)}, found in {share}", bold=True)
        rows = [
            [f"-{one['suffix']}", f"{one['belief']:.2f}", counted(one["words"], "word"), ", ".join(one["examples"])]
            for one in report["suffixes"]
            if one["language"] == language and one["words"]
        ]
        show_table(rows[:_SHOWN] or [["None found."]], "<>><")
    return next((one["atom"] for one in report["suffixes"]), None)
