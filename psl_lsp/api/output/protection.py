"""No output takes the place of a file that the model needs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from psl_lsp.diagnostics import UsageError
from psl_lsp.model.loading import dependencies, load_model
from psl_lsp.model.model import Model
from psl_lsp.store.location import SUFFIX

_SQLITE_HEADER = b"SQLite format 3\0"


def refuse_to_replace_inputs(model: Model, outputs: Iterable[Path]) -> None:
    existing = [path for path in outputs if path.is_file()]
    own = inputs_among(model, existing)
    for path in existing:
        if path.resolve().suffix == SUFFIX or path in own:
            raise UsageError(f"The output would replace `{path}`, which the model reads. Choose another place.")
        if _is_database(path):
            raise UsageError(f"The output would replace the database `{path}`. Choose another place.")


def inputs_among(model: Model, files: list[Path]) -> set[Path]:
    """Those that the model reads, by whatever name."""
    inputs = {_identity(path) for path in _inputs(model) if path.exists()} if files else set()
    return {path for path in files if _identity(path) in inputs}


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _inputs(model: Model) -> Iterator[Path]:
    """Also the files of the other split, for which a rule file may have another config."""
    yield from dependencies(model)
    if model.path.suffix.lower() == ".psl" and model.path.is_file():
        yield from dependencies(load_model(model.path, split="learn"))
        yield from dependencies(load_model(model.path, split="infer"))


def _is_database(path: Path) -> bool:
    """The content decides, since a config may name its database only through the environment."""
    with path.open("rb") as stream:
        return stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
