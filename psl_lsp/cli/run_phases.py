"""The phases of `psl-lsp run`, and their output in the forms that LINQS gives it."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from psl_lsp.api.learning.learn import Plan
from psl_lsp.api.learning.learned import Learned, original_for
from psl_lsp.api.learning.phases import Phases, evaluation_lines
from psl_lsp.api.output.beliefs import Layout, belief_lines, values_by_arguments
from psl_lsp.api.output.ground_rules import ground_rule_lines, satisfaction_lines
from psl_lsp.api.output.protection import refuse_to_replace_inputs
from psl_lsp.api.result import Result
from psl_lsp.cli.escaping import harmless
from psl_lsp.cli.results import show_learning, verdict, write_result
from psl_lsp.cli.terminal import progress_bar, show_diagnostics
from psl_lsp.engine.amending import atoms_of
from psl_lsp.model.options import is_on
from psl_lsp.writing import replace_files

RESULTS = "runtime.inference.output.results"
GROUND_RULES = "runtime.inference.output.groundrules"


def run_phases(phases: Phases, satisfaction: str | None, cluster: str | None, *, as_json: bool) -> bool:
    """Whether all ended well. `satisfaction` is a path, or empty for standard output."""
    rules_path = phases.path("runtime.learn.output.model.path", "learn")
    outputs = [rules_path, phases.path(f"{GROUND_RULES}.path", "infer"), Path(satisfaction) if satisfaction else None]
    refuse_to_replace_inputs(phases.load(split="infer"), filter(None, outputs))
    learned = result = None
    if phases.learns:
        if rules_path and (model := phases.load(split="learn")).statements:
            # A wrong path should not cost the user the time of learning.
            original_for(model, rules_path)
        with progress_bar() as progress:
            learned = phases.learn(Plan(executor=cluster), progress)
        show_learning(learned)
        try:
            if rules_path:
                learned.write(rules_path)
        finally:
            _put(["Learned Model:", *(f"   {rule.text}" for rule in learned.statements())], None, quiet=as_json)
    is_interrupted = learned is not None and learned.interrupted
    if phases.infers and not is_interrupted:
        with progress_bar() as progress:
            result = phases.infer(learned, progress)
        _put_inference(phases, result, satisfaction, quiet=as_json)
    elif learned is None:
        click.secho("The options switch every phase off. `--infer` asks for inference.", fg="yellow", err=True)
    if as_json:
        click.echo(json.dumps(_record(phases, learned, result)))
    return not is_interrupted and (result is None or result.status == "optimal")


def _put_inference(phases: Phases, result: Result, satisfaction: str | None, *, quiet: bool) -> None:
    inference = result.run.inference
    if warnings := [found for found in result.diagnostics if found.severity == "warning"]:
        show_diagnostics(warnings)
    if is_on(phases.config, GROUND_RULES, "infer"):
        _put(ground_rule_lines(inference), phases.path(f"{GROUND_RULES}.path", "infer"), quiet=quiet)
    if satisfaction is not None:
        _put(satisfaction_lines(inference), Path(satisfaction) if satisfaction else None, quiet=quiet)
    if is_on(phases.config, RESULTS, "infer"):
        if folder := phases.path(f"{RESULTS}.dir", "infer"):
            write_result(result, folder)
        elif not quiet:
            _print_beliefs(result)
    _put((f"Evaluation results: {line}" for line in evaluation_lines(result)), None, quiet=quiet)
    click.echo(verdict(result.run), err=True)


def _put(lines: Iterable[str], path: Path | None, *, quiet: bool) -> None:
    """Without a path they go to standard output, unless that is to be `quiet`."""
    if path:
        replace_files({path: (f"{line}\n" for line in lines)})
    elif not quiet:
        sys.stdout.writelines(f"{harmless(line)}\n" for line in lines)
        sys.stdout.flush()


def _print_beliefs(result: Result) -> None:
    for key, table in result.run.inference.facts.tables.items():
        layout = Layout(f"{key}(", lambda constant: harmless(f"'{constant}'"), ", ", ") = ")
        sys.stdout.writelines(belief_lines(result.run.inference, table, layout))


def _record(phases: Phases, learned: Learned | None, result: Result | None) -> dict[str, object]:
    """What the jar of LINQS prints last, and pslpython returns."""
    rules = [
        {"text": rule.text, "weight": weight and weight.value, "squared": rule.rule.squared, "ruleIndex": index}
        for index, rule in enumerate(learned.statements() if learned else [])
        for weight in [rule.rule.weight]
    ]
    if result is None:
        return {"rules": rules, "atoms": [], "evaluations": []}
    facts, values = result.run.inference.facts, result.run.inference.values
    wants_all = is_on(phases.config, "runtime.output.atoms.all", "infer")
    atoms = []
    for key, table in facts.tables.items():
        rows = table.is_target | wants_all
        shown = values_by_arguments(facts, table, rows, values[atoms_of(table)])
        atoms += [
            {"predicate": key, "arguments": arguments, "value": value, "observed": not is_target}
            for (arguments, value), is_target in zip(shown.items(), table.is_target[rows].tolist(), strict=True)
        ]
    return {"rules": rules, "atoms": atoms, "evaluations": list(evaluation_lines(result))}
