"""`soinen estimate`"""

from pathlib import Path

import click

_FILE = click.Path(exists=True, path_type=Path)


@click.command("estimate")
@click.argument("word_list", metavar="WORDLIST", type=_FILE)
@click.option("--tree", type=_FILE, required=True, help="The family tree, in the Newick format.")
@click.option(
    "--output", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write to."
)
@click.option("--languages", default="", metavar="A,B", help="Use only these languages.")
@click.option("--segments", metavar="COLUMN", help="The column with the transcription.")
@click.option("--profile", type=_FILE, help="An orthography profile, or a folder of them.")
@click.option("--credit", multiple=True, help="A line on the source and its licence, for the top of both files.")
def command(
    word_list: Path,
    tree: Path,
    output: Path,
    languages: str,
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
    chosen = [name for name in languages.split(",") if name.strip()]
    words = read_word_list(word_list, languages=chosen, segments=segments, profile=profile)
    output.mkdir(parents=True, exist_ok=True)
    scores, transitions = estimate(words, family)
    origin = [
        f"Written by `soinen estimate` from {len(words.forms):,} words of {len(words.languages)} languages.",
        *credit,
    ]
    scores.write(output / SCORES_FILE, ["Alignment scores, as natural logarithms of odds.", *origin])
    transitions.write(output / TRANSITIONS_FILE, ["Belief that the row's sound can change into the column's.", *origin])
    click.echo(f"Wrote {SCORES_FILE} and {TRANSITIONS_FILE} for {len(scores.sounds) - 1} sounds.")
