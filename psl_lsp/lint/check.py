"""What a check is: a code, a severity, and the functions that look for it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Literal, NamedTuple

from psl_lsp.diagnostics import Diagnostic, Fix, Related, Severity
from psl_lsp.model.model import Model
from psl_lsp.source import Location, Span
from psl_lsp.syntax.document import Excerpt, Statement
from psl_lsp.syntax.tree import Rule

if TYPE_CHECKING:
    from psl_lsp.engine.inference import Inference
    from psl_lsp.lint.data_stage import Grounded
    from psl_lsp.lint.text_stage import SoundRules

Stage = Literal["files", "rules", "data", "results"]


class Rewrite(NamedTuple):
    """A fix within one rule."""

    title: str
    edits: tuple[tuple[Span, str], ...]
    safe: bool

    def placed(self, excerpt: Excerpt) -> Fix:
        return Fix(self.title, tuple(excerpt.edit(*edit) for edit in self.edits), self.safe)


class Finding(NamedTuple):
    """A diagnostic within one rule. It knows no file, so it stays valid when the rule moves."""

    span: Span
    message: str
    rewrites: tuple[Rewrite, ...] = ()
    is_hint: bool = False


OnRule = Callable[[Rule, str], Iterable[Finding]]
OnStatement = Callable[[Statement, Model], Iterable[Diagnostic]]
OnModel = Callable[["SoundRules"], Iterable[Diagnostic]]
OnData = Callable[["Grounded"], Iterable[Diagnostic]]
OnResult = Callable[["Inference"], Iterable[Diagnostic]]


@dataclass(frozen=True, eq=False)
class Check:
    """Each module in the folder of a stage has one, named `CHECK`. That module's docstring is its page.

    A check whose severity is `error` blocks inference, and an error in a rule keeps that rule from all later checks.
    """

    code: str
    severity: Severity
    rule_functions: list[OnRule] = field(default_factory=list)
    statement_functions: list[OnStatement] = field(default_factory=list)
    model_functions: list[OnModel] = field(default_factory=list)
    data_functions: list[OnData] = field(default_factory=list)
    result_functions: list[OnResult] = field(default_factory=list)

    def on_rule(self, function: OnRule) -> OnRule:
        """It sees a rule and the text that its spans refer to, once: the findings are cached."""
        self.rule_functions.append(function)
        return function

    def on_statement(self, function: OnStatement) -> OnStatement:
        """It sees a rule in its model. Once it has found nothing there, it looks again only if a predicate changes."""
        self.statement_functions.append(function)
        return function

    def on_model(self, function: OnModel) -> OnModel:
        self.model_functions.append(function)
        return function

    def on_data(self, function: OnData) -> OnData:
        self.data_functions.append(function)
        return function

    def on_result(self, function: OnResult) -> OnResult:
        self.result_functions.append(function)
        return function

    def at(
        self, location: Location, message: str, related: Iterable[Related] = (), fixes: Iterable[Fix] = ()
    ) -> Diagnostic:
        return Diagnostic(self.code, self.severity, message, location, tuple(related), tuple(fixes))

    def placed(self, finding: Finding, excerpt: Excerpt) -> Diagnostic:
        fixes = (rewrite.placed(excerpt) for rewrite in finding.rewrites)
        found = self.at(excerpt.locate(finding.span), finding.message, fixes=fixes)
        return replace(found, severity="hint") if finding.is_hint else found


@cache
def checks_of(stage: Stage) -> tuple[Check, ...]:
    package = import_module(f"psl_lsp.lint.{stage}")
    return tuple(import_module(f"{package.__name__}.{module.name}").CHECK for module in iter_modules(package.__path__))
