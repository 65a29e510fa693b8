"""Check, run and explain Probabilistic Soft Logic models."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from psl_lsp.api.learning.evaluation import evaluate as evaluate
    from psl_lsp.api.learning.learn import learn as learn
    from psl_lsp.api.learning.learned import Learned as Learned
    from psl_lsp.api.linting.check import check as check
    from psl_lsp.api.output.model_export import export as export
    from psl_lsp.api.pipelines.definition import Options as Options
    from psl_lsp.api.pipelines.definition import Phase as Phase
    from psl_lsp.api.pipelines.definition import Pipeline as Pipeline
    from psl_lsp.api.pipelines.definition import PipelineOption as PipelineOption
    from psl_lsp.api.pipelines.definition import find_pipeline as find_pipeline
    from psl_lsp.api.pipelines.phase_files import phase_config as phase_config
    from psl_lsp.api.pipelines.project import Outcome as Outcome
    from psl_lsp.api.pipelines.project import Project as Project
    from psl_lsp.api.pipelines.project_file import project_files as project_files
    from psl_lsp.api.pipelines.runner import Runner as Runner
    from psl_lsp.api.result import Result as Result
    from psl_lsp.api.result import infer as infer
    from psl_lsp.api.run import InfeasibleError as InfeasibleError
    from psl_lsp.api.session import Session as Session
    from psl_lsp.cli.escaping import printable as printable
    from psl_lsp.cli.explain import show_explanation as show_explanation
    from psl_lsp.cli.subcommands import Subcommands as Subcommands
    from psl_lsp.cli.terminal import note_decisions as note_decisions
    from psl_lsp.cli.terminal import progress_bar as progress_bar
    from psl_lsp.cli.terminal import show_diagnostics as show_diagnostics
    from psl_lsp.diagnostics import Diagnostic as Diagnostic
    from psl_lsp.diagnostics import ModelError as ModelError
    from psl_lsp.diagnostics import UsageError as UsageError
    from psl_lsp.diagnostics import counted as counted
    from psl_lsp.diagnostics import listed as listed
    from psl_lsp.engine.solver.native import Library as Library
    from psl_lsp.files import read_source as read_source
    from psl_lsp.files import replacing as replacing
    from psl_lsp.model.facts import atom_text as atom_text
    from psl_lsp.progress import Progress as Progress
    from psl_lsp.progress import silent as silent
    from psl_lsp.source import Location as Location
    from psl_lsp.spelling import nearest as nearest

# Loaded on first use, so that the linter starts without the engine.
_HOMES = {
    "check": "api.linting.check",
    "infer": "api.result",
    "export": "api.output.model_export",
    "learn": "api.learning.learn",
    "Learned": "api.learning.learned",
    "evaluate": "api.learning.evaluation",
    "Result": "api.result",
    "Session": "api.session",
    "InfeasibleError": "api.run",
    "Diagnostic": "diagnostics",
    "ModelError": "diagnostics",
    "UsageError": "diagnostics",
    "counted": "diagnostics",
    "listed": "diagnostics",
    "Library": "engine.solver.native",
    "read_source": "files",
    "replacing": "files",
    "Progress": "progress",
    "silent": "progress",
    "Location": "source",
    "nearest": "spelling",
    "Outcome": "api.pipelines.project",
    "Project": "api.pipelines.project",
    "Options": "api.pipelines.definition",
    "Phase": "api.pipelines.definition",
    "Pipeline": "api.pipelines.definition",
    "PipelineOption": "api.pipelines.definition",
    "find_pipeline": "api.pipelines.definition",
    "Runner": "api.pipelines.runner",
    "project_files": "api.pipelines.project_file",
    "atom_text": "model.facts",
    "Subcommands": "cli.subcommands",
    "show_explanation": "cli.explain",
    "printable": "cli.escaping",
    "progress_bar": "cli.terminal",
    "show_diagnostics": "cli.terminal",
    "note_decisions": "cli.terminal",
    "phase_config": "api.pipelines.phase_files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
