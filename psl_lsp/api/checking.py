"""Checking one model."""

from os import PathLike
from pathlib import Path

from psl_lsp.diagnostics import Diagnostic, ModelError
from psl_lsp.lint.check import checks_of
from psl_lsp.lint.text_stage import SoundRules, check_text
from psl_lsp.model.loading import load_model
from psl_lsp.progress import Progress, silent
from psl_lsp.settings import Settings, load_settings


def check(
    path: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    read_data: bool = True,
    progress: Progress = silent,
) -> list[Diagnostic]:
    """The findings on a rule file or config, in the order of their places. `data` is the config for a rule file."""
    try:
        model = load_model(Path(path), data=None if data is None else Path(data))
    except ModelError as error:
        return list(error.diagnostics)
    settings = load_settings(model.path)
    sound, diagnostics = check_text(model)
    if read_data and model.config:
        diagnostics += _check_data(sound, settings, progress)
    return sorted([*settings.diagnostics, *diagnostics], key=lambda diagnostic: diagnostic.location)


def _check_data(sound: SoundRules, settings: Settings, progress: Progress) -> list[Diagnostic]:
    from psl_lsp.lint.data_stage import check_data, ground_sound_rules
    from psl_lsp.model.data import load_facts

    facts = load_facts(sound.model, progress)
    grounded = ground_sound_rules(sound, facts, max_groundings=settings.max_groundings, progress=progress)
    return [*facts.diagnostics, *check_data(grounded, checks_of("data"))]
