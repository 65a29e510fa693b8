"""Targets that no ground rule holds.

The page is with the check on a finished run.
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.engine.grounding import Grounding
from psl_lsp.lint.check import Check
from psl_lsp.lint.data_stage import Grounded
from psl_lsp.lint.evidence.targets import TargetGroup, by_predicate
from psl_lsp.model.model import Model

CHECK = Check("undecided-target", "warning")


def untouched(model: Model, grounding: Grounding) -> Iterator[Diagnostic]:
    """All of them, as a run must report."""
    return (_report(group) for group in _groups(model, grounding))


@CHECK.on_data
def _untouched_without_known_cause(grounded: Grounded) -> Iterator[Diagnostic]:
    if not grounded.is_whole:
        return
    troubled = {
        term.atom.key
        for rule in grounded.grounding.rules
        if not rule.row_count or rule.block.missing or rule.block.undefined.size
        for term in rule.form.terms
    }
    for group in _groups(grounded.model, grounded.grounding):
        if group.table.complete and group.table.predicate.key not in troubled:
            yield _report(group)


def _groups(model: Model, grounding: Grounding) -> Iterator[TargetGroup]:
    return by_predicate(model, grounding, grounding.untouched)


def _report(group: TargetGroup) -> Diagnostic:
    if len(group.atoms) == 1:
        problem = f"No ground rule holds the target {group.names}. It is undecided, and is written as 0"
    else:
        problem = f"No ground rule holds {group.share}: {group.names}. They are undecided, and are written as 0"
    return CHECK.at(group.location, f"{problem} (LINQS writes 1). Add a prior such as `{group.prior}`.", group.related)
