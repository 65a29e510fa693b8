"""The other models in a workspace, and which of them share a file with a given one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from psl_lsp.diagnostics import ModelError
from psl_lsp.files import Reader
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model
from psl_lsp.model.reading import CONFIG_SUFFIXES, is_psl_config


def models_in(folders: Iterable[Path], read: Reader) -> Iterator[Model]:
    """One for each rule file and config. A rule file whose config is not settled has one with each candidate."""
    for path in dict.fromkeys(path for folder in folders for path in _model_files(folder)):
        with suppress(ModelError):
            if path.suffix.lower() == ".psl" or is_psl_config(read(path)):
                yield (model := load_model(path, read=read))
                if model.config is None:
                    yield from (load_model(path, data=candidate, read=read) for candidate in model.candidates)


def relatives_of(model: Model, others: Iterable[Model]) -> list[Model]:
    """Those that share a rule file or a config with it, directly or through others."""
    files, relatives = _files_of(model), []
    strangers = {other: _files_of(other) for other in others}
    while found := [other for other, theirs in strangers.items() if not files.isdisjoint(theirs)]:
        relatives += found
        files = files.union(*map(strangers.pop, found))
    return relatives


def folders_around(model: Model, roots: list[Path]) -> list[Path]:
    """Where its relatives may be: the workspace folders that hold it, and its own folders outside those."""
    files = _files_of(model).union(model.candidates)
    return list({next((root for root in roots if root in file.parents), file.parent) for file in files})


def _files_of(model: Model) -> set[Path]:
    files = {document.source.path for document in model.documents}
    return files | {model.config.source.path} if model.config else files


def _model_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        yield from (Path(parent, name) for name in names if name.lower().endswith((".psl", *CONFIG_SUFFIXES)))
