"""From what a user asks for to decisions, or to the reason why there can be none."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NoReturn, get_args

import numpy as np

from psl_lsp.api.run import Run
from psl_lsp.diagnostics import UsageError, listed
from psl_lsp.engine.decided import Effect
from psl_lsp.model.config import canonical
from psl_lsp.model.decisions import Decision, History, Kind, Pattern
from psl_lsp.model.facts import Facts
from psl_lsp.model.lookup import find_table, parse_atom, require_arity, unknown_constants
from psl_lsp.model.model import Model


def parse_pattern(text: str, model: Model) -> Pattern:
    """With its name and constants as the model spells them."""
    pattern = parse_atom(text)
    predicate = model.predicates.get(pattern.predicate.upper())
    if predicate is None or predicate.arity != len(pattern.arguments):
        return pattern
    typed = zip(pattern.arguments, predicate.types, strict=True)
    return Pattern(predicate.name, tuple(given and (canonical(given, column) or given) for given, column in typed))


def decision_on(kind: Kind, pattern: Pattern, value: float | None) -> Decision:
    if kind not in get_args(Kind):
        kinds = listed([f"`{known}`" for known in get_args(Kind)], "or")
        raise UsageError(f"`{kind}` is no kind of decision. Expected {kinds}.")
    if value is not None and kind in ("reject", "release", "remove"):
        raise UsageError(f"`{kind}` takes no value.")
    if value is not None and not 0 <= value <= 1:
        raise UsageError(f"A value must lie between 0 and 1, and {value:g} does not.")
    if kind == "add" and not pattern.is_atom:
        raise UsageError(f"`{pattern}` stands for many atoms. Add each by its constants.")
    return Decision(kind, pattern, {"reject": 0.0, "prefer": 1.0}.get(kind) if value is None else float(value))


def holding(patterns: Sequence[Pattern], run: Run) -> Iterator[Decision]:
    """A fix at its present value for each atom that the patterns cover."""
    facts = run.effect.facts
    effect = Effect([Decision("fix", pattern) for pattern in patterns], facts)
    refuse_unmatched(effect.decisions, effect)
    for atom in np.flatnonzero(effect.governors >= 0).tolist():
        pattern = Pattern(facts.table_of(atom).predicate.name, facts.arguments_of(atom))
        yield Decision("fix", pattern, min(max(float(run.inference.values[atom]), 0.0), 1.0))


def refuse_unmatched(new: Iterable[Decision], effect: Effect) -> None:
    """A stored decision may outlive its atoms, but a new one without any is a mistake."""
    unmatched = set(effect.unmatched)
    for decision in new:
        if decision in unmatched:
            _refuse(decision, effect.facts)


def refuse_idle(new: Iterable[Decision], history: History) -> None:
    """A release or a removal must have something to take back."""
    for kind, pattern, _ in new:
        wanted: list[Kind] = ["add"] if kind == "remove" else ["fix", "prefer", "reject"]
        if not history.concerns(pattern, wanted):
            what = "added" if kind == "remove" else "fixed, preferred or rejected"
            raise UsageError(f"`{pattern}` has not been {what}, so there is nothing to {kind}.")


def _refuse(decision: Decision, facts: Facts) -> NoReturn:
    kind, pattern, _ = decision
    predicate = find_table(facts, pattern.predicate).predicate
    require_arity(predicate, pattern.arguments)
    given = [text for text in pattern.arguments if text is not None]
    is_listed = facts.find(predicate.key, given) is not None
    if kind == "add":
        if is_listed:
            raise UsageError(f"The data has `{pattern}` already. Fix it to give it another value.")
        for text, column in zip(given, predicate.types, strict=True):
            if canonical(text, column) is None:
                raise UsageError(f"`{text}` is no {column}, as `{predicate.name}` needs.")
        raise UsageError(f"`{predicate.name}` has no targets, so `{pattern}` needs a value.")
    if is_listed:
        raise UsageError(f"`{pattern}` is observed, so a preference cannot move it. Fix it to give it another value.")
    hints = unknown_constants(facts, predicate, pattern.arguments)
    if not pattern.is_atom:
        raise UsageError(f"No target matches `{pattern}`.{hints}")
    raise UsageError(f"`{pattern}` is neither an observation nor a target.{hints} A `*` stands for any constant.")
