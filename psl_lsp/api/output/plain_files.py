"""What all exports share: data and rules in the forms that LINQS reads, written all at once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import numpy as np

from psl_lsp.api.output.protection import refuse_to_replace_inputs
from psl_lsp.arrays import Flags, Floats
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.problem import Problem
from psl_lsp.engine.reweighting import reweighted
from psl_lsp.model.facts import Facts, Table
from psl_lsp.model.model import Model
from psl_lsp.writing import replace_results

_SEPARATOR = re.compile("[;,| ]")


@dataclass(frozen=True)
class PlainFiles:
    """`texts` are by file name. The methods that take rows return the entries of a config that stand for them."""

    folder: Path
    texts: dict[str, str] = field(default_factory=dict)

    def atoms(self, stem: str, facts: Facts, table: Table, chosen: Flags, values: Floats | None) -> list[object]:
        """The `chosen` rows of a table. `values` has one for each of its rows, and targets have none."""
        arguments = np.array(facts.constants, object)[table.arguments[chosen]]
        return self._rows(stem, arguments, None if values is None else values[chosen])

    def truth(self, stem: str, facts: Facts, table: Table) -> list[object]:
        entries = self.atoms(stem, facts, table, ~np.isnan(table.truth), table.truth)
        if table.unlisted_arguments is not None:
            entries += self._rows(f"{stem}-unlisted", table.unlisted_arguments, table.unlisted_truth)
        return entries

    def _rows(self, stem: str, arguments: np.ndarray, values: Floats | None) -> list[object]:
        """The name of a file, and then the rows with a constant that a data file cannot hold."""
        columns: list[list[str]] = arguments.T.tolist()
        constants = set[str]().union(*columns)
        # Without a value after it, a constant like `room 0.5` would have two readings.
        if values is None and any(map(_SEPARATOR.search, constants)):
            values = np.zeros(len(arguments))
        rows: Iterable[tuple[str, ...]]
        rows = zip(*columns, *([] if values is None else [map(repr, values.tolist())]), strict=True)
        inline = []
        if unfit := {text for text in constants if not _fits_a_file(text)}:
            rows = list(rows)
            inline = [row for row in rows if not unfit.isdisjoint(row)]
            rows = filter(unfit.isdisjoint, rows)
        if not (text := "\n".join(map("\t".join, rows))):
            return list(inline)
        self.texts[name := self._free_name(stem)] = text + "\n"
        return [name, *inline]

    def save(self, config: str, models: Sequence[Model]) -> None:
        """Replaces no file that one of the `models` reads. The `config` goes first: it marks an export."""
        contents = {self.folder / name: self.texts[name] for name in (config, *self.texts)}
        for model in models:
            refuse_to_replace_inputs(model, contents)
        replace_results(self.folder, contents)

    def _free_name(self, stem: str) -> str:
        """The names of two predicates can run together with their suffixes, and some systems ignore letter case."""
        taken = {name.upper() for name in self.texts}
        names = (f"{stem}{f'-{number}' * (number > 1)}.txt" for number in count(1))
        return next(name for name in names if name.upper() not in taken)


def solved_text(rule: GroundedRule, problem: Problem) -> str:
    """The rule as it was solved: a constraint that `inference.relax` softened has its weight."""
    row = rule.rows.start
    if rule.form.hard and rule.row_count and not problem.hard[row]:
        return reweighted(rule.statement, problem.weights[row], squared=bool(problem.squared[row])).text
    return rule.statement.text


def _fits_a_file(constant: str) -> bool:
    return bool(constant) and constant == constant.strip() and constant.isprintable() and constant[0] != '"'
