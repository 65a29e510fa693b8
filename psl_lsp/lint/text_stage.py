"""Running the checks that need only the text of a model."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from weakref import WeakKeyDictionary

from psl_lsp.diagnostics import Diagnostic, errors_in
from psl_lsp.lint.check import Check, Finding, checks_of
from psl_lsp.model.forms import duplicates
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.keeping import while_in_use
from psl_lsp.syntax.tree import Rule

_Findings = list[tuple[Check, Finding]]


@dataclass(frozen=True, eq=False)
class SoundRules:
    """The rules of a model's split that have no error of their own, so that their linear forms mean something."""

    model: Model
    statements: list[Statement]

    @cached_property
    def duplicates(self) -> dict[Statement, Statement]:
        return duplicates(self.statements)

    @cached_property
    def distinct(self) -> list[Statement]:
        """Those that inference uses."""
        return [statement for statement in self.statements if statement not in self.duplicates]

    @property
    def is_whole(self) -> bool:
        """Whether no rule is missing or left out, as a claim about what no rule does requires."""
        model = self.model
        files = {path for path, _ in model.config.rule_files} if model.config else set()
        return (
            0 < len(self.statements) == len(model.statements)
            and not any(document.broken for document in model.documents)
            and files <= {document.source.path for document in model.documents}
        )


def check_text(model: Model) -> tuple[SoundRules, list[Diagnostic]]:
    """All findings so far, those of loading included, before any suppression."""
    diagnostics = [*model.diagnostics, *(error for document in model.documents for error in document.errors)]
    settled, misfits = _settled_rules(_schema(model)), set(model.misfits)
    unsound = set()
    for statement in (statement for document in model.documents for statement in document.statements):
        rule = statement.rule
        findings = None if misfits and not misfits.isdisjoint(rule.signatures) else settled.get(rule)
        if findings == []:
            continue
        found: list[Diagnostic] = []
        if findings is None:
            findings, found = _check_statement(statement, model)
            if not found:
                settled[rule] = findings
        found += (check.placed(finding, statement.excerpt) for check, finding in findings)
        diagnostics += found
        if errors_in(found):
            unsound.add(statement)
    sound = SoundRules(model, [statement for statement in model.statements if statement not in unsound])
    for check in checks_of("rules"):
        for function in check.model_functions:
            diagnostics += function(sound)
    return sound, diagnostics


def _check_statement(statement: Statement, model: Model) -> tuple[_Findings, list[Diagnostic]]:
    """Its errors; or if it has none, all else."""
    for checks in _rounds():
        findings = _findings(statement.rule, statement.excerpt.text, checks)
        found = [
            found for check in checks for function in check.statement_functions for found in function(statement, model)
        ]
        if findings or found:
            break
    return findings, found


@cache
def _rounds() -> tuple[tuple[Check, ...], ...]:
    checks = checks_of("rules")
    blocking = tuple(check for check in checks if check.severity == "error")
    return blocking, tuple(check for check in checks if check not in blocking)


@while_in_use
def _findings(rule: Rule, text: str, checks: tuple[Check, ...]) -> _Findings:
    return [
        (check, finding) for check in checks for function in check.rule_functions for finding in function(rule, text)
    ]


def _schema(model: Model) -> Hashable:
    """All of a model, apart from its misfits, that can decide whether a statement function finds anything in a rule."""
    declared = frozenset(
        (key, predicate.types, predicate.external, predicate.open_splits) for key, predicate in model.predicates.items()
    )
    complete = model.config is not None and model.config.complete
    return declared, complete, model.split


@lru_cache(maxsize=8)
def _settled_rules(schema: Hashable) -> WeakKeyDictionary[Rule, _Findings]:
    """The rules in which no statement function finds anything under a schema, with their own findings."""
    return WeakKeyDictionary()
