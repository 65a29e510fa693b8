"""How the subcommands that run or learn a model put out what came of it."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

import psl_lsp
from psl_lsp.cli.escaping import harmless, printable
from psl_lsp.cli.reports import json_text, record_of
from psl_lsp.cli.terminal import note_decisions, show_diagnostics
from psl_lsp.diagnostics import ModelError, counted, listed
from psl_lsp.engine import MAX_VIOLATION

if TYPE_CHECKING:
    from psl_lsp.api.learning.learned import Learned
    from psl_lsp.api.result import Result
    from psl_lsp.api.run import Run


@contextmanager
def errors_as_json(wanted: bool) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        if wanted:
            summary = error.summary if isinstance(error, psl_lsp.InfeasibleError) else {"status": "error"}
            click.echo(json_text({**summary, "errors": list(map(record_of, error.diagnostics))}))
        raise


def show_result(result: "Result", output: Path | None, as_json: bool) -> None:
    """Exits with the status of the run."""
    note_decisions(result.run)
    if output:
        write_result(result, output)
    if as_json:
        click.echo(json.dumps(result.summary))
    else:
        if not output:
            _print_beliefs(result.run)
        click.echo(verdict(result.run), err=True)
        for predicate, scores in result.metrics.items():
            click.echo(f"{predicate}: {_headlines(scores)}", err=True)
    sys.exit(0 if result.status == "optimal" else 1)


def write_result(result: "Result", folder: Path) -> None:
    from psl_lsp.api.output.beliefs import leftovers

    if others := leftovers(result.run.inference, folder, result.write(folder)):
        names = listed([f"`{path.name}`" for path in others[:5]], total=len(others))
        click.secho(printable(f"`{folder}` also holds {names}, which this run did not write."), fg="yellow", err=True)


def verdict(run: "Run") -> str:
    summary, solution = run.summary, run.inference.solution
    missed = f", but a constraint is missed by {solution.max_violation:.3g}" * (solution.max_violation > MAX_VIOLATION)
    status = click.style(summary["status"], fg="green" if summary["status"] == "optimal" else "yellow", bold=True)
    return (
        f"{status}: objective {solution.objective:.7g}, and none below {solution.lower_bound:.7g} is possible{missed} "
        f"({counted(summary['targets'], 'target')}, {counted(summary['ground_rules'], 'ground rule')}, "
        f"{summary['seconds']:.2f} s)"
    )


def show_learning(learned: "Learned") -> None:
    if warnings := [found for found in learned.diagnostics if found.severity == "warning"]:
        show_diagnostics(warnings)
    click.secho(learned.verdict, fg="yellow" if learned.interrupted else None, err=True)


def _print_beliefs(run: "Run") -> None:
    from psl_lsp.api.output.beliefs import Layout, belief_lines
    from psl_lsp.syntax.tokens import quote

    for table in run.inference.facts.tables.values():
        layout = Layout(f"{table.predicate.name}(", lambda constant: harmless(quote(constant)), ", ", ") = ", digits=6)
        sys.stdout.writelines(belief_lines(run.inference, table, layout))
    sys.stdout.flush()


def _headlines(scores: dict[str, float]) -> str:
    from psl_lsp.engine.metrics import HEADLINES

    return ", ".join(f"{metric} {scores[metric]:.4f}" for metric in HEADLINES if metric in scores)
