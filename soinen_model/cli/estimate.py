"""`soinen estimate`."""

from pathlib import Path

import click

import psl_lsp
from soinen_model.cli import options


@click.command("estimate")
@options.word_list_argument
@click.option("--tree", type=options.EXISTING, required=True, help="The family tree, in the Newick format.")
@click.option("--output", "-o", type=options.FOLDER, required=True, help="Write the two tables to this folder.")
@options.languages_option
@options.segments_option
@options.profile_option
@click.option("--credit", multiple=True, help="A line on the source and its licence, for the top of both tables.")
def command(
    wordlist: Path,
    tree: Path,
    output: Path,
    languages: list[str],
    segments: str | None,
    profile: Path | None,
    credit: tuple[str, ...],
) -> None:
    """Estimate alignment scores and the sound transition matrix."""
    from soinen_model.lexicon.estimation import estimate
    from soinen_model.lexicon.reading import read_word_list
    from soinen_model.lexicon.scores import SCORES_FILE
    from soinen_model.lexicon.transitions import TRANSITIONS_FILE
    from soinen_model.lexicon.trees import read_tree

    family = read_tree(tree)
    words = read_word_list(wordlist, languages=languages, segments=segments, profile=profile)
    psl_lsp.show_diagnostics(words.warnings)
    output.mkdir(parents=True, exist_ok=True)
    with psl_lsp.progress_bar() as progress:
        scores, transitions = estimate(words, family, progress)
    origin = f"Written by `soinen estimate` from {len(words.forms):,} words of {len(words.languages)} languages."
    for table, name, content in (
        (scores, SCORES_FILE, "Alignment scores, as natural logarithms of odds."),
        (transitions, TRANSITIONS_FILE, "Belief that the row's sound can change into the column's."),
    ):
        table.write(output / name, [content, origin, *credit])
    click.echo(f"Wrote {SCORES_FILE} and {TRANSITIONS_FILE} for {psl_lsp.counted(len(scores.sounds) - 1, 'sound')}.")
