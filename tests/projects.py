"""Running the linguistic models on their examples."""

import csv
import shutil
from pathlib import Path

from click.testing import CliRunner

import psl_lsp
from soinen_model.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"


def example(name, folder):
    """A copy of an example's folder, without the results of earlier runs."""
    return shutil.copytree(EXAMPLES / name, folder / name, ignore=shutil.ignore_patterns("phases", "theory"))


def project(model, folder, wordlist, **options):
    return psl_lsp.Project.unsaved(folder, psl_lsp.find_pipeline(model), {"wordlist": wordlist, **options})


def soinen(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, dialect="excel-tab"))
