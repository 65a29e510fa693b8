"""The two sides of an atom's explanation, and what an observation pushes."""

from dataclasses import replace

import numpy as np

from psl_lsp.diagnostics import counted, listed
from psl_lsp.explain.narrator import Narrator
from psl_lsp.explain.numbers import force_text, value_text
from psl_lsp.explain.pressures import Pressures, duals_of, totals_by
from psl_lsp.explain.ranking import greatest
from psl_lsp.explain.views import AtomView, Direction, Page, Push, ReasonGroup, Side

_SHOWN_PUSHES = 20
_QUESTIONS = {
    ("target", "down"): "Why is the value not higher?",
    ("target", "up"): "Why is the value not lower?",
    ("observed", "down"): "Which rules would prefer it lower?",
    ("observed", "up"): "Which rules would prefer it higher?",
}


def sides(narrator: Narrator, atom: int, per_group: int, worded_groups: int | None) -> tuple[Side, Side]:
    """The downward side and the upward one."""
    view, rules = narrator.vocabulary.atom(atom), narrator.inference.grounding.rules
    down, up = (narrator.incidence.pressures(atom, direction) for direction in ("down", "up"))

    def side(own: Pressures, opposing: Pressures) -> Side:
        by_rule = {number: own.of_rule(rules[number]) for number in narrator.rule_numbers(own.rows)}
        groups = [_group(narrator, number, pressures) for number, pressures in by_rule.items()]
        groups.sort(key=lambda group: (-group.force, not group.active))
        for rank, group in enumerate(groups[:worded_groups]):
            pressures = by_rule[group.rule.number]
            groups[rank] = replace(group, reasons=narrator.reasons(atom, pressures, pressures.strongest(per_group)))
        force = float(own.forces.sum())
        bound_force = max(float(opposing.forces.sum()) - force, 0.0) if _is_at_bound(view, own.direction) else 0.0
        answer = _answer(view, own.direction, groups, bound_force)
        return Side(own.direction, _QUESTIONS[view.kind, own.direction], answer, force, bound_force, tuple(groups))

    return side(down, up), side(up, down)


def pushes(narrator: Narrator, atom: int) -> Page[Push]:
    inference = narrator.inference
    if inference.facts.target_numbers[atom] >= 0:
        return Page((), 0, 0)
    rows, _ = narrator.incidence.rows_of(atom)
    shared = inference.problem.select(rows)
    targets, net = totals_by(shared.atoms, -shared.coefficients * duals_of(inference, rows)[shared.entry_rows()])
    pushed = np.flatnonzero(net.round(9))
    items = []
    for position in pushed[greatest(np.abs(net[pushed]), _SHOWN_PUSHES)]:
        view = narrator.vocabulary.atom(int(inference.facts.target_atoms[targets[position]]))
        items.append(Push(view, "up" if net[position] > 0 else "down", abs(float(net[position]))))
    return Page(tuple(items), 0, len(pushed))


def _group(narrator: Narrator, number: int, pressures: Pressures) -> ReasonGroup:
    inference = narrator.inference
    return ReasonGroup(
        rule=narrator.rulebook.view(number),
        count=len(pressures.rows),
        active=int(inference.active[pressures.rows].sum()),
        violated=int(inference.violated[pressures.rows].sum()),
        force=float(pressures.forces.sum()),
        cost=float(inference.costs[pressures.rows].sum()),
        reasons=(),
    )


def _is_at_bound(atom: AtomView, direction: Direction) -> bool:
    return atom.kind == "target" and value_text(atom.value) == ("1" if direction == "down" else "0")


def _answer(atom: AtomView, direction: Direction, groups: list[ReasonGroup], bound_force: float) -> str:
    pushing = [group for group in groups if group.force]
    if _is_at_bound(atom, direction):
        extreme = "1, the highest" if direction == "down" else "0, the lowest"
        surplus = f", and the rules push against that bound with a force of {force_text(bound_force)}"
        return f"It is at {extreme} value there is{surplus * (force_text(bound_force) != '0')}."
    if pushing:
        return _main_forces(direction, pushing)
    if atom.kind == "observed":
        return "None does, at this solution."
    if any(group.active > group.violated and group.rule.weight != 0 for group in groups):
        change = "rose" if direction == "down" else "fell"
        return f"No force acts {direction}ward, but a rule would resist if this value alone {change}."
    if any(group.active for group in groups):
        return f"No force acts {direction}ward."
    if count := sum(group.count for group in groups):
        others = "the one ground rule that could has" if count == 1 else f"the {count:,} ground rules that could have"
        return f"Nothing holds it {direction} at this value: {others} room to spare."
    return f"No ground rule presses it {direction}."


def _main_forces(direction: Direction, pushing: list[ReasonGroup]) -> str:
    total = sum(group.force for group in pushing)
    if len(pushing) == 1:
        return f"All of the {direction}ward force comes from {pushing[0].rule.label}."
    shares = [f"{group.rule.label} ({_share(group.force / total)})" for group in pushing[:3]]
    if rest := pushing[3:]:
        shares.append(counted(len(rest), "other rule"))
    return f"The {direction}ward force comes from {listed(shares)}."


def _share(share: float) -> str:
    return "under 1%" if share < 0.005 else "over 99%" if share > 0.995 else f"{share:.0%}"
