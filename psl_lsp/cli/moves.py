"""How the subcommands that change or compare runs say what moved."""

import json
import sys
from typing import TYPE_CHECKING

import click

from psl_lsp.cli.escaping import printable
from psl_lsp.diagnostics import counted
from psl_lsp.explain.numbers import decimals

if TYPE_CHECKING:
    from psl_lsp.api.result import Result
    from psl_lsp.api.steering.comparison import Comparison

limit_option = click.option(
    "--limit", type=click.IntRange(0), metavar="N", help="List at most this many moves. [default: 20; with --json, all]"
)
_MOVES_IN_A_TERMINAL = 20


def report_moves(before: "Result | None", after: "Result", as_json: bool, limit: int | None) -> None:
    """Exits with the status of the later run. There is no earlier one if the model could not be run."""
    comparison = None if before is None else before.compare(after)
    if as_json:
        answer = {
            "before": before and before.summary,
            "after": after.summary,
            "moved": 0 if comparison is None else len(comparison),
            "undecided": 0 if comparison is None else comparison.undecided,
            "moves": [] if comparison is None else [move._asdict() for move in comparison.moves(limit=limit)],
        }
        click.echo(json.dumps(answer))
    elif comparison is None:
        click.echo(f"{after.status}: objective {after.objective:.7g}", err=True)
    else:
        _print_moves(comparison, _MOVES_IN_A_TERMINAL if limit is None else limit)
    sys.exit(0 if after.status == "optimal" else 1)


def _print_moves(comparison: "Comparison", limit: int) -> None:
    moves = comparison.moves(limit=limit)
    for atom, before, after in moves:
        old, new = ("absent" if value is None else decimals(value, 3) for value in (before, after))
        arrow = click.style("->", fg="green" if (after or 0) > (before or 0) else "red")
        click.echo(f"{old:>6} {arrow} {new:<6}  {printable(atom)}")
    verdict = f"{counted(len(comparison), 'atom')} moved"
    if len(moves) < len(comparison):
        verdict += f" ({len(moves):,} shown)"
    if comparison.undecided:
        verdict += f", not counting {comparison.undecided:,} undecided in one of the runs"
    first, second = comparison.before, comparison.after
    click.echo(f"{second.status}: objective {first.objective:.7g} -> {second.objective:.7g}; {verdict}", err=True)
