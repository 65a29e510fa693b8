"""`soinen laws`."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

import psl_lsp
from soinen_model.cli import options
from soinen_model.cli.display import show_notes, show_report, show_scores

if TYPE_CHECKING:
    from soinen_model.soundlaws.report import Report


@click.command("laws")
@options.word_list_argument
@click.option(
    "--output", "-o", type=options.FOLDER, help="Write the tables, and all that explains them, to this folder."
)
@options.languages_option
@options.segments_option
@options.profile_option
@options.preset_option
@click.option(
    "--gold", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Score the result against these laws."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, to standard output.")
def command(wordlist: Path, output: Path | None, gold: Path | None, as_json: bool, **given: Any) -> None:
    """Reconstruct a proto-inventory, and find the sound laws that lead from it to each language.

    WORDLIST is a CLDF data set, a LingPy table, a spreadsheet, or a project from `soinen init`.
    """
    from soinen_model.soundlaws.gold import read_gold
    from soinen_model.soundlaws.pipeline import PIPELINE

    standard = read_gold(gold) if gold else None
    given = {name: value for name, value in given.items() if value}
    with ExitStack() as stack:
        if saved := _project_at(wordlist):
            project = psl_lsp.Project.unsaved(saved.folder, PIPELINE, {**saved.options, **given})
        else:
            folder = output or stack.enter_context(TemporaryDirectory())
            project = psl_lsp.Project.unsaved(folder, PIPELINE, {"wordlist": wordlist, **given})
        outcome = project.run(stack.enter_context(psl_lsp.progress_bar()))
        if saved and output:
            PIPELINE.write(outcome.report, output)
        stack.close()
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
    show_notes(outcome, project.folder if saved or output else None)
    sys.exit(0 if all(result.status == "optimal" for result in outcome.results.values()) else 1)


def _project_at(path: Path) -> "psl_lsp.Project[Report] | None":
    from soinen_model.soundlaws.pipeline import PIPELINE

    own = [file for file in psl_lsp.project_files(path) if file.name.startswith(f"{PIPELINE.name}.")]
    return psl_lsp.Project.open(own[0] if own else path) if own or path.suffix == ".toml" else None
