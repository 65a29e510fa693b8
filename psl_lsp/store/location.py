"""Where a model's store is. Nothing here opens it, so a model without one never loads SQLAlchemy."""

from pathlib import Path

from psl_lsp.model.decisions import Decision
from psl_lsp.model.model import Model

SUFFIX = ".psl-store"


def store_path(model: Model) -> Path:
    """Decisions are about atoms, and the config lists those: every way to the same config leads to the same store."""
    return store_beside(model.config.source.path if model.config else model.path)


def store_beside(config: Path) -> Path:
    return config.with_name(config.name + SUFFIX)


def stored_decisions(model: Model) -> tuple[Decision, ...]:
    """The decisions that stand. Raises `UsageError` if there is a store that cannot be read."""
    if not (path := store_path(model)).exists():
        return ()
    from psl_lsp.store.database import Store

    return Store(path).history().standing
