"""One version of a model, and what its text alone tells."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from psl_lsp.diagnostics import Diagnostic, errors_in
from psl_lsp.files import stamp_of
from psl_lsp.lint.text_stage import SoundRules, check_text
from psl_lsp.model.model import Model
from psl_lsp.settings import Settings
from psl_lsp.source import Source
from psl_lsp.syntax.document import Statement

Stamps = dict[Path, tuple[int, ...] | None]
Identity = frozenset[Path]


class Inputs(NamedTuple):
    """All that a result depends on: the text of the rules and the config, and the stamps of the data files."""

    sources: dict[Path, Source]
    stamps: Stamps

    @property
    def identity(self) -> Identity:
        """The same for all versions of a model, whichever of its files was opened."""
        return frozenset(self.sources)


@dataclass(frozen=True, eq=False)
class Analysis:
    model: Model
    settings: Settings
    inputs: Inputs

    @property
    def sound(self) -> SoundRules:
        return self._checked[0]

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Before any suppression."""
        return self._checked[1]

    @cached_property
    def errors(self) -> list[Diagnostic]:
        return errors_in(self.diagnostics)

    def is_sound(self, statement: Statement) -> bool:
        """Whether a rule of any split has no error of its own, so that its linear form means something."""
        path, *place = statement.location
        starts = (error.location[1:3] for error in self.errors if error.location.path == path)
        return not any(tuple(place[:2]) <= start < tuple(place[2:]) for start in starts)

    @cached_property
    def _checked(self) -> tuple[SoundRules, list[Diagnostic]]:
        return check_text(self.model)


def analyse(model: Model, settings: Settings) -> Analysis:
    stamps = {path: stamp_of(path) for path, _ in model.config.data_files} if model.config else {}
    return Analysis(model, settings, Inputs(model.sources, stamps))
