"""Saved runs."""

from zipfile import BadZipFile
from zlib import error as CompressionError  # noqa: N812

from psl_lsp.api.run import Run, Summary
from psl_lsp.diagnostics import UsageError, listed
from psl_lsp.engine.decided import Effect
from psl_lsp.progress import Progress
from psl_lsp.spelling import nearest
from psl_lsp.store.archive import Archived, pack, unpack
from psl_lsp.store.database import SavedRun, Store, StoreError

MAX_NAME_LENGTH = 200


def save_run(store: Store, name: str, run: Run) -> None:
    if not name.strip() or not name.isprintable() or len(name) > MAX_NAME_LENGTH:
        raise UsageError(f"The name of a run must be one line of 1 to {MAX_NAME_LENGTH} characters.")
    store.save_run(name, run.summary, pack(Archived(run.inference, run.effect.decisions), store.path.parent))


def open_run(store: Store, name: str, progress: Progress) -> Run:
    """Reads no file but the store."""
    stored = _find(store, name).summary
    try:
        inference, decisions = unpack(store.archive_of(name), store.path.parent, progress)
        keys = [key for key in Summary.__annotations__ if key in stored or key in Summary.__required_keys__]
        summary = Summary(**{key: stored[key] for key in keys})  # type: ignore[typeddict-item]
    except StoreError:
        raise
    except (BadZipFile, CompressionError, EOFError, LookupError, TypeError, ValueError, NotImplementedError) as error:
        raise StoreError(
            f"The saved run `{name}` in `{store.path}` is damaged. The other runs are not affected."
        ) from error
    return Run(inference.model, inference.facts, inference, Effect(decisions, inference.facts), summary, [])


def delete_run(store: Store, name: str) -> None:
    store.delete_run(_find(store, name).name)


def _find(store: Store, name: str) -> SavedRun:
    runs = {saved.name: saved for saved in store.runs()}
    if name in runs:
        return runs[name]
    if meant := nearest(name, runs):
        raise UsageError(f"No run is saved as `{name}`. Did you mean `{meant}`?")
    known = listed([f"`{known}`" for known in list(runs)[:10]], total=len(runs))
    raise UsageError(f"No run is saved as `{name}`." + f" The saved runs are {known}." * bool(runs))
