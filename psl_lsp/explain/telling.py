"""The ground atoms that show best what one atom of a rule does."""

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.grounding import GroundedRule
from psl_lsp.engine.inference import Inference
from psl_lsp.explain.pressures import duals_of, occurrences, totals_by
from psl_lsp.explain.ranking import greatest
from psl_lsp.model.forms import structure
from psl_lsp.syntax.tree import Atom

# Where a rule exerts no force, so many of its groundings stand for all, those nearest to binding first.
_IDLE_GROUNDINGS = 64


def telling_atoms(inference: Inference, rule: GroundedRule, limit: int) -> list[Ints]:
    """For each atom in the rule's text, the numbers of the ground atoms on which it exerts most force there."""
    if not rule.row_count:
        return [np.empty(0, np.intp) for _ in rule.statement.rule.all(Atom)]
    forces = np.abs(duals_of(inference, rule.rows))
    wanted = forces > 0
    if wanted.sum() < _IDLE_GROUNDINGS:
        wanted[greatest(inference.excesses[rule.rows], _IDLE_GROUNDINGS)] = True
    found = list(occurrences(rule, np.flatnonzero(wanted)))
    by_place, by_shape = {}, {}
    for number, term in enumerate(rule.form.terms):
        own = [one for one in found if one.term == number]
        amounts = [forces[one.rows - rule.rows.start] * np.abs(one.coefficients) for one in own]
        atoms, totals = totals_by(np.concatenate([one.atoms for one in own]), np.concatenate(amounts))
        by_place[term.atom.span] = by_shape[structure(term.atom)] = atoms[greatest(totals, limit)]
    # A repeated literal is one term, and the atoms of a filter are none.
    nothing = np.empty(0, np.intp)
    return [by_place.get(atom.span, by_shape.get(structure(atom), nothing)) for atom in rule.statement.rule.all(Atom)]
