"""Grounding as much of a model as can be grounded, and running the checks that need that."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.grounding import Grounding, Size, ground, size_rules
from psl_lsp.engine.grounding.sizes import MAX_MATCHES, available_memory
from psl_lsp.engine.inference import Inference
from psl_lsp.lint.check import Check, checks_of
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.facts import Facts
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Atom


@dataclass(frozen=True, eq=False)
class Grounded:
    """`sizes` has the sound rules whose data is complete. Those that this machine cannot ground are `refused`.

    `grounding` has the others. Of those, the ones past a check's limit on size are in neither.
    """

    sound: SoundRules
    sizes: dict[Statement, Size]
    refused: list[Statement]
    grounding: Grounding

    @property
    def model(self) -> Model:
        return self.sound.model

    @property
    def facts(self) -> Facts:
        return self.grounding.facts

    @property
    def is_whole(self) -> bool:
        """Whether every rule was grounded, as a claim about what no rule does requires."""
        expected = len(self.model.statements) - len(self.sound.duplicates)
        return len(self.grounding.rules) == expected and not any(document.broken for document in self.model.documents)


def ground_sound_rules(
    sound: SoundRules,
    facts: Facts,
    *,
    max_groundings: float = float("inf"),
    previous: Grounding | None = None,
    progress: Progress = silent,
) -> Grounded:
    """A check passes `max_groundings`, so that a rule that it warns about does not also keep it busy."""
    complete = {key for key, table in facts.tables.items() if table.complete}
    ready = [rule for rule in sound.distinct if all(atom.key in complete for atom in rule.rule.all(Atom))]
    sized = size_rules(ready, facts, previous)
    refused = _unaffordable(sized.sizes)
    chosen = {
        statement: size
        for statement, size in sized.sizes.items()
        if statement not in refused and size.groundings <= max_groundings and size.matches <= 10 * max_groundings
    }
    return Grounded(sound, sized.sizes, refused, ground(replace(sized, sizes=chosen), sound.model.options, progress))


def check_data(grounded: Grounded, checks: Iterable[Check]) -> list[Diagnostic]:
    return [found for check in checks for function in check.data_functions for found in function(grounded)]


def check_result(inference: Inference) -> list[Diagnostic]:
    functions = (function for check in checks_of("results") for function in check.result_functions)
    return [found for function in functions for found in function(inference)]


def _unaffordable(sizes: dict[Statement, Size]) -> list[Statement]:
    """The largest rules, until the rest fit into memory."""
    left = float(available_memory())
    refused = []
    for statement, size in sorted(sizes.items(), key=lambda item: item[1].memory):
        if size.memory > left or size.matches > MAX_MATCHES:
            refused.append(statement)
        else:
            left -= size.memory
    return refused
