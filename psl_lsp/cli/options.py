"""The arguments and options that several subcommands share."""

from pathlib import Path

import click

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

model_argument = click.argument("model", type=_FILE)
data_option = click.option("--data", type=_FILE, help="The config or `.data` file to use for a rule file.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, to standard output.")
