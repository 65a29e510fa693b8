"""Decisions as plain files, with a config under which LINQS and psl-lsp find the same optimum without the store."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from psl_lsp.api.output.plain_files import PlainFiles, solved_text
from psl_lsp.api.run import Run
from psl_lsp.arrays import Flags
from psl_lsp.diagnostics import UsageError
from psl_lsp.engine.decided import is_added, is_twin
from psl_lsp.files import absolute, relative
from psl_lsp.model.config import Partition
from psl_lsp.model.decisions import is_decided
from psl_lsp.model.facts import Table

CONFIG_NAME = "decided.json"
_RULES_NAME = "decisions.psl"


def export_decisions(run: Run, folder: Path) -> Path:
    """Writes only what the decisions add or change, and refers to the model's own files for the rest."""
    folder = absolute(folder)
    if any(document.source.path.resolve().is_relative_to(folder.resolve()) for document in run.model.documents):
        raise UsageError(
            f"A second config in `{folder}` would leave it unclear which one the rules mean. Choose a new folder."
        )
    files = PlainFiles(folder)
    files.texts[CONFIG_NAME] = json.dumps(_Export(run, files).config(), indent=2) + "\n"
    files.save(CONFIG_NAME, [run.model])
    return folder / CONFIG_NAME


@dataclass(frozen=True)
class _Export:
    """Describing the config collects the `files` that it names."""

    run: Run
    files: PlainFiles

    def config(self) -> dict[str, object]:
        inference = self.run.inference
        given = inference.model.config.options if inference.model.config else []
        options = {option.name: option.value for split in ("all", "infer") for option in given if option.split == split}
        # The rules are written as relaxed already, since LINQS would relax the fixes too.
        options |= {"inference.relax": "false", "runtime.learn": "false", "runtime.inference": "true"}
        predicates = {table.predicate.name: self._predicate(table) for table in inference.facts.tables.values()}
        return {**self._rules(), "options": options, "predicates": predicates}

    def _rules(self) -> dict[str, object]:
        model, inference = self.run.model, self.run.inference
        own = [rule for rule in inference.grounding.rules if not is_decided(rule.statement.location)]
        paths = {rule.statement.location.path for rule in own}
        entries: dict[str, object] = {}
        if len(paths) == 1 and (path := paths.pop()).suffix == ".psl" and not model.options.relax:
            entries["rules"] = relative(path, self.files.folder)
        else:
            entries["rules"] = [solved_text(rule, inference.problem) for rule in own]
        for document in inference.model.documents[len(model.documents) :]:
            self.files.texts[_RULES_NAME] = document.source.text
            entries["infer"] = {"rules": _RULES_NAME}
        return entries

    def _predicate(self, table: Table) -> dict[str, object]:
        name, observed, added, effect = table.predicate.name, ~table.is_target, is_added(table), self.run.effect
        if is_twin(table):
            observations = self._written(name, table, observed)
        elif np.isin(table.first_atom + np.flatnonzero(~added), effect.overridden).any():
            observations = self._written(f"{name}_decided_observations", table, observed)
        else:
            observations = self._listed(table, "observations", observed)
        entry = {
            "types": table.predicate.types,
            "observations": observations,
            "targets": self._listed(table, "targets", ~observed),
            "truth": self._truth(table),
            "force-open": table.is_open and not table.is_target.any(),
        }
        return {key: value for key, value in entry.items() if value}

    def _listed(self, table: Table, partition: Partition, rows: Flags) -> list[object]:
        name = table.predicate.name
        if not _linqs_reads(table, partition):
            return self._written(f"{name}_{partition}", table, rows)
        added = self._written(f"{name}_added_{partition}", table, rows & is_added(table))
        return [*self._given(table, partition), *added]

    def _truth(self, table: Table) -> list[object]:
        if _linqs_reads(table, "truth"):
            return list(self._given(table, "truth"))
        return self.files.truth(f"{table.predicate.name}_truth", self.run.inference.facts, table)

    def _given(self, table: Table, partition: Partition) -> Iterator[object]:
        for source in table.predicate.sources_of(partition, "infer"):
            if isinstance(source.content, Path):
                if source.content.exists():
                    yield relative(source.content, self.files.folder)
            elif not is_decided(source.location):
                yield source.content

    def _written(self, stem: str, table: Table, chosen: Flags) -> list[object]:
        values = None if table.is_target[chosen].any() else table.values
        return self.files.atoms(stem, self.run.inference.facts, table, chosen, values)


def _linqs_reads(table: Table, partition: Partition) -> bool:
    sources = table.predicate.sources_of(partition, "infer")
    paths = [source.content for source in sources if isinstance(source.content, Path)]
    return all(source.is_plain for source in sources) and all(path.suffix.lower() != ".csv" for path in paths)
