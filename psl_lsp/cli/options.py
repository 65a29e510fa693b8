"""The arguments and options that several subcommands share."""

from pathlib import Path

import click

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, readable=False, path_type=Path)

model_argument = click.argument("model", type=EXISTING_FILE)
data_option = click.option("--data", type=EXISTING_FILE, help="The config or `.data` file to use for a rule file.")
decisions_option = click.option(
    "--decisions/--no-decisions", default=True, help="Apply the decisions stored for the model (the default), or not."
)
output_option = click.option("--output", "-o", type=OUTPUT_FOLDER, help="Write PREDICATE.txt files to this folder.")
export_folder_option = click.option("--output", "-o", required=True, type=OUTPUT_FOLDER, help="A folder.")
paths_argument = click.argument(
    "paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path), metavar="[PATH]..."
)
force_exclude_option = click.option(
    "--force-exclude", is_flag=True, help="Pass over named files too, if they are excluded or are not PSL's."
)
cluster_option = click.option("--cluster", metavar="ADDRESS", help="Do independent runs on this Dask scheduler.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, to standard output.")
