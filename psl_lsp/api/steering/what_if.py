"""What if: a run with other values or weights, of which nothing is kept."""

import math
from collections.abc import Iterable, Mapping

from psl_lsp.api.run import Run, run
from psl_lsp.api.steering.decisions import decision_on, parse_pattern, refuse_unmatched
from psl_lsp.diagnostics import UsageError
from psl_lsp.model.decisions import Decision, standing
from psl_lsp.progress import Progress
from psl_lsp.spelling import nearest
from psl_lsp.syntax.document import Statement

RuleName = str | int
"""The name that `/// @rule` gives, or the rule's number from 1, as in the label `rule 3`."""


def try_out(
    base: Run,
    values: Mapping[str, float],
    weights: Mapping[RuleName, float],
    off: Iterable[RuleName],
    progress: Progress,
) -> Run:
    tried = {_find_rule(base, name): weight for name, weight in {**weights, **dict.fromkeys(off, 0.0)}.items()}
    for weight in tried.values():
        if not 0 <= weight < math.inf:
            raise UsageError(f"A weight must be a number from 0 up, and {weight:g} is not.")
    new = [_trial_of(base, atom, value) for atom, value in values.items()]
    decisions = standing([*base.effect.decisions, *new])
    trial = run(
        base.model, facts=base.facts, decisions=decisions, weights=tried, previous=base.inference, progress=progress
    )
    refuse_unmatched(new, trial.effect)
    return trial


def _trial_of(base: Run, atom: str, value: float) -> Decision:
    """An unlisted atom of a closed predicate is 0 and can be tried like any other, unless it looks like a typo."""
    pattern, facts = parse_pattern(atom, base.model), base.effect.facts
    table = facts.tables.get(pattern.predicate.upper())
    arguments = [text for text in pattern.arguments if text is not None]
    is_unlisted = (
        table is not None
        and not table.is_open
        and len(arguments) == len(pattern.arguments) == table.predicate.arity
        and None not in map(facts.code, arguments, table.predicate.types)
        and facts.find(pattern.predicate, arguments) is None
    )
    return decision_on("add" if is_unlisted else "fix", pattern, value)


def _find_rule(base: Run, name: RuleName) -> Statement:
    rules, docs = base.model.statements, base.model.docs.rules
    named = {docs[rule].name: rule for rule in reversed(rules) if rule in docs and docs[rule].name}
    numbered = {str(number): rule for number, rule in enumerate(rules, 1)}
    rule = (named.get(name) if isinstance(name, str) else None) or numbered.get(str(name).removeprefix("rule "))
    if rule is None:
        hint = f" Did you mean `{meant}`?" if (meant := nearest(str(name), named)) else ""
        raise UsageError(f"There is no rule `{name}`.{hint} Give a name, or a number from 1 to {len(rules)}.")
    if rule not in base.inference.grounding.by_statement:
        raise UsageError(f"Rule `{name}` repeats an earlier one and is skipped, so its weight plays no part.")
    return rule
