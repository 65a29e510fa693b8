"""The arguments and options that several subcommands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

word_list_argument = click.argument("wordlist", type=EXISTING)
languages_option = click.option(
    "--languages",
    metavar="A,B",
    callback=lambda _, __, text: [name.strip() for name in (text or "").split(",") if name.strip()],
    help="Use only these languages, by id or name.",
)
segments_option = click.option("--segments", metavar="COLUMN", help="The column with the transcription.")
profile_option = click.option("--profile", type=EXISTING, help="An orthography profile, or a folder of them.")
ancestor_option = click.option(
    "--ancestor", metavar="LANGUAGE", help="Find the laws from this attested language to each of the others."
)
preset_option = click.option(
    "--preset", metavar="NAME", help="The model to use: `comparative`, the default, or `thesis` (Daneyko 2020)."
)
correspondences_option = click.option(
    "--correspondences", type=FILE, help="A table of sound correspondences, with a column for each language."
)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return lambda command: reduce(lambda inner, decorator: decorator(inner), reversed(decorators), command)


model_options = _together(
    word_list_argument,
    click.option("--output", "-o", type=FOLDER, help="Write the tables, and all that explains them, to this folder."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, to standard output."),
    click.option("--cluster", metavar="ADDRESS", help="Solve independent problems on this Dask scheduler."),
    languages_option,
    segments_option,
    profile_option,
)
network_options = _together(
    click.option("--network", type=FILE, help="A table of concepts whose words are often built on one another."),
    click.option("--network-from", type=EXISTING, help="A word list of other languages, to count such a network from."),
)
family_options = _together(
    click.option("--tree", type=FILE, help="The family tree, in the Newick format."),
    click.option("--contacts", type=FILE, help="A table with a donor and a recipient in each row."),
    click.option(
        "--cognates", type=click.Choice(["given", "detected"]), help="By default, the list's own sets are used."
    ),
)
