"""Hard constraints that cannot hold together on this data.

The page is with the check on the rules alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import Diagnostic, Related, counted, listed
from psl_lsp.engine.grounding import GroundedRule, Grounding, GroundRule, ground_rule
from psl_lsp.engine.infeasibility import minimal_conflicts
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.wording import examples
from psl_lsp.model.decisions import is_decided
from psl_lsp.model.facts import Facts
from psl_lsp.syntax.printing import written_out

CHECK = Check("constraint-conflict", "error")

_COUNTED = 50
_REPORTED = 10
_NAMED = 6
_LINKED = 100


class _Observation(NamedTuple):
    text: str
    link: Related


@CHECK.on_data
def among_targets(grounded: Grounded) -> Iterator[Diagnostic]:
    return islice(_conflicts(grounded.grounding), _REPORTED)


@CHECK.on_data
def among_observations(grounded: Grounded) -> Iterator[Diagnostic]:
    for rule in grounded.grounding.rules:
        if (broken := rule.block.broken).size and not grounded.model.options.relax:
            example = ground_rule(rule.statement, broken, 0)
            observations = _observations([example], grounded.facts)
            more = f" They break {counted(broken.size - 1, 'more grounding')} of it too." if broken.size > 1 else ""
            message = (
                f"The observations break this constraint: `{example.text}` fails{_given(observations)}.{more} "
                "Groundings without a target play no part in inference."
            )
            diagnostic = CHECK.at(rule.statement.location, message, [found.link for found in observations])
            yield replace(diagnostic, severity="warning")


def _conflicts(grounding: Grounding) -> Iterator[Diagnostic]:
    """One for each set of rules that conflict, however often they do."""
    searched = grounding.problem.hard
    while len(rows := np.flatnonzero(searched)):
        conflicts = minimal_conflicts(grounding.problem.select(rows), _COUNTED)
        copies: dict[tuple[GroundedRule, ...], list[Ints]] = defaultdict(list)
        for conflict in (rows[places] for places in conflicts):
            copies[tuple(dict.fromkeys(map(grounding.rule_of, conflict.tolist())))].append(conflict)
        is_all = len(conflicts) < _COUNTED
        for rules, found in copies.items():
            subject = min(reversed(rules), key=lambda rule: (is_decided(rule.statement.location), len(rule.form.terms)))
            message, related = _account(grounding, found[0])
            if len(found) > 1:
                places = f"{'' if is_all else 'at least '}{counted(len(found) - 1, 'more place')}"
                message += f" The same conflict arises in {places}."
            yield CHECK.at(subject.statement.location, message, related)
            # Many copies of one conflict must not hide another.
            searched[subject.rows] = False
        if is_all:
            return


def _account(grounding: Grounding, rows: Ints) -> tuple[str, list[Related]]:
    constraints = [grounding.ground_rule(row) for row in rows[:_LINKED].tolist()]
    names = listed([_name(rule, grounding.facts) for rule in constraints[:_NAMED]], total=len(rows))
    constraints = [rule for rule in constraints if not is_decided(rule.statement.location)]
    observations = _observations(constraints, grounding.facts)
    if len(rows) > 1:
        message = f"{names} cannot hold together{_given(observations)}."
    else:
        message = f"{names} cannot hold for any beliefs from 0 to 1{_given(observations)}."
    links = [Related(rule.statement.location, _grounds_as(rule, grounding.facts)) for rule in constraints]
    return message[0].upper() + message[1:], [*links, *(found.link for found in observations)]


def _name(constraint: GroundRule, facts: Facts) -> str:
    if not is_decided(constraint.statement.location):
        return f"`{constraint.text}`"
    atom, twin = (int(term.atoms[0]) for term in constraint.terms)
    return f"your decision `{facts.text_of(atom)}` = {facts.values[twin]:g}"


def _grounds_as(constraint: GroundRule, facts: Facts) -> str:
    summands = [atom for found in constraint.terms if found.term.summed for atom in found.atoms.tolist()]
    over = f", summing over {examples(len(summands), lambda place: facts.text_of(summands[place]))}" if summands else ""
    return f"Grounds as `{constraint.text}`{over}."


def _observations(constraints: Iterable[GroundRule], facts: Facts) -> list[_Observation]:
    """Within a sum, the largest come first."""
    found: dict[str, Related] = {}
    for constraint in constraints:
        for term in constraint.terms:
            atom = term.term.atom
            if not len(term.atoms) and not term.term.summed:
                name, declared = written_out(atom, constraint.binding), facts.tables[atom.key].predicate.location
                found[f"`{name}` = 0 (unlisted)"] = Related(declared, f"`{name}` is not listed, so it is 0.")
            observed = term.atoms[facts.target_numbers[term.atoms] < 0]
            for number in observed[np.argsort(-facts.values[observed], kind="stable")][:_LINKED].tolist():
                text = f"`{facts.text_of(number)}` = {facts.values[number]:g}"
                found[text] = Related(facts.location_of(number), f"{text} is observed here.")
    return [_Observation(*item) for item in islice(found.items(), _LINKED)]


def _given(observations: list[_Observation]) -> str:
    names = listed([found.text for found in observations[:_NAMED]], total=len(observations))
    return f", given {names}" if observations else ""
