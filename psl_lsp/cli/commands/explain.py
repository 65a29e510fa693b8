"""`psl-lsp explain`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

import psl_lsp
from psl_lsp.cli.options import OUTPUT_FILE, data_option, decisions_option, json_option, model_argument
from psl_lsp.cli.terminal import note_decisions, progress_bar
from psl_lsp.diagnostics import UsageError
from psl_lsp.writing import replace_files

if TYPE_CHECKING:
    from psl_lsp.api.result import Result

# How many reasons `--json` lists in each direction, and `--all` for each rule.
MAX_REASONS = 10_000
MAX_GRAPH_RULES = 1_000
_REASONS_PER_RULE = 3


@click.command("explain")
@model_argument
@click.argument("atom", required=False)
@data_option
@decisions_option
@click.option("--run", "saved", metavar="NAME", help="Explain a saved run, without inference.")
@json_option
@click.option("--raw", is_flag=True, help="Show each ground rule as it is written, with values and arithmetic.")
@click.option("--all", "show_all", is_flag=True, help="Show every ground rule of the atom, inactive ones too.")
@click.option("--graphml", type=OUTPUT_FILE, metavar="FILE", help="Also write the rule-atom graph around the atom.")
def command(
    model: Path,
    atom: str | None,
    data: Path | None,
    decisions: bool,
    saved: str | None,
    as_json: bool,
    raw: bool,
    show_all: bool,
    graphml: Path | None,
) -> None:
    """Say why an atom has its value, or without ATOM, how each rule fares.

    MODEL is a rule file, a JSON or YAML config, or a .data file. ATOM is written like 'Knows("ann", "bob")'.
    """
    from psl_lsp.model.lookup import parse_atom

    if atom is not None:
        # A slip of the pen should not cost a run.
        parse_atom(atom)
    elif raw or show_all or graphml:
        raise UsageError("`--raw`, `--all` and `--graphml` need an atom.")
    if saved is not None and not decisions:
        raise UsageError("A saved run keeps the decisions that shaped it, so `--no-decisions` cannot go with `--run`.")
    with progress_bar() as progress:
        if saved is None:
            result = psl_lsp.infer(model, data=data, decisions=decisions, progress=progress)
        else:
            result = psl_lsp.Session(model, data=data, progress=progress).open(saved)
    note_decisions(result.run)
    if result.status != "optimal":
        click.secho("The solver stopped short of the optimum, so values and forces are rough.", fg="yellow", err=True)
    if atom is not None and graphml:
        _write_graph(result, atom, graphml)
    if atom is None:
        _show_rules(result, as_json)
    elif as_json:
        from psl_lsp.cli.explanation_json import explanation_json

        click.echo(json.dumps(explanation_json(result, atom, MAX_REASONS)))
    else:
        show_explanation(result, atom, raw=raw, show_all=show_all)
    sys.exit(0 if result.status == "optimal" else 1)


def show_explanation(result: "Result", atom: str, *, raw: bool = False, show_all: bool = False) -> None:
    from psl_lsp.cli.explanation_page import ExplanationPage

    explanation = result.explain(atom, MAX_REASONS if show_all else _REASONS_PER_RULE)
    ExplanationPage(raw=raw, with_inactive=show_all).show(explanation, result.chains(atom))


def _show_rules(result: "Result", as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(list(map(asdict, result.rules()))))
    else:
        from psl_lsp.cli.explanation_page import show_rules

        show_rules(result.rules())


def _write_graph(result: "Result", atom: str, path: Path) -> None:
    from psl_lsp.api.output.protection import refuse_to_replace_inputs
    from psl_lsp.explain.graphml import graphml

    refuse_to_replace_inputs(result.run.inference.model, [path])
    replace_files({path: graphml(result.explainer.graph([atom], MAX_GRAPH_RULES))})
