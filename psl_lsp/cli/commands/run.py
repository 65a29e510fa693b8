"""`psl-lsp run`. Each flag of LINQS's command line stands for options of the config."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from psl_lsp.cli.options import EXISTING_FILE, cluster_option, json_option
from psl_lsp.diagnostics import UsageError
from psl_lsp.files import portable_name

if TYPE_CHECKING:
    from psl_lsp.model.config import Split
    from psl_lsp.model.model import Model

_PLACE = click.Path(readable=False)
_OPTIONAL_PLACE: dict[str, Any] = {"type": _PLACE, "is_flag": False, "flag_value": "", "metavar": "[PATH]"}
# Options of PSL 2.3, which had no config to hold them.
_AIM = "weightlearning.evaluator"
_RENAMED = {"votedperceptron.numsteps": "gradientdescent.numsteps"}


@click.command("run")
@click.option("--config", "-c", type=EXISTING_FILE, help="A JSON or YAML config.")
@click.option("--model", "-m", type=EXISTING_FILE, help="A rule file.")
@click.option("--data", "-d", type=EXISTING_FILE, help="The `.data` file of that rule file.")
@click.option("--infer", "-i", is_flag=False, flag_value="", metavar="[CLASS]", help="Infer. The class has no effect.")
@click.option("--learn", "-l", is_flag=False, flag_value="", metavar="[CLASS]", help="Learn weights.")
@click.option("--eval", "-e", "evaluators", multiple=True, metavar="CLASS...", help="Evaluate each predicate.")
@click.argument("more_evaluators", nargs=-1, metavar="")
@click.option("--output", "-o", type=_PLACE, metavar="DIR", help="Write PREDICATE.txt files to this folder.")
@click.option("--groundrules", **_OPTIONAL_PLACE, help="Write the ground rules.")
@click.option("--satisfaction", **_OPTIONAL_PLACE, help="Write how well each holds.")
@click.option("--int-ids", "-int", is_flag=True, help="Read arguments without a type as integers.")
@click.option("-D", "definitions", multiple=True, metavar="NAME=VALUE", help="Set an option.")
@click.option("--postgres", is_flag=False, flag_value="", hidden=True, expose_value=False)
@click.option("--h2path", "--log", "--log4j", "-4j", hidden=True, expose_value=False)
@click.option("--skipAtomCommit", is_flag=True, hidden=True, expose_value=False)
@cluster_option
@json_option
def command(
    config: Path | None,
    model: Path | None,
    data: Path | None,
    infer: str | None,
    learn: str | None,
    evaluators: tuple[str, ...],
    more_evaluators: tuple[str, ...],
    output: str | None,
    groundrules: str | None,
    satisfaction: str | None,
    int_ids: bool,
    definitions: tuple[str, ...],
    cluster: str | None,
    as_json: bool,
) -> None:
    """Do what the command line of LINQS does: every phase that the config or the flags ask for."""
    from psl_lsp.api.learning.phases import Phases
    from psl_lsp.cli.run_phases import GROUND_RULES, RESULTS, run_phases
    from psl_lsp.model.evaluations import evaluation_named
    from psl_lsp.model.loading import load_model
    from psl_lsp.model.splits import overridden

    if (path := model or config) is None or (config and data):
        raise UsageError("Give `--config`, or `--model` and `--data`.")
    if more_evaluators and not evaluators:
        raise UsageError(f"`{more_evaluators[0]}` belongs to no flag. A config goes after `--config`.")
    evaluations = [evaluation_named(name) for name in (*evaluators, *more_evaluators)]
    learned_model = model.with_name(f"{model.stem}-learned.psl") if model and learn is not None else None
    # PSL 2.3 reports on the data that it has just learned from.
    reports = bool(data) and learn is not None and bool(evaluations or {groundrules, satisfaction} != {None})
    flags = {
        "runtime.inference": (infer is not None or reports) and "true",
        RESULTS: reports and infer is None and "false",
        "runtime.learn": learn is not None and "true",
        "runtime.learn.method": learn,
        "runtime.learn.output.model.path": learned_model and portable_name(learned_model),
        f"{RESULTS}.dir": output and portable_name(output),
        GROUND_RULES: groundrules is not None and "true",
        f"{GROUND_RULES}.path": groundrules and portable_name(groundrules),
        "runtime.db.intids": int_ids and "true",
    }
    options = {name: value for name, value in flags.items() if value} | dict(map(_definition, definitions))
    aim = [replace(evaluation_named(options[_AIM]), primary=True)] if _AIM in options else []

    def load(*, split: "Split") -> "Model":
        loaded = load_model(path, data=(data or config) if model else data, split=split)
        return overridden(loaded, options, evaluations if split == "infer" else [*evaluations, *aim])

    sys.exit(0 if run_phases(Phases.of(load), satisfaction, cluster, as_json=as_json) else 1)


def _definition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    return _RENAMED.get(name, name), value if equals else "true"
