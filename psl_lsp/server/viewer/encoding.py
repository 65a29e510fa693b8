"""Results and failures as the protocol's JSON."""

import re
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from functools import cache

from psl_lsp.diagnostics import Diagnostic, counted
from psl_lsp.explain.views import AtomView, Place
from psl_lsp.model.decisions import Kind
from psl_lsp.server.viewer.protocol import Failure, Problem
from psl_lsp.source import Location


def encoded(value: object, decision_on: Callable[[AtomView], Kind | None] = lambda _: None) -> object:
    if isinstance(value, tuple | list):
        return [encoded(item, decision_on) for item in value]
    if isinstance(value, dict):
        return {key: encoded(item, decision_on) for key, item in value.items()}
    if not is_dataclass(value):
        return value
    entries = {camel_case(field.name): encoded(getattr(value, field.name), decision_on) for field in fields(value)}
    return entries | {"decision": decision_on(value)} if isinstance(value, AtomView) else entries


def failure_of(diagnostics: Iterable[Diagnostic]) -> Failure:
    errors = list(diagnostics)
    problems = tuple(
        Problem(
            error.message,
            _place(error.location),
            tuple(Problem(related.message, _place(related.location), ()) for related in error.related),
        )
        for error in errors
    )
    if all(error.code == "constraint-conflict" for error in errors):
        return Failure("conflict", "The hard constraints cannot all hold with this.", problems)
    return Failure("model", f"The model cannot be run like this: it has {counted(len(errors), 'error')}.", problems)


@cache
def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def _place(location: Location) -> Place:
    return Place(str(location.path), location.line + 1, location.column + 1)
