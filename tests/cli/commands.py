"""Running the command line."""

import json

from click.testing import CliRunner

from psl_lsp.cli import main


def run(*arguments, charset="utf-8", color=False):
    return CliRunner(charset).invoke(main, list(map(str, arguments)), catch_exceptions=False, color=color)


def records(*arguments):
    return json.loads(run("check", "--output-format", "json", *arguments).stdout)
