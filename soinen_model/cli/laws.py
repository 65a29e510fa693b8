"""`soinen laws`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from soinen_model.cli import options
from soinen_model.cli.law_display import show_notes, show_report, show_scores
from soinen_model.cli.running import exit_status, run_model


@click.command("laws")
@options.model_options
@options.preset_option
@options.ancestor_option
@click.option("--gold", type=options.FILE, help="Score the result against these laws.")
def command(wordlist: Path, output: Path | None, gold: Path | None, as_json: bool, **given: Any) -> None:
    """Reconstruct a proto-inventory, and find the sound laws that lead from it to each language.

    WORDLIST is a CLDF data set, a LingPy table, a spreadsheet, or a project from `soinen init`.
    """
    from soinen_model.soundlaws.gold import read_gold
    from soinen_model.soundlaws.pipeline import PIPELINE

    standard = read_gold(gold) if gold else None
    outcome, folder = run_model(PIPELINE, wordlist, output, given)
    scores = None
    if standard:
        from soinen_model.soundlaws.evaluation import evaluate

        scores = evaluate(outcome.report, standard)
    if as_json:
        scored = {"scores": {name: column._asdict() for name, column in scores.items()}} if scores else {}
        click.echo(json.dumps({**outcome.report, **scored}))
    else:
        show_report(outcome.report)
        if scores:
            show_scores(scores)
    show_notes(outcome, folder)
    sys.exit(exit_status(outcome))
