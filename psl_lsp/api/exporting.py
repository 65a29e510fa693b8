"""Decisions as plain files, with a config under which LINQS and psl-lsp find the same optimum without the store."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from psl_lsp.api.output import refuse_to_replace_inputs
from psl_lsp.api.running import Run
from psl_lsp.arrays import Flags
from psl_lsp.diagnostics import UsageError
from psl_lsp.engine.decided import is_added, is_twin
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.reweighting import reweighted
from psl_lsp.files import absolute, relative, replacing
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
    export = _Export(run, folder)
    export.files[CONFIG_NAME] = json.dumps(export.config(), indent=2) + "\n"
    refuse_to_replace_inputs(run.model, [folder / name for name in export.files])
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as drafts:
        for name, text in export.files.items():
            stream = drafts.enter_context(replacing(folder / name))
            stream.write(text)
            stream.flush()
    return folder / CONFIG_NAME


@dataclass(frozen=True)
class _Export:
    """Describing the config collects the `files` that it names."""

    run: Run
    folder: Path
    files: dict[str, str] = field(default_factory=dict)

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
            entries["rules"] = relative(path, self.folder)
        else:
            entries["rules"] = list(map(self._rule_text, own))
        for document in inference.model.documents[len(model.documents) :]:
            self.files[_RULES_NAME] = document.source.text
            entries["infer"] = {"rules": _RULES_NAME}
        return entries

    def _rule_text(self, rule: GroundedRule) -> str:
        problem, row = self.run.inference.problem, rule.rows.start
        if rule.form.hard and rule.row_count and not problem.hard[row]:
            return reweighted(rule.statement, problem.weights[row], squared=bool(problem.squared[row])).text
        return rule.statement.text

    def _predicate(self, table: Table) -> dict[str, object]:
        name, observed, added, effect = table.predicate.name, ~table.is_target, is_added(table), self.run.effect
        if is_twin(table):
            observations = self._written(name, table, observed)
        elif np.isin(table.first_atom + np.flatnonzero(~added), effect.overridden).any():
            observations = self._written(f"{name}_decided_observations", table, observed)
        else:
            observations = [*self._given(table, "observations")]
            observations += self._written(f"{name}_added_observations", table, observed & added)
        entry = {
            "types": table.predicate.types,
            "observations": observations,
            "targets": [
                *self._given(table, "targets"),
                *self._written(f"{name}_added_targets", table, ~observed & added),
            ],
            "truth": list(self._given(table, "truth")),
            "force-open": table.is_open and not table.is_target.any(),
        }
        return {key: value for key, value in entry.items() if value}

    def _given(self, table: Table, partition: Partition) -> Iterator[object]:
        for source in table.predicate.sources_of(partition, "infer"):
            if isinstance(source.content, Path):
                if source.content.exists():
                    yield relative(source.content, self.folder)
            elif not is_decided(source.location):
                yield source.content

    def _written(self, stem: str, table: Table, chosen: Flags) -> list[object]:
        """The name of a new file with these rows; or the rows themselves, if a data file cannot hold a constant."""
        facts = self.run.inference.facts
        rows = [
            [*facts.arguments_of(table.first_atom + row), *([] if table.is_target[row] else [str(table.values[row])])]
            for row in np.flatnonzero(chosen).tolist()
        ]
        if not rows or not all(text and text == text.strip() and text.isprintable() for row in rows for text in row):
            return list(rows)
        self.files[f"{stem}.txt"] = "".join("\t".join(row) + "\n" for row in rows)
        return [f"{stem}.txt"]
