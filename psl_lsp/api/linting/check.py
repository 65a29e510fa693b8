"""Checking the models in some files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from psl_lsp.api.linting.model_files import is_rule_file, model_files
from psl_lsp.diagnostics import Diagnostic, ModelError, Related
from psl_lsp.files import Reader, read_source
from psl_lsp.lint.reporting import in_order, reported, selected
from psl_lsp.lint.splits import check_learning_splits, check_split
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent
from psl_lsp.settings import Settings, load_settings
from psl_lsp.source import Location, Source

# In a file that several models share, these are true only if they are true in all of them.
_CLAIMS_OF_ABSENCE = {"unused-predicate", "unused-suppression"}
_MOST_CONFIGS_NAMED = 3


def check(
    path: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    read_data: bool = True,
    progress: Progress = silent,
) -> list[Diagnostic]:
    """The findings on a rule file, config or folder, in the order of their places. `data` is the config for rules."""
    checker = Checker(None if data is None else Path(data), read_data, progress=progress)
    return checker.check(checker.files_in([Path(path)]))


class Checked(NamedTuple):
    """One model: its rule files and config, and what is reported on it."""

    files: frozenset[Path]
    config: Path | None
    diagnostics: list[Diagnostic]


@dataclass(frozen=True)
class Checker:
    """`select` takes the place of the settings' `select` and `ignore`, and `ignore` adds to them.

    It checks a model again only if its text has changed, so it must not outlive a change of the data.
    """

    data: Path | None = None
    read_data: bool = True
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    progress: Progress = silent
    _known: dict[frozenset[Source], Checked] = field(default_factory=dict, init=False)

    def files_in(self, paths: Sequence[Path], *, force_exclude: bool = False) -> list[Path]:
        """With `data`, the configs that a search turns up have no part to play."""
        named = set() if force_exclude else set(model_files(path for path in paths if not path.is_dir()))
        files = model_files(paths, force_exclude=force_exclude)
        return [file for file in files if self.data is None or is_rule_file(file) or file in named]

    def check(self, files: Sequence[Path], read: Reader = read_source) -> list[Diagnostic]:
        """Checks each model once, through whichever of its files comes first, and reports no finding twice."""
        checked: dict[frozenset[Source], Checked] = {}
        unreadable: list[Diagnostic] = []
        for done, model in enumerate(self._models(files, read, unreadable)):
            sources = frozenset(model.sources.values())
            if sources not in self._known:
                self._known[sources] = self._check_model(model, self._part(model.path, done, len(files)))
            checked[sources] = self._known[sources]
        return in_order([*unreadable, *merged(list(checked.values()))])

    def _models(self, files: Sequence[Path], read: Reader, unreadable: list[Diagnostic]) -> Iterator[Model]:
        """Rules without a config, and a config without rules, count only if no whole model has them."""
        halves, covered = [], set[Path]()
        for file in sorted(files, key=is_rule_file, reverse=True):
            try:
                model = load_model(file, data=self.data, read=read)
            except ModelError as error:
                unreadable += selected(error.diagnostics, self._settings(file))
                continue
            if model.config and (model.config.rules or model.path != model.config.source.path or _has_rules(model)):
                covered.update(model.sources)
                yield model
                if self.data is None and is_rule_file(file) and model.config.source.path.suffix.lower() == ".data":
                    # Such rules may have a second config for learning, as `STEM-learn.data`.
                    learning = load_model(file, split="learn", read=read)
                    yield learning if learning.config else model
            else:
                halves.append(model)
        yield from (model for model in halves if model.path not in covered)

    def _check_model(self, model: Model, progress: Progress) -> Checked:
        progress("Checking rules", 0)
        settings = self._settings(model.path)
        max_groundings = settings.max_groundings if self.read_data else None
        diagnostics = check_split(model, max_groundings, progress)
        diagnostics += check_learning_splits(model, diagnostics, max_groundings, progress)
        return Checked(
            frozenset(model.sources),
            model.config.source.path if model.config else None,
            reported(diagnostics, model, settings, with_data=self.read_data),
        )

    def _settings(self, path: Path) -> Settings:
        settings = load_settings(path)
        if self.select is not None:
            return replace(settings, select=self.select, ignore=self.ignore)
        return replace(settings, ignore=(*settings.ignore, *self.ignore))

    def _part(self, path: Path, done: int, total: int) -> Progress:
        """The stages of one model among many leave the bar where it is."""
        if total == 1:
            return self.progress
        return lambda stage, _: self.progress(f"{path.name}: {stage}", done / total)


def merged(models: list[Checked]) -> Iterator[Diagnostic]:
    """A finding in rules that several configs use says with which of them it arises, unless with all."""
    sharing = Counter(file for model in models for file in model.files)
    findings: dict[object, list[tuple[Diagnostic, Path | None]]] = defaultdict(list)
    for model in models:
        for found in model.diagnostics:
            findings[found.location, found.code, found.severity, found.message].append((found, model.config))
    for same in findings.values():
        found, _ = same[0]
        if len(same) >= sharing[found.location.path]:
            yield found
        elif found.code not in _CLAIMS_OF_ABSENCE:
            configs = [config for _, config in same[:_MOST_CONFIGS_NAMED] if config and config != found.location.path]
            notes = (Related(Location(config), "Found with this config.") for config in configs)
            yield replace(found, related=(*found.related, *notes))


def _has_rules(model: Model) -> bool:
    return any(is_rule_file(document.source.path) for document in model.documents)
