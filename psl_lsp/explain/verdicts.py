"""The second half of a reason's sentence: the limit that a ground rule sets on an atom, and how the value meets it."""

from psl_lsp.engine.inference import ACTIVITY_MARGIN
from psl_lsp.explain.cases import Case
from psl_lsp.explain.numbers import UNSEEN, told_apart, value_text
from psl_lsp.explain.views import AtomView, Direction

# A value this close to its limit is said to be at it.
_AT_LIMIT = 0.005


def verdict(case: Case, atom: AtomView, coefficient: float, direction: Direction, force: float, subject: str) -> str:
    """`subject` is what to call the atom. The limit holds with all other atoms as they are."""
    limit = atom.value - case.excess / coefficient
    is_down, is_equality = direction == "down", case.ground.form.equality
    if not is_equality and case.state != "violated" and (limit > 1 - UNSEEN if is_down else limit < UNSEEN):
        if force:
            return f"the rule is only just met. It pushes this value {direction} to make room for its other atoms."
        return f"the rule puts no {'upper' if is_down else 'lower'} limit on {subject.removesuffix(',')}."
    if case.state == "binding":
        if abs(limit - atom.value) > _AT_LIMIT:
            # The coefficient is so small that the rule hardly tells the value from its limit.
            return (
                f"the rule is met to within {ACTIVITY_MARGIN}{f', and presses this value {direction}' * bool(force)}."
            )
        demand = _demand(case, subject, direction, value_text(atom.value))
        effect = _effect(case, atom, direction, force)
        is_met = "" if force and effect else f", and it is{' just that' * (' at ' in demand)}"
        return f"{demand}{is_met}{effect}."

    limit_text, value = told_apart(limit, atom.value)
    demand = _demand(case, subject, direction, limit_text)
    if case.state == "slack":
        return f"{demand}, and at {value} it has room to spare."
    # Only an equality can be violated on the side that does not pull.
    opposite = f", so for now the pressure is {'up' if is_down else 'down'}ward" * ((limit < atom.value) != is_down)
    if not -UNSEEN < limit < 1 + UNSEEN:
        return f"{subject} would be {'too high even at 0' if limit < 0 else 'too low even at 1'}{opposite}."
    if opposite:
        return f"{demand}. At {value} it is too {'low' if is_down else 'high'}{opposite}."
    return f"{demand}, but it is {'only ' * (not is_down and value != '0')}{value}."


def _demand(case: Case, subject: str, direction: Direction, limit: str) -> str:
    extreme, bound = ("0", "at most ") if direction == "down" else ("1", "at least ")
    return f"{subject} {case.modal} be {'' if case.ground.form.equality or limit == extreme else bound}{limit}"


def _effect(case: Case, atom: AtomView, direction: Direction, force: float) -> str:
    """What a binding ground rule does to the atom."""
    if atom.kind == "observed" or case.rule.weight == 0:
        return ""
    if not force:
        return f", with no {direction}ward force needed"
    agent = "the rule" if case.rule.place else "your decision"
    return f", and {agent} keeps it from {'rising' if direction == 'down' else 'falling'}"
