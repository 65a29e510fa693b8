"""Hard constraints cannot hold together on this data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic, Related, counted, listed
from psl_lsp.engine.grounding import GroundRule, ground_rule
from psl_lsp.engine.infeasibility import minimal_conflicts
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.model.facts import Facts

CHECK = Check("constraint-conflict", "error", __doc__)

_NAMED_IN_MESSAGE = 6
_LINKED = 100


@CHECK.on_data
def among_targets(grounded: Grounded) -> Iterator[Diagnostic]:
    grounding = grounded.grounding
    for rows in minimal_conflicts(grounding.problem):
        constraints = [grounding.ground_rule(int(row)) for row in rows[:_LINKED]]
        names = listed([f"`{rule.text}`" for rule in constraints[:_NAMED_IN_MESSAGE]], total=len(rows))
        observations = _observations(constraints, grounded.facts)
        verdict = "cannot hold together" if len(rows) > 1 else "cannot hold"
        related = [Related(rule.statement.location, f"Grounds as `{rule.text}`.") for rule in constraints]
        message = f"{names} {verdict}{_given(observations)}."
        yield CHECK.at(constraints[0].statement.location, message, [*related, *_links(observations, grounded.facts)])


@CHECK.on_data
def among_observations(grounded: Grounded) -> Iterator[Diagnostic]:
    for rule in grounded.grounding.rules:
        if (broken := rule.block.broken).size:
            example = ground_rule(rule.statement, broken, 0)
            observations = _observations([example], grounded.facts)
            message = (
                f"The observations break {counted(broken.size, 'grounding')} of this constraint: `{example.text}` "
                f"fails{_given(observations)}. Groundings without a target play no part in inference."
            )
            diagnostic = CHECK.at(rule.statement.location, message, _links(observations, grounded.facts))
            yield replace(diagnostic, severity="warning")


def _observations(constraints: Iterable[GroundRule], facts: Facts) -> dict[int, str]:
    """Each observed atom, with its value in words."""
    atoms = (term.atoms for constraint in constraints for term in constraint.terms)
    observed = [int(atom) for some in atoms for atom in some[facts.target_numbers[some] < 0][:_LINKED]]
    return {atom: f"`{facts.text_of(atom)}` = {facts.values[atom]:g}" for atom in observed[:_LINKED]}


def _given(observations: dict[int, str]) -> str:
    names = listed(list(observations.values())[:_NAMED_IN_MESSAGE], total=len(observations))
    return f", given {names}" if observations else ""


def _links(observations: dict[int, str], facts: Facts) -> list[Related]:
    return [Related(facts.location_of(atom), f"{text} is observed here.") for atom, text in observations.items()]
