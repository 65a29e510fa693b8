"""Making digests from facts and results. Of this package, only this module needs the engine."""

import numpy as np

from psl_lsp.engine.inference import Inference
from psl_lsp.explain.explainer import Explainer
from psl_lsp.explain.views import Glance, Reason, plain
from psl_lsp.ide.digests import AtomResult, Count, Pressure, Row, RuleKey, RuleResult, Sample, TellingAtoms, key_of
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.model.facts import Facts, Table
from psl_lsp.syntax.tree import Atom

MAX_CONSTANTS = 20_000
_SAMPLE_ROWS = 3
_TELLING_ATOMS = 3


def samples_of(facts: Facts) -> dict[str, Sample]:
    """A predicate whose rows are all unread, as those in a database are, has none."""
    return {key: _sample(table, facts.constants) for key, table in facts.tables.items() if len(table) or table.complete}


def counts_of(grounded: Grounded) -> dict[RuleKey, Count]:
    counts = {key_of(statement): Count(size.groundings, size.exact) for statement, size in grounded.sizes.items()}
    return counts | {key_of(rule.statement): Count(rule.row_count, True) for rule in grounded.grounding.rules}


def rule_results(inference: Inference) -> dict[RuleKey, RuleResult]:
    return {
        key_of(rule.statement): RuleResult(number, of.groundings, of.active, of.violated, of.cost)
        for number, rule in enumerate(inference.grounding.rules)
        for of in [inference.statistics(rule)]
    }


def telling_atoms(explainer: Explainer, number: int) -> tuple[RuleKey, list[TellingAtoms]]:
    """For each atom in one rule of the grounding."""
    statement = explainer.inference.grounding.rules[number].statement
    positions = range(len(statement.rule.all(Atom)))
    pages = (explainer.telling_atoms(number, position, limit=_TELLING_ATOMS) for position in positions)
    return key_of(statement), [[_atom_result(explainer, glance) for glance in page] for page in pages]


def _sample(table: Table, constants: list[str]) -> Sample:
    observed, targets = np.flatnonzero(~table.is_target), np.flatnonzero(table.is_target)
    rows = [
        Row(tuple(constants[code] for code in table.arguments[row]), None if target else float(table.values[row]))
        for kind, target in ((observed, False), (targets, True))
        for row in kind[:: max(len(kind) // _SAMPLE_ROWS, 1)][:_SAMPLE_ROWS]
    ]
    columns = []
    for column in table.arguments.T:
        codes, counts = np.unique(column, return_counts=True)
        columns.append([constants[code] for code in codes[np.argsort(-counts, kind="stable")[:MAX_CONSTANTS]].tolist()])
    return Sample(len(observed), len(targets), rows, columns)


def _atom_result(explainer: Explainer, glance: Glance) -> AtomResult:
    view = glance.atom
    extent = explainer.range_of(view.atom) if view.undecided else None
    return AtomResult(
        view.atom,
        view.value,
        view.kind != "target",
        view.label if view.label != view.atom else "",
        (extent.low, extent.high) if extent else None,
        _pressure(glance.up),
        _pressure(glance.down),
    )


def _pressure(reason: Reason | None) -> Pressure | None:
    if reason is None:
        return None
    rule = reason.ground.rule
    path, line = (rule.place.path, rule.place.line) if rule.place else (None, 0)
    return Pressure(rule.label, path, line, reason.force, plain(reason.particulars))
