"""`psl-lsp decisions`."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import psl_lsp
from psl_lsp.cli.escaping import printable
from psl_lsp.cli.moves import limit_option, report_moves
from psl_lsp.cli.options import data_option, export_folder_option, json_option, model_argument
from psl_lsp.cli.terminal import note_decisions, progress_bar
from psl_lsp.diagnostics import ModelError, counted, listed
from psl_lsp.model.decisions import Decision, History

if TYPE_CHECKING:
    from psl_lsp.api.result import Result
    from psl_lsp.api.session import Session

_atoms_argument = click.argument("atoms", nargs=-1, required=True, metavar="ATOM...")


@click.group("decisions")
def command() -> None:
    """Fix, prefer, reject or add atoms, with undo. Later runs apply these decisions.

    ATOM is written like 'Knows("ann", "bob")', and in it a * stands for any constant.
    """


def _step(function: Callable[..., None]) -> click.Command:
    """A subcommand that takes a step and says what moved."""
    return command.command()(model_argument(data_option(json_option(limit_option(function)))))


@_step
@_atoms_argument
@click.option("--value", type=float, help="From 0 to 1. Without it, the atoms keep the values that they have now.")
def fix(atoms: Sequence[str], value: float | None, **common: Any) -> None:
    """Hold atoms at a value."""
    _take(lambda session: session.fix(atoms, value), **common)


@_step
@_atoms_argument
@click.option("--value", type=float, default=1.0, show_default=True, help="From 0 to 1.")
def prefer(atoms: Sequence[str], value: float, **common: Any) -> None:
    """Pull targets toward a value, which the rules can outweigh."""
    _take(lambda session: session.prefer(atoms, value), **common)


@_step
@_atoms_argument
def reject(atoms: Sequence[str], **common: Any) -> None:
    """Hold atoms at 0, also those that match only later."""
    _take(lambda session: session.reject(atoms), **common)


@_step
@_atoms_argument
@click.option("--value", type=float, help="Add observations with this value. Without it, add targets.")
def add(atoms: Sequence[str], value: float | None, **common: Any) -> None:
    """List atoms that the data lacks."""
    _take(lambda session: session.add(atoms, value), **common)


@_step
@_atoms_argument
def release(atoms: Sequence[str], **common: Any) -> None:
    """Lift fixes, preferences and rejections."""
    _take(lambda session: session.release(atoms), **common)


@_step
@_atoms_argument
def remove(atoms: Sequence[str], **common: Any) -> None:
    """Take back additions."""
    _take(lambda session: session.remove(atoms), **common)


@_step
def clear(**common: Any) -> None:
    """Take back all decisions, in one step that can be undone."""
    _take(lambda session: session.clear(), **common)


@_step
def undo(**common: Any) -> None:
    """Take back the last step."""
    _take(lambda session: session.undo(), **common)


@_step
def redo(**common: Any) -> None:
    """Take the step again that was last undone."""
    _take(lambda session: session.redo(), **common)


@command.command("list")
@model_argument
@data_option
@json_option
def list_decisions(model: Path, data: Path | None, as_json: bool) -> None:
    """Show the decisions that stand, and how many atoms each governs."""
    with progress_bar() as progress:
        effect = psl_lsp.Session(model, data=data, progress=progress).effect()
    rows = list(zip(effect.decisions, effect.reach.tolist(), strict=True))
    if as_json:
        entries = [{"kind": d.kind, "atom": str(d.pattern), "value": d.value, "atoms": reach} for d, reach in rows]
        click.echo(json.dumps(entries))
        return
    for decision, reach in rows:
        note = "no effect on this data" if not reach else "" if decision.pattern.is_atom else counted(reach, "atom")
        if (table := effect.facts.tables.get(decision.pattern.key.predicate)) is not None and not table.complete:
            note = "its data has not been read"
        click.echo(printable(str(decision)) + click.style(f"  ({note})" * bool(note), dim=True))
    if not rows:
        click.echo("There are no decisions.", err=True)


@command.command()
@model_argument
@data_option
@export_folder_option
def export(model: Path, data: Path | None, output: Path) -> None:
    """Write the decisions as data files and rules, with a config that LINQS runs."""
    with progress_bar() as progress:
        session = psl_lsp.Session(model, data=data, progress=progress)
        result, config = session.infer(), session.export(output)
    note_decisions(result.run)
    click.echo(printable(str(config)))


def _take(
    step: Callable[["Session"], "Result"], model: Path, data: Path | None, as_json: bool, limit: int | None
) -> None:
    before = None
    with progress_bar() as progress:
        session = psl_lsp.Session(model, data=data, progress=progress)
        # The step may be the very thing that mends the model.
        with suppress(ModelError):
            before = session.infer()
        history = session.history
        try:
            after = step(session)
        finally:
            click.echo(printable(_change(history, session.history)), err=True)
    note_decisions(after.run)
    report_moves(before, after, as_json, limit)


def _change(before: History, after: History) -> str:
    if before.done == after.done:
        return "Nothing was stored."
    if len(after.done) < len(before.done):
        return f"Undone: {_named(before.done[-1].decisions)}."
    return f"Stored: {_named(after.done[-1].decisions)}."


def _named(decisions: Sequence[Decision]) -> str:
    return listed([str(decision) for decision in decisions[:3]], total=len(decisions))
