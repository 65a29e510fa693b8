"""`soinen etymology`."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from psl_lsp import counted
from soinen_model.cli import options
from soinen_model.cli.display import SHOWN_BELIEF, show_surest, show_table
from soinen_model.cli.running import run_and_show

if TYPE_CHECKING:
    from soinen_model.etymology.report import Report


@click.command("etymology")
@options.model_options
@options.family_options
def command(**arguments: Any) -> None:
    """Give each word, in the ancestors too, an origin: inherited, borrowed, or unknown.

    WORDLIST is a CLDF data set, a LingPy table, a spreadsheet, or a project from `soinen init`.
    """
    from soinen_model.etymology.pipeline import PIPELINE

    run_and_show(PIPELINE, show, arguments)


def show(report: "Report") -> str | None:
    words = [(concept["name"], one) for concept in report["concepts"] for one in concept["etymologies"]]
    counts: Counter[tuple[str, str]] = Counter(
        (one["language"], one["origins"][0]["kind"]) for _, one in words if one["belief"] > SHOWN_BELIEF
    )
    kinds = ("inherited", "borrowed", "unknown")
    rows = [[one["name"], *(f"{counts[one['id'], kind]:,}" for kind in kinds)] for one in report["languages"]]
    click.secho("The likeliest origins of each language's words", bold=True)
    show_table([["", *kinds], *(row for row in rows if set(row[1:]) != {"0"})], "<>>>")
    loans = sorted(
        (word for word in words if word[1]["form"] and word[1]["loan"] > SHOWN_BELIEF), key=lambda w: -w[1]["loan"]
    )
    rows = [[f"‘{concept}’", f"{one['loan']:.2f}" + "?" * one["undecided"], one["history"]] for concept, one in loans]
    show_surest(f"\n{counted(len(loans), 'loan')} in the word list", rows, "<<<")
    if not (loans or report["contacts"]):
        click.echo("  Loans are looked for only between languages that `--contacts` links.")
    if doubtful := sum(one["undecided"] for _, one in words):
        click.echo(f"\nUndecided: {counted(doubtful, 'word')}, for which another origin fits the rules just as well.")
    return next((one["origins"][0]["atom"] for _, one in words if one["origins"][0]["kind"] == "borrowed"), None)
