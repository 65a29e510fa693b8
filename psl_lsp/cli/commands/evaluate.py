"""`psl-lsp evaluate`."""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import click

import psl_lsp
from psl_lsp.cli.escaping import printable
from psl_lsp.cli.options import EXISTING_FILE, cluster_option, json_option
from psl_lsp.cli.terminal import progress_bar
from psl_lsp.diagnostics import UsageError


@click.command("evaluate")
@click.argument("models", nargs=-1, required=True, type=EXISTING_FILE)
@cluster_option
@json_option
def command(models: tuple[Path, ...], cluster: str | None, as_json: bool) -> None:
    """Score models against their truth data, such as one config for each split.

    Each model learns first if its config asks for that. No file is written.
    """
    with progress_bar() as progress:
        summaries = psl_lsp.evaluate(models, executor=cluster, progress=progress)
    rows: dict[str, list[float]] = defaultdict(list)
    for model, summary in zip(models, summaries, strict=True):
        if "metrics" not in summary:
            advice = "List some under `truth`, or see why they do not count with `psl-lsp check`."
            raise UsageError(f"No target of `{model}` has a truth value. {advice}")
        if summary["status"] != "optimal":
            click.secho(f"The solver was stopped short on {printable(str(model))}.", fg="yellow", err=True)
        for predicate, scores in summary["metrics"].items():
            for metric, score in scores.items():
                rows[f"{predicate} {metric}"].append(score)
    if as_json:
        click.echo(json.dumps([{"model": str(model), **one} for model, one in zip(models, summaries, strict=True)]))
    else:
        width = max(map(len, rows))
        for name, values in rows.items():
            spread = f" ± {statistics.stdev(values):.4f} over {len(values)} models" if len(values) > 1 else ""
            click.echo(f"{name:{width}}  {statistics.fmean(values):.4f}{spread}")
    sys.exit(int(any(summary["status"] != "optimal" for summary in summaries)))
