"""`psl-lsp what-if`."""

from collections.abc import Sequence
from pathlib import Path

import click

import psl_lsp
from psl_lsp.cli.moves import limit_option, report_moves
from psl_lsp.cli.options import data_option, json_option, model_argument
from psl_lsp.cli.terminal import note_decisions, progress_bar
from psl_lsp.diagnostics import UsageError


def _assignments(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> dict[str, float]:
    assigned = {}
    for text in texts:
        name, _, number = text.rpartition("=")
        try:
            assigned[name.strip()] = float(number if name else "")
        except ValueError:
            raise click.BadParameter(f"Expected {option.metavar}, not {text!r}.") from None
    return assigned


@click.command("what-if")
@model_argument
@data_option
@click.option("--value", "values", multiple=True, callback=_assignments, metavar="ATOM=NUMBER", help="Try a value.")
@click.option("--weight", "weights", multiple=True, callback=_assignments, metavar="RULE=NUMBER", help="Try a weight.")
@click.option("--off", multiple=True, metavar="RULE", help="Switch a rule off.")
@click.option("--save", metavar="NAME", help="Keep the result as a saved run.")
@json_option
@limit_option
def command(
    model: Path,
    data: Path | None,
    values: dict[str, float],
    weights: dict[str, float],
    off: Sequence[str],
    save: str | None,
    as_json: bool,
    limit: int | None,
) -> None:
    """Show what would move with other values or weights. No file changes.

    RULE is a rule's name, or its number from 1. ATOM is a target or an observation, like 'Knows("ann", "bob")'.
    Each option can be given several times.
    """
    if not (values or weights or off):
        raise UsageError("Say what to try, with `--value`, `--weight` or `--off`.")
    with progress_bar() as progress:
        session = psl_lsp.Session(model, data=data, progress=progress)
        base, trial = session.infer(), session.what_if(values, weights=dict(weights.items()), off=off)
        if save is not None:
            session.save(save, trial)
    note_decisions(base.run)
    report_moves(base, trial, as_json, limit)
