"""The other models in a workspace, and which of them share a file with a given one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from psl_lsp.api.linting.model_files import model_files
from psl_lsp.diagnostics import ModelError
from psl_lsp.files import Reader
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model


def models_in(folders: Iterable[Path], read: Reader) -> Iterator[Model]:
    """One for each rule file and config. A rule file whose config is not settled has one with each candidate."""
    for path in model_files(folder for folder in folders if folder.is_dir() and os.access(folder, os.R_OK)):
        with suppress(ModelError):
            yield (model := load_model(path, read=read))
            if model.config is None:
                yield from (load_model(path, data=candidate, read=read) for candidate in model.candidates)


def relatives_of(model: Model, others: Iterable[Model]) -> list[Model]:
    """Those that share a rule file or a config with it, directly or through others."""
    files, relatives = set(model.sources), []
    strangers = {other: other.sources for other in others}
    while found := [other for other, theirs in strangers.items() if not files.isdisjoint(theirs)]:
        relatives += found
        files = files.union(*map(strangers.pop, found))
    return relatives


def folders_around(model: Model, roots: list[Path]) -> list[Path]:
    """Where its relatives may be: the workspace folders that hold it, and its own folders outside those."""
    files = [*model.sources, *model.candidates]
    return list({next((root for root in roots if root in file.parents), file.parent) for file in files})
