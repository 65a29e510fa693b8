"""The arguments and options that several subcommands share."""

from pathlib import Path

import click

EXISTING = click.Path(exists=True, path_type=Path)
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
preset_option = click.option("--preset", metavar="NAME", help="The model to use: `thesis` is that of Daneyko (2020).")
