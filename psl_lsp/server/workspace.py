"""Which model each file belongs to, loaded when it is asked for and kept until something it depends on changes."""

import asyncio
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from psl_lsp.diagnostics import ModelError
from psl_lsp.files import Reader, stamp_of
from psl_lsp.ide.analysis import Analysis, analyse
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.caching import cached_per_file
from psl_lsp.model.discovery import is_config_file
from psl_lsp.model.loading import dependencies, load_model
from psl_lsp.model.model import Model
from psl_lsp.model.reading import CONFIG_SUFFIXES, is_psl_config
from psl_lsp.server.buffers import Buffers
from psl_lsp.server.uris import is_on_disk
from psl_lsp.settings import Settings, load_settings
from psl_lsp.source import Source
from psl_lsp.syntax.parser import parse_file

LANGUAGE_IDS = ("probabilistic-soft-logic", "psl")
_ATTEMPTS_TO_SETTLE = 5


@dataclass
class _Load:
    """`watched` has a stamp for each file and folder that was looked at. A file that is not PSL's has no analysis."""

    analysis: Analysis | None = None
    watched: dict[Path, object] = field(default_factory=dict)
    outdated: bool = False


class Workspace:
    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self._loads: dict[Path, _Load] = {}

    def analysis(self, path: Path) -> Analysis | None:
        """The model of a rule file or config. It is the same object for as long as nothing in it has changed."""
        load = self._loads.get(path)
        if load is None or load.outdated:
            load = self._loads[path] = self._load(path)
        return load.analysis

    def analyses(self, paths: Iterable[Path]) -> list[Analysis]:
        return list(dict.fromkeys(filter(None, map(self.analysis, paths))))

    def rehearse(self, path: Path) -> None:
        """Parses and checks a model only to fill the caches, so any thread may call it."""
        with suppress(ModelError):
            if model := self._model(path, self._buffers.read):
                check_text(model)

    def note_edit(self, path: Path) -> None:
        """A buffer was opened, changed or closed."""
        for load in self._loads.values():
            load.outdated |= path in load.watched

    def look_at_disk(self) -> bool:
        """Whether anything may have changed there."""
        for load in self._loads.values():
            load.outdated = load.outdated or any(_stamp(path) != stamp for path, stamp in load.watched.items())
        return any(load.outdated for load in self._loads.values())

    async def settle(self, path: Path) -> None:
        """Catches up with the disk. A file that was written this instant has no lasting stamp yet, so that waits."""
        for _ in range(_ATTEMPTS_TO_SETTLE):
            self.look_at_disk()
            analysis = self.analysis(path)
            if not analysis or all(stamp_of(file) == stamp for file, stamp in analysis.inputs.stamps.items()):
                return
            await asyncio.sleep(0.01)

    def keep_only(self, paths: set[Path]) -> None:
        self._loads = {path: load for path, load in self._loads.items() if path in paths}

    def _load(self, path: Path) -> _Load:
        # A folder's stamp tells of a new config or settings file in it.
        load = _Load(watched={place: _stamp(place) for place in (path, *path.parents)})

        def read(file: Path) -> Source:
            load.watched.setdefault(file, _stamp(file))
            return self._buffers.read(file)

        with suppress(ModelError):
            if model := self._model(path, read):
                settings = load_settings(path, read) if is_on_disk(path) else Settings()
                load.analysis = self._known(analyse(model, settings))
                load.watched |= load.analysis.inputs.stamps
                load.watched |= {file: _stamp(file) for file in dependencies(model) - load.watched.keys()}
        return load

    def _model(self, path: Path, read: Reader) -> Model | None:
        suffix = path.suffix.lower() if is_on_disk(path) else ""
        if suffix == ".psl" or (suffix in CONFIG_SUFFIXES and _is_config(read(path))):
            return load_model(path, read=read)
        buffer = self._buffers.open.get(path)
        if buffer and buffer.language in LANGUAGE_IDS and suffix not in CONFIG_SUFFIXES:
            document = _lone_document(buffer.source)
            return Model(path, [document], document.statements)
        return None

    def _known(self, analysis: Analysis) -> Analysis:
        """A rule file and its config share one analysis, and a needless load keeps the old one."""

        def essence(of: Analysis) -> object:
            return (of.inputs, of.settings, of.model.candidates, of.model.diagnostics)

        others = (load.analysis for load in self._loads.values() if load.analysis)
        return next((other for other in others if essence(other) == essence(analysis)), analysis)


_lone_document = cached_per_file(16)(parse_file)


def _is_config(source: Source) -> bool:
    """A config stays one while an unsaved edit makes it unrecognisable."""
    return is_psl_config(source) or is_config_file(source.path)


def _stamp(path: Path) -> object:
    with suppress(ValueError):
        return stamp_of(path) or stamp_of(path, stat.S_ISDIR)
    return None
