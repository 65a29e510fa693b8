"""What an earlier run can give to the next one, whatever has changed between them."""

from dataclasses import replace

import numpy as np

from psl_lsp.engine.amending import counterparts
from psl_lsp.engine.grounding import Grounding
from psl_lsp.engine.grounding.catalog import Catalog
from psl_lsp.engine.inference import Inference
from psl_lsp.engine.problem import Solution
from psl_lsp.model.facts import Facts
from psl_lsp.syntax.tree import Atom


def still_grounded(earlier: Grounding, facts: Facts) -> Grounding | None:
    """The earlier grounding, with only the rules whose tables are the same in these facts. It serves only for reuse."""
    before = earlier.facts
    if before is facts:
        return earlier
    if before.constants != facts.constants or not np.array_equal(before.target_atoms, facts.target_atoms):
        return None
    same = {
        key for key, table in facts.tables.items() if key in before.tables and table.has_same_atoms(before.tables[key])
    }
    rules = [rule for rule in earlier.rules if all(atom.key in same for atom in rule.statement.rule.all(Atom))]
    return Grounding(Catalog(facts), rules, earlier.problem)


def warm_start(earlier: Inference, grounding: Grounding) -> Solution:
    """The earlier beliefs and duals in the places that they have now. It is only a guess, so any would be correct."""
    facts, solution = grounding.facts, earlier.solution
    beliefs = solution.beliefs
    if facts is not earlier.facts:
        beliefs = np.append(earlier.values, 0.0)[counterparts(facts, earlier.facts)[facts.target_atoms]]
    duals = np.zeros(grounding.problem.row_count)
    rows = {(rule.form.content, rule.row_count): rule.rows for rule in earlier.grounding.rules}
    for rule in grounding.rules:
        if (known := rows.get((rule.form.content, rule.row_count))) is not None:
            duals[rule.rows] = solution.duals[known]
    return replace(solution, beliefs=beliefs, duals=duals)
