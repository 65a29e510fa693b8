"""`soinen loans`."""

from typing import TYPE_CHECKING, Any

import click

from psl_lsp import counted
from soinen_model.cli import options
from soinen_model.cli.display import SHOWN_BELIEF, show_surest
from soinen_model.cli.running import run_and_show

if TYPE_CHECKING:
    from soinen_model.loanwords.report import Report


@click.command("loans")
@options.model_options
@options.correspondences_option
def command(**arguments: Any) -> None:
    """Tell whether similar words of two languages are inherited or borrowed.

    WORDLIST is a CLDF data set, a LingPy table, a spreadsheet, or a project from `soinen init`.
    """
    from soinen_model.loanwords.pipeline import PIPELINE

    run_and_show(PIPELINE, show, arguments)


def show(report: "Report") -> str | None:
    pairs = report["pairs"]
    verdicts = {
        "Borrowed": [(one["belief"], one) for one in pairs if one["belief"] > SHOWN_BELIEF],
        "Inherited": [(one["inherited"], one) for one in pairs if one["inherited"] > SHOWN_BELIEF],
    }
    for title, found in verdicts.items():
        rows = [
            [
                f"{one['language_1']} {one['word_1']}",
                f"{one['language_2']} {one['word_2']}",
                f"‘{one['concept']}’",
                f"{belief:.2f}",
                " ".join(one["matches"]),
            ]
            for belief, one in sorted(found, key=lambda entry: -entry[0])
        ]
        show_surest(f"{title}: {counted(len(found), 'pair')}", rows, "<<<><")
    if unclear := sum(0 < max(one["belief"], one["inherited"]) <= SHOWN_BELIEF for one in pairs):
        click.echo(f"Unclear: {counted(unclear, 'pair')}, for which neither is believed above {SHOWN_BELIEF}.")
    return next((one["atom"] for one in pairs), None)
