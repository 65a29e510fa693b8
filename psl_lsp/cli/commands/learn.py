"""`psl-lsp learn`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from psl_lsp.cli.escaping import printable
from psl_lsp.cli.options import OUTPUT_FILE, cluster_option, data_option, json_option, model_argument
from psl_lsp.cli.results import errors_as_json, show_learning
from psl_lsp.cli.terminal import progress_bar
from psl_lsp.diagnostics import UsageError

if TYPE_CHECKING:
    from psl_lsp.api.learning.learned import Learned


@click.command("learn")
@model_argument
@data_option
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write the rules to this file.")
@click.option("--in-place", is_flag=True, help="Change the weights in the model's own files.")
@click.option("--method", metavar="NAME", help="squared-error (the default), perceptron, energy or search.")
@click.option("--metric", metavar="NAME", help="Keep the weights that do best by this, such as f1, mse or auroc.")
@click.option("--steps", type=click.IntRange(0), help="Take up to this many steps, even if they gain little.")
@click.option("--seed", type=int, help="For the search. The default is 0.")
@cluster_option
@json_option
def command(
    model: Path,
    data: Path | None,
    output: Path | None,
    in_place: bool,
    method: str | None,
    metric: str | None,
    steps: int | None,
    seed: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Learn the weights of a model's rules from its truth data.

    Without --output or --in-place, the weights are only shown. Ctrl-C stops early, and keeps the best so far.
    """
    from psl_lsp.api.learning.learn import Plan, learn_model
    from psl_lsp.api.learning.learned import original_for
    from psl_lsp.model.loading import load_model

    if output and in_place:
        raise UsageError("Give `--output` or `--in-place`, but not both.")
    load = partial(load_model, model, data=data)
    with errors_as_json(as_json):
        if output and (loaded := load(split="learn")).statements:
            # A wrong path should not cost the user the time of learning.
            original_for(loaded, output)
        with progress_bar() as progress:
            learned = learn_model(load, Plan(method, metric, steps, seed, cluster), progress)
    # Neither a closed pipe nor a full disk may cost the weights.
    try:
        if output:
            learned.write(output)
        elif in_place:
            learned.write_in_place()
    finally:
        click.echo(json.dumps(learned.summary) if as_json else _table(learned))
    show_learning(learned)
    if not (output or in_place or as_json):
        click.echo("No file was changed. `--output FILE` or `--in-place` keeps these weights.", err=True)
    sys.exit(int(learned.interrupted))


def _table(learned: "Learned") -> str:
    from psl_lsp.syntax.printing import instance_text

    rows = (f"{old:>9g} {new:>9g}  {printable(instance_text(rule, {}))}" for rule, old, new in learned.rules)
    return "\n".join([f"{'Before':>9} {'After':>9}  Rule", *rows])
