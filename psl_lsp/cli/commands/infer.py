"""`psl-lsp infer`."""

from pathlib import Path

import click

import psl_lsp
from psl_lsp.cli.options import data_option, decisions_option, json_option, model_argument, output_option
from psl_lsp.cli.results import errors_as_json, show_result
from psl_lsp.cli.terminal import progress_bar, show_diagnostics
from psl_lsp.diagnostics import Diagnostic


@click.command("infer")
@model_argument
@data_option
@output_option
@decisions_option
@json_option
@click.option("--time-limit", type=click.FloatRange(0), metavar="SECONDS", help="Stop the solver after this long.")
def command(
    model: Path, data: Path | None, output: Path | None, decisions: bool, as_json: bool, time_limit: float | None
) -> None:
    """Infer the beliefs of a model's targets, and prove them optimal.

    MODEL is a rule file, a JSON or YAML config, or a .data file. Without --output or --json, the beliefs are printed.
    """
    with errors_as_json(as_json), progress_bar() as progress:
        result = psl_lsp.infer(model, data=data, decisions=decisions, time_limit=time_limit, progress=progress)
    if notable := list(filter(_is_notable, result.diagnostics)):
        show_diagnostics(notable)
    show_result(result, output, as_json)


def _is_notable(diagnostic: Diagnostic) -> bool:
    return diagnostic.severity == "warning" or diagnostic.code == "unlearned-weights"
