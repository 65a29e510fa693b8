"""Running a model from the command line, in a project or without one."""

import json
import shlex
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import click

import psl_lsp
from soinen_model.cli.display import as_typed, show_warnings

_Report = TypeVar("_Report")


def run_model(
    pipeline: "psl_lsp.Pipeline[_Report]", wordlist: Path, output: Path | None, given: Mapping[str, Any]
) -> "tuple[psl_lsp.Outcome[_Report], Path | None]":
    """`wordlist` may be a project. Also returns the folder in which the run is kept, if any."""
    given = {name: value for name, value in given.items() if value}
    cluster = given.pop("cluster", None)
    with ExitStack() as stack:
        if saved := _project_at(wordlist, pipeline.name):
            known = {option.name for option in pipeline.options}
            options = {name: value for name, value in saved.options.items() if name in known}
            project = psl_lsp.Project.unsaved(saved.folder, pipeline, {**options, **given})
        else:
            folder = output or stack.enter_context(TemporaryDirectory())
            project = psl_lsp.Project.unsaved(folder, pipeline, {"wordlist": wordlist, **given})
        outcome = project.run(stack.enter_context(psl_lsp.progress_bar()), executor=cluster)
        if saved and output:
            pipeline.write(outcome.report, output)
    return outcome, project.folder if saved or output else None


def run_and_show(
    pipeline: "psl_lsp.Pipeline[_Report]", show: Callable[[_Report], str | None], arguments: dict[str, Any]
) -> None:
    """All that the command of a one-phase model does. `show` returns an atom that is worth explaining."""
    wordlist, output, as_json = map(arguments.pop, ("wordlist", "output", "as_json"))
    outcome, folder = run_model(pipeline, wordlist, output, arguments)
    atom = None
    if as_json:
        click.echo(json.dumps(outcome.report))
    else:
        atom = show(outcome.report)
    show_warnings(outcome)
    if folder is None:
        click.echo("\nWith `--output DIR`, all results are saved and each can be explained.", err=True)
    elif atom:
        call = shlex.join(["psl-lsp", "explain", as_typed(psl_lsp.phase_config(folder, pipeline.name)), atom])
        click.echo(f"\nTo see why: {psl_lsp.printable(call)}", err=True)
    sys.exit(exit_status(outcome))


def exit_status(outcome: "psl_lsp.Outcome[Any]") -> int:
    return 0 if all(result.status == "optimal" for result in outcome.results.values()) else 1


def _project_at(path: Path, name: str) -> "psl_lsp.Project[Any] | None":
    """A model that has no file in the project takes the word list of one that has."""
    files = sorted(psl_lsp.project_files(path), key=lambda file: not file.name.startswith(f"{name}."))
    return psl_lsp.Project.open(files[0] if files else path) if files or path.suffix == ".toml" else None
