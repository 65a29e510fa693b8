"""A whole model as plain files that LINQS runs, wherever its rules and data come from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from psl_lsp.api.given_data import Tables, given_data, with_given
from psl_lsp.api.output.plain_files import PlainFiles, solved_text
from psl_lsp.api.run import Run, model_with_config, run
from psl_lsp.diagnostics import Diagnostic, UsageError
from psl_lsp.files import absolute, read_source
from psl_lsp.lint.data import linqs_differs
from psl_lsp.lint.data_stage import check_data, ground_sound_rules
from psl_lsp.lint.fixing import apply_fixes, preferred_fixes
from psl_lsp.lint.reporting import in_order
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.config import Config, Partition, Predicate, Split
from psl_lsp.model.data import load_facts
from psl_lsp.model.decisions import is_decided
from psl_lsp.model.evaluations import EVALUATORS
from psl_lsp.model.facts import Facts
from psl_lsp.model.loading import load_model
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent
from psl_lsp.source import Source
from psl_lsp.store.location import stored_decisions
from psl_lsp.syntax.docs import Note
from psl_lsp.syntax.document import Statement

CONFIG_NAME = "model.json"

_BANNER = "// Written by `psl-lsp export`. The next export to this folder replaces its files."
_ROUNDS_OF_FIXES = 10
# They name the database in which LINQS works, and the login for it. An export needs neither.
_DATABASE_OPTIONS = ("postgres.", "runtime.db.type", "runtime.db.pg.", "runtime.db.h2", "runtime.db.sqlite.")

_Runs = Mapping[Split, Run]


@dataclass(frozen=True)
class Exported:
    """`differences` are where LINQS would still misread the files, and `decisions` is how many shaped them."""

    config: Path
    differences: list[Diagnostic]
    decisions: int


def export(
    path: str | PathLike[str],
    output: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    observations: Tables | None = None,
    targets: Tables | None = None,
    truth: Tables | None = None,
    decisions: bool = True,
    progress: Progress = silent,
) -> Exported:
    """Writes all splits of a model to the folder `output`. The other arguments and the errors are those of `infer`."""
    path, given = Path(path), given_data(observations, targets, truth)
    loaded = load_model(path, data=None if data is None else Path(data))
    models: dict[Split, Model] = {"infer": model_with_config(with_given(loaded, given))}
    for split in _other_splits(loaded):
        pinned = loaded.config.source.path if loaded.config and loaded.path != loaded.config.source.path else None
        models[split] = with_given(load_model(path, data=pinned, split=split), given)
    folder = absolute(Path(output))
    if loaded.config and loaded.config.source.path.parent.resolve() == folder.resolve():
        raise UsageError(
            f"Beside the model in `{folder}`, an export could be taken for its rules. Choose a new folder."
        )
    standing = stored_decisions(models["infer"]) if decisions else ()
    # A run with no time to solve finds every error in the rules and the data.
    runs = {
        split: run(model, decisions=standing if split == "infer" else (), time_limit=0, progress=progress)
        for split, model in models.items()
    }
    files = PlainFiles(folder)
    files.texts[CONFIG_NAME] = f"{_BANNER}\n{json.dumps(_config(runs, files), indent=2)}\n"
    _fix_rules(files)
    _refuse_to_replace_others(files)
    files.save(CONFIG_NAME, list(models.values()))
    config = files.folder / CONFIG_NAME
    differences = [found for split in runs for found in _differences(load_model(config, split=split), progress)]
    return Exported(config, in_order(differences), runs["infer"].summary["decisions"])


def _other_splits(model: Model) -> list[Split]:
    used = set(model.config.first_use_of if model.config else ())
    if any(found.code == "unlearned-weights" for found in model.diagnostics):
        used.add("learn")
    return [split for split in get_args(Split) if split in used - {"all", "infer"}]


def _config(runs: _Runs, files: PlainFiles) -> dict[str, Any]:
    inference = runs["infer"].inference
    assert inference.model.config
    sections = _options(inference.model.config, runs)
    texts = {rule.statement: rule.statement.text for done in runs.values() for rule in done.inference.grounding.rules}
    if inference.model.options.relax and any(is_decided(statement.location) for statement in texts):
        # LINQS would relax the user's fixes too, so the model's constraints are written as relaxed already.
        texts |= {rule.statement: solved_text(rule, inference.problem) for rule in inference.grounding.rules}
        sections["infer"].setdefault("options", {})["inference.relax"] = "false"
    for split, statements in _rules_by_split(runs).items():
        name = "model.psl" if split == "all" else f"{split}.psl"
        files.texts[name] = _rule_file({rule: texts[rule] for rule in statements}, inference.model, split)
        sections[split]["rules"] = name
    predicates = {
        table.predicate.name: _predicate(table.predicate, runs, files) for table in inference.facts.tables.values()
    }
    common = sections.pop("all")
    return {**common, **{split: section for split, section in sections.items() if section}, "predicates": predicates}


def _options(config: Config, runs: _Runs) -> dict[Split, dict[str, Any]]:
    sections: dict[Split, dict[str, Any]] = {split: {} for split in get_args(Split)}
    sections["all"]["options"] = {"runtime.inference": "true"} | ({"runtime.learn": "true"} if "learn" in runs else {})
    for option in (option for option in config.options if not option.name.startswith(_DATABASE_OPTIONS)):
        sections[option.split].setdefault("options", {})[option.name] = option.value
    return sections


def _rules_by_split(runs: _Runs) -> dict[Split, list[Statement]]:
    """`all` is always there, and the others only with rules of their own."""
    used = {split: [rule.statement for rule in done.inference.grounding.rules] for split, done in runs.items()}
    common = {rule for rule in set(used["infer"]).intersection(*used.values()) if not is_decided(rule.location)}
    own = {split: [rule for rule in rules if rule not in common] for split, rules in used.items()}
    own = {split: rules for split, rules in own.items() if rules}
    return {"all": [rule for rule in used["infer"] if rule in common], **own}


def _rule_file(texts: Mapping[Statement, str], model: Model, split: Split) -> str:
    """It keeps the `///` comments. `@targets` has done its work, and becomes a `@signature`."""
    docs = model.docs
    general = [note for note in docs.notes if note.tag not in ("rule", "up", "down") and split == "all"]
    paragraphs = ["".join(map(_comment, general))]
    for statement, text in texts.items():
        notes = docs.rules[statement].notes if statement in docs.rules else []
        paragraphs.append("".join(map(_comment, notes)) + f"{text}\n")
    return "\n".join(filter(None, paragraphs))


def _comment(note: Note) -> str:
    parameters = f"({', '.join(parameter.text for parameter in note.parameters)})" * bool(note.parameters)
    head = f"@{note.tag.replace('targets', 'signature')} {note.name}{parameters}" * bool(note.name)
    # The lines are joined as they are, since the spaces in a listed constant count.
    text = " ".join(line.text.strip() for line in note.lines).strip()
    return f"/// {': '.join(filter(None, [head, text]))}\n"


def _predicate(predicate: Predicate, runs: _Runs, files: PlainFiles) -> dict[str, object]:
    facts = {split: done.inference.facts for split, done in runs.items()}
    tables = {split: found.tables[predicate.key] for split, found in facts.items() if predicate.key in found.tables}
    entry: dict[str, object] = {"types": predicate.types}
    for partition in get_args(Partition):
        lists = {}
        for split in tables:
            stem = "-".join([predicate.name, *[split] * (len(runs) > 1), partition])
            if entries := _entries(stem, facts[split], predicate.key, partition, files):
                lists[split] = entries
        entry[partition] = lists if len(runs) > 1 else lists.get("infer")
    entry["force-open"] = any(table.is_open and not table.is_target.any() for table in tables.values())
    entry["evaluations"] = [
        {"evaluator": EVALUATORS[found.family], "options": dict(found.options), "primary": found.primary}
        for found in predicate.evaluations
    ]
    return {key: value for key, value in entry.items() if value}


def _entries(stem: str, facts: Facts, key: str, partition: Partition, files: PlainFiles) -> list[object]:
    table = facts.tables[key]
    if partition == "observations":
        return files.atoms(stem, facts, table, ~table.is_target, table.values)
    if partition == "targets":
        return files.atoms(stem, facts, table, table.is_target, None)
    return files.truth(stem, facts, table)


def _fix_rules(files: PlainFiles) -> None:
    """Applies the fixes of `linqs-differs` that keep the meaning."""

    def read(path: Path) -> Source:
        return Source(path, files.texts[path.name])

    for _ in range(_ROUNDS_OF_FIXES):
        _, found = check_text(load_model(files.folder / CONFIG_NAME, read=read))
        if not (fixed := apply_fixes(preferred_fixes(_about_linqs(found)), read).texts):
            return
        files.texts.update({path.name: text for path, text in fixed.items()})


def _refuse_to_replace_others(files: PlainFiles) -> None:
    config = files.folder / CONFIG_NAME
    if config.is_file() and read_source(config).text.startswith(_BANNER):
        return
    if taken := [name for name in sorted(files.texts) if (files.folder / name).exists()]:
        raise UsageError(
            f"`{files.folder / taken[0]}` is not from an export, and would be replaced. Choose a new folder."
        )


def _differences(model: Model, progress: Progress) -> list[Diagnostic]:
    sound, found = check_text(model)
    grounded = ground_sound_rules(sound, load_facts(model, progress), progress=progress)
    return _about_linqs([*found, *check_data(grounded, [linqs_differs.CHECK])])


def _about_linqs(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    return [found for found in diagnostics if found.code == linqs_differs.CHECK.code]
