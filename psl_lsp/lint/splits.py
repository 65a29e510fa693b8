"""Checking a model in each split of its config: that of inference, and those that learning reads."""

from collections.abc import Iterator
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.files import read_source
from psl_lsp.lint.check import checks_of
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.config import Split
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model
from psl_lsp.model.splits import after_learning
from psl_lsp.progress import Progress


def check_split(model: Model, max_groundings: int | None, progress: Progress) -> list[Diagnostic]:
    """The findings in the model's own split. Without `max_groundings` no data is read."""
    sound, found = check_text(model)
    if max_groundings is None or model.config is None or is_only_for_learning(model):
        return found
    from psl_lsp.lint.data_stage import check_data, ground_sound_rules
    from psl_lsp.model.data import load_facts

    facts = load_facts(model, progress)
    grounded = ground_sound_rules(sound, facts, max_groundings=max_groundings, progress=progress)
    return [*found, *facts.diagnostics, *check_data(grounded, checks_of("data"))]


def check_learning_splits(
    model: Model, known: list[Diagnostic], max_groundings: int | None, progress: Progress
) -> list[Diagnostic]:
    """What the `learn` and `validation` splits add to the `known` findings of inference."""
    added: list[Diagnostic] = []
    for other in _learning_splits(model):
        seen = {(found.location, found.code, found.severity) for found in (*known, *added)}
        added += (
            _naming_the_split(found, other)
            for found in check_split(other, max_groundings, progress)
            if (found.location, found.code, found.severity) not in seen
        )
    return added


def is_only_for_learning(model: Model) -> bool:
    """Whether this is the split of inference in a config that has nothing for it, and targets only for learning."""
    if model.config is None or model.split in model.config.first_use_of:
        return False
    splits = {
        source.split for one in model.predicates.values() for source in one.sources if source.partition == "targets"
    }
    return model.split == "infer" and "learn" in splits and "all" not in splits


def _learning_splits(model: Model) -> Iterator[Model]:
    if model.config is None:
        return
    config = model.config.source.path

    def load(split: Split) -> Model:
        data = None if model.path == config else config
        return load_model(model.path, data=data, split=split, read=lambda at: model.sources.get(at) or read_source(at))

    if "learn" in model.config.first_use_of:
        yield load("learn")
    if "validation" in model.config.first_use_of:
        yield after_learning(load("learn"), load("validation"))


def _naming_the_split(found: Diagnostic, model: Model) -> Diagnostic:
    """A missing file or a row of a file is the same fault in any split, so it needs no name."""
    if found.code == "missing-file" or found.location.path not in model.sources:
        return found
    return replace(found, message=f"In the `{model.split}` split: {found.message}")
