"""Running the checks that need only the text of a model."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from psl_lsp.diagnostics import Diagnostic, errors_in
from psl_lsp.lint.check import Check, Finding, checks_of
from psl_lsp.model.forms import duplicates
from psl_lsp.model.model import Model
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tree import Rule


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


def check_text(model: Model) -> tuple[SoundRules, list[Diagnostic]]:
    """All findings so far, those of loading included, before any suppression."""
    checks = checks_of("rules")
    statement_functions = [function for check in checks for function in check.statement_functions]
    diagnostics = [*model.diagnostics, *(error for document in model.documents for error in document.errors)]
    unsound = set()
    for statement in (statement for document in model.documents for statement in document.statements):
        excerpt = statement.excerpt
        found = [check.placed(finding, excerpt) for check, finding in _findings(statement.rule, excerpt.text)]
        for function in statement_functions:
            found += function(statement, model)
        if found:
            diagnostics += found
            if errors_in(found):
                unsound.add(statement)
    sound = SoundRules(model, [statement for statement in model.statements if statement not in unsound])
    diagnostics += (found for check in checks for function in check.model_functions for found in function(sound))
    return sound, diagnostics


@lru_cache(maxsize=2**15)
def _findings(rule: Rule, text: str) -> list[tuple[Check, Finding]]:
    return [
        (check, finding)
        for check in checks_of("rules")
        for function in check.rule_functions
        for finding in function(rule, text)
    ]
