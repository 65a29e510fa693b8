"""The part of the rule-atom graph around some atoms."""

from collections.abc import Sequence

import numpy as np

from psl_lsp.explain.cases import Case
from psl_lsp.explain.narrator import Narrator
from psl_lsp.explain.pressures import duals_of, strongest
from psl_lsp.explain.raw import ground_rule_view
from psl_lsp.explain.views import AtomView, Edge, Graph


def graph_around(narrator: Narrator, centres: Sequence[int], per_atom: int) -> Graph:
    """The strongest ground rules of each centre, with their listed atoms apart from hidden ones."""
    inference = narrator.inference
    rows_by_centre = {centre: narrator.incidence.rows_of(centre) for centre in centres}
    chosen: dict[int, None] = {}
    for rows, coefficients in rows_by_centre.values():
        forces = np.abs(duals_of(inference, rows) * coefficients)
        chosen |= dict.fromkeys(rows[strongest(inference, rows, forces, per_atom)].tolist())

    cases = [narrator.case(row) for row in chosen]
    views = {centre: narrator.vocabulary.atom(centre) for centre in centres}
    atoms = {view.atom: view for view in views.values()}
    edges = []
    for case in cases:
        for view, coefficient in _coefficients(narrator, case, views).items():
            atoms[view.atom] = view
            edges.append(_edge(narrator, case, view, coefficient))
    omitted = {
        views[centre].atom: len(rows) - int(np.isin(rows, list(chosen)).sum())
        for centre, (rows, _) in rows_by_centre.items()
    }
    return Graph(tuple(atoms.values()), tuple(map(ground_rule_view, cases)), tuple(edges), omitted)


def _coefficients(narrator: Narrator, case: Case, centres: dict[int, AtomView]) -> dict[AtomView, float]:
    """A long sum shows only its greatest atoms, but a centre must not lose its edge."""
    vocabulary, facts = narrator.vocabulary, narrator.inference.facts
    shown = (view for part in case.parts for view in part.shown if not vocabulary.is_hidden(view.predicate))
    numbers = {view: facts.find(view.predicate, view.arguments) for view in shown if view.kind != "unlisted"}
    numbers |= {view: number for number, view in centres.items()}
    net = {view: sum(part.coefficient for part in case.parts if one in part.numbers) for view, one in numbers.items()}
    return {view: coefficient for view, coefficient in net.items() if abs(coefficient) > 1e-12}


def _edge(narrator: Narrator, case: Case, atom: AtomView, coefficient: float) -> Edge:
    [dual] = duals_of(narrator.inference, np.array([case.row])).tolist()
    is_down = coefficient * (dual or 1) > 0
    both, active = case.ground.form.equality, case.state != "slack"
    return Edge(case.row, atom.atom, "down" if is_down else "up", both, abs(dual * coefficient), active)
