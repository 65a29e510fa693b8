"""Grounding as much of a model as can be grounded, and running the checks that need that."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.grounding import Grounding, Size, ground, size_rules
from psl_lsp.engine.grounding.sizes import BYTES_PER_TARGET, MAX_MATCHES
from psl_lsp.engine.inference import Inference
from psl_lsp.lint.check import Check, checks_of
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.memory import available_memory
from psl_lsp.model.decisions import placed_in_files
from psl_lsp.model.facts import Facts
from psl_lsp.model.model import Model
from psl_lsp.progress import Progress, silent
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Atom

# A check tries this many matches for each grounding that it is allowed.
MATCHES_PER_GROUNDING = 10


@dataclass(frozen=True, eq=False)
class Grounded:
    """`sizes` has the sound rules whose data is complete, and `grounding` those of them that are not too large.

    A rule past `max_groundings` is `oversized`. One that this machine cannot ground is `refused`, with the bytes of
    memory that were left for it.
    """

    sound: SoundRules
    sizes: dict[Statement, Size]
    max_groundings: float
    oversized: list[Statement]
    refused: dict[Statement, float]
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
        return self.sound.is_whole and len(self.grounding.rules) == len(self.sound.distinct)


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
    allowed = {
        statement: size
        for statement, size in sized.sizes.items()
        if max(size.groundings, size.matches / MATCHES_PER_GROUNDING) <= max_groundings
    }
    oversized = [statement for statement in sized.sizes if statement not in allowed]
    refused = _unaffordable(allowed, len(facts.target_atoms))
    chosen = {statement: size for statement, size in allowed.items() if statement not in refused}
    grounding = ground(replace(sized, sizes=chosen), sound.model.options, progress)
    return Grounded(sound, sized.sizes, max_groundings, oversized, refused, grounding)


def left_out(grounded: Grounded) -> Iterator[Diagnostic]:
    """An error on each sound rule that was not grounded for want of data, so that no run can go on without it."""
    for statement in grounded.sound.distinct:
        if statement not in grounded.sizes:
            tables = grounded.facts.tables
            atoms = statement.rule.all(Atom)
            atom = next(atom for atom in atoms if atom.key not in tables or not tables[atom.key].complete)
            message = f"The data of `{atom.name}` could not be read in full, so this rule cannot be grounded."
            yield Diagnostic("missing-file", "error", message, statement.excerpt.locate(atom.span))


def check_data(grounded: Grounded, checks: Iterable[Check]) -> list[Diagnostic]:
    return [found for check in checks for function in check.data_functions for found in function(grounded)]


def check_result(inference: Inference) -> list[Diagnostic]:
    """Nothing follows from beliefs that are not optimal."""
    if inference.solution.status != "optimal":
        return []
    functions = (function for check in checks_of("results") for function in check.result_functions)
    return [placed_in_files(found) for function in functions for found in function(inference)]


def _unaffordable(sizes: dict[Statement, Size], targets: int) -> dict[Statement, float]:
    """The largest rules, until the rest fit into memory."""
    left = max(available_memory() - targets * BYTES_PER_TARGET, 0.0)
    refused = {}
    for statement, size in sorted(sizes.items(), key=lambda item: item[1].memory):
        if size.memory > left or size.matches > MAX_MATCHES:
            refused[statement] = left
        else:
            left -= size.memory
    return refused
