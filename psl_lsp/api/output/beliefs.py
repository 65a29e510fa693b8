"""Beliefs as text, in the files that LINQS writes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from psl_lsp.diagnostics import UsageError
from psl_lsp.engine.inference import Inference
from psl_lsp.files import replacing
from psl_lsp.model.facts import Facts, Table
from psl_lsp.model.loading import dependencies, load_model
from psl_lsp.model.model import Model
from psl_lsp.store.location import SUFFIX

_SEPARATOR = re.compile(r"[\t\r\n]")
_SQLITE_HEADER = b"SQLite format 3\0"


def target_rows(inference: Inference, table: Table) -> Iterator[tuple[tuple[str, ...], float]]:
    """The arguments and the belief of each target of a predicate."""
    rows = np.flatnonzero(table.is_target)
    constants = inference.facts.constants
    columns = [map(constants.__getitem__, codes) for codes in table.arguments[rows].T.tolist()]
    return zip(zip(*columns, strict=True), inference.values[table.first_atom + rows].tolist(), strict=True)


def write_beliefs(inference: Inference, folder: Path) -> list[Path]:
    """Writes `PREDICATE.txt` for each predicate with targets. No file is replaced before all are written."""
    files = {folder / f"{key}.txt": table for key, table in inference.facts.tables.items() if table.is_target.any()}
    refuse_to_replace_inputs(inference.model, files)
    _refuse_broken_rows(inference.facts)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as drafts:
        for path, table in files.items():
            stream = drafts.enter_context(replacing(path))
            for arguments, belief in target_rows(inference, table):
                stream.write("\t".join(arguments) + f"\t{belief_text(belief)}\n")
            stream.flush()
    return list(files)


def refuse_to_replace_inputs(model: Model, outputs: Iterable[Path]) -> None:
    existing = [path for path in outputs if path.exists()]
    inputs = [path for path in _inputs(model) if path.exists()] if existing else []
    for path in existing:
        if path.resolve().suffix == SUFFIX or any(map(path.samefile, inputs)):
            raise UsageError(f"The output would replace `{path}`, which the model reads. Choose another place.")
        if path.is_file() and _is_database(path):
            raise UsageError(f"The output would replace the database `{path}`. Choose another place.")


def belief_text(belief: float) -> str:
    """Enough digits that a sum of many beliefs still meets its constraint."""
    digits = f"{belief + 0.0:.9f}".rstrip("0")
    return digits + "0" * digits.endswith(".")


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


def _refuse_broken_rows(facts: Facts) -> None:
    """A row in a config can hold a constant that a line of a file cannot."""
    if not _SEPARATOR.search("".join(facts.constants)):
        return
    for atom in facts.target_atoms.tolist():
        if _SEPARATOR.search("".join(facts.arguments_of(atom))):
            raise UsageError(f"`{facts.text_of(atom)}` has a tab or a line break, which no data file can hold.")
