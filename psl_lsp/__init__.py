"""Check, run and explain Probabilistic Soft Logic models."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from psl_lsp.api.checking import check as check
    from psl_lsp.api.result import Result as Result
    from psl_lsp.api.result import infer as infer
    from psl_lsp.api.running import InfeasibleError as InfeasibleError
    from psl_lsp.api.session import Session as Session
    from psl_lsp.diagnostics import Diagnostic as Diagnostic
    from psl_lsp.diagnostics import ModelError as ModelError
    from psl_lsp.diagnostics import UsageError as UsageError

# Loaded on first use, so that the linter starts without the engine.
_HOMES = {
    "check": "api.checking",
    "infer": "api.result",
    "Result": "api.result",
    "Session": "api.session",
    "InfeasibleError": "api.running",
    "Diagnostic": "diagnostics",
    "ModelError": "diagnostics",
    "UsageError": "diagnostics",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
