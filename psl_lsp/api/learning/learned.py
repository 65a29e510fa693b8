"""Learned weights, and the files that hold them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from psl_lsp.api.output.protection import refuse_to_replace_inputs
from psl_lsp.diagnostics import Diagnostic, Edit, UsageError, counted
from psl_lsp.engine.reweighting import reweighted, weight_text
from psl_lsp.model.model import Model
from psl_lsp.model.reading import CONFIG_SUFFIXES
from psl_lsp.source import Source, edited
from psl_lsp.syntax.document import Statement
from psl_lsp.writing import replace_files, rewrite


class LearnedRule(NamedTuple):
    statement: Statement
    before: float
    after: float


@dataclass(frozen=True, eq=False, repr=False)
class Learned:
    """`before` and `after` are the `metric` on the `split` that chose the weights.

    `rules` are the weighted rules that have groundings. The others keep their weights.
    """

    model: Model
    rules: tuple[LearnedRule, ...]
    method: str
    metric: str
    split: str
    before: float
    after: float
    diagnostics: list[Diagnostic]
    steps: int = 0
    seconds: float = 0.0
    interrupted: bool = True

    @property
    def weights(self) -> list[float]:
        return [rule.after for rule in self.rules]

    @property
    def verdict(self) -> str:
        opening = "Interrupted" if self.interrupted else "Learned"
        return (
            f"{opening}: {self.metric} went from {self.before:.4f} to {self.after:.4f} on the {self.split} split "
            f"({self.method}, {counted(self.steps, 'step')}, {self.seconds:.2f} s)"
        )

    @property
    def summary(self) -> dict[str, object]:
        """What `learn --json` prints."""
        rules = [
            {"path": str(place.path), "line": place.line + 1, "rule": statement.text, "before": old, "after": new}
            for statement, old, new in self.rules
            for place in [statement.location]
        ]
        names = ("method", "metric", "split", "before", "after", "steps", "interrupted")
        return {name: getattr(self, name) for name in names} | {"seconds": round(self.seconds, 3), "rules": rules}

    def changes(self) -> list[tuple[Source, Source]]:
        """Each file in which a weight changes, as it was read and as it becomes. No other byte differs."""
        edits: dict[Source, set[Edit]] = defaultdict(set)
        for statement, before, after in self.rules:
            if statement.rule.weight and after != before:
                excerpt = statement.excerpt
                edits[excerpt.source].add(excerpt.edit(statement.rule.weight.span, weight_text(after)))
        return [
            (old, replace(old, text=edited(old.text, ((old.span_of(edit.location), edit.text) for edit in found))))
            for old, found in edits.items()
        ]

    def statements(self) -> list[Statement]:
        """All rules of the `learn` split, with the new weights."""
        weights = {rule.statement: rule.after for rule in self.rules}
        return [reweighted(rule, weights[rule]) if rule in weights else rule for rule in self.model.statements]

    def write(self, path: str | PathLike[str]) -> None:
        """Writes the file of `learn --output`."""
        original = original_for(self.model, path := Path(path))
        if original is None:
            new = Source(path, "".join(f"{rule.text}\n" for rule in self.statements()))
        elif path.exists() and path.samefile(original.path):
            self.write_in_place()
            return
        else:
            new = dict(self.changes()).get(original, original)
        replace_files({path: new.as_saved})

    def write_in_place(self) -> None:
        """Raises `UsageError`, and changes nothing, if a file has changed since it was read."""
        rewrite(self.changes())

    def __repr__(self) -> str:
        return f"<Learned by {self.method}: {self.metric} from {self.before:.4g} to {self.after:.4g}>"


def original_for(model: Model, output: Path) -> Source | None:
    """The file of which the output is a copy with new weights, or None if it is to be a new list of the rules.

    Raises `UsageError` if the output cannot be written there.
    """
    sources = list({statement.excerpt.source: None for statement in model.statements})
    is_config = output.suffix.lower() in CONFIG_SUFFIXES
    fits = len(sources) == 1 and (sources[0].path.suffix.lower() in CONFIG_SUFFIXES) == is_config
    if is_config and not (fits and (output.suffix.lower() == ".json") == (sources[0].path.suffix.lower() == ".json")):
        raise UsageError(f"The rules are not all in one config of that format. Name a `.psl` file, not `{output}`.")
    if not (fits and output.exists() and output.samefile(sources[0].path)):
        refuse_to_replace_inputs(model, [output])
    return sources[0] if fits else None
