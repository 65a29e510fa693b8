"""What all models show on the terminal."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import psl_lsp
from psl_lsp import printable

SHOWN_BELIEF = 0.5
_SUREST = 20


def show_warnings(outcome: "psl_lsp.Outcome[Any]") -> None:
    psl_lsp.show_diagnostics(outcome.warnings)
    for phase, result in outcome.results.items():
        psl_lsp.show_diagnostics(found for found in result.diagnostics if found.severity == "warning")
        psl_lsp.note_decisions(result.run)
        if result.status != "optimal":
            click.secho(f"The phase `{phase}` stopped short of the optimum.", fg="yellow", err=True)


def show_surest(title: str, rows: Sequence[Sequence[str]], alignments: str) -> None:
    """`rows` has the surest first."""
    click.secho(title + f", of which these are the surest {_SUREST}" * (len(rows) > _SUREST), bold=True)
    show_table(rows[:_SUREST], alignments)


def show_table(rows: Sequence[Sequence[str]], alignments: str) -> None:
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            format(cell, f"{side}{width + len(cell) - _width(cell)}")
            for cell, side, width in zip(row, alignments, widths, strict=False)
        )
        click.echo(f"  {'  '.join(padded)}".rstrip())


def as_typed(path: Path) -> str:
    """A path for a command that the user may copy."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _width(text: str) -> int:
    return sum(not unicodedata.combining(character) for character in text)
