"""The requests that only read one run."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from psl_lsp.api.result import Result
from psl_lsp.explain.explainer import Explainer
from psl_lsp.explain.graphml import graphml
from psl_lsp.explain.views import AtomQuery, AtomView, Graph
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.decisions import Kind
from psl_lsp.model.facts import Facts
from psl_lsp.model.forms import form_of
from psl_lsp.model.model import Model
from psl_lsp.server.viewer.protocol import MAX_PAGE, Subject

Params = Mapping[str, Any]

# An atom may be in a thousand rules. The panel asks for the reasons of the weaker ones when they are wanted.
_WORDED_GROUPS = 30

READERS: dict[str, Callable[[Explainer, Params], object]] = {
    "atoms": lambda explainer, params: explainer.atoms(_query(params), *page_of(params)),
    "explanation": lambda explainer, params: explainer.explain(params["atom"], worded_groups=_WORDED_GROUPS),
    "reasons": lambda explainer, params: explainer.reasons(
        params["atom"], params["rule"], params["direction"], *page_of(params)
    ),
    "range": lambda explainer, params: explainer.range_of(params["atom"]),
    "chains": lambda explainer, params: explainer.chains(params["atom"]),
    "graph": lambda explainer, params: _graph(explainer, params),
    "graphml": lambda explainer, params: graphml(_graph(explainer, params)),
    "rules": lambda explainer, _: explainer.rules(),
    "groundRules": lambda explainer, params: explainer.ground_rules(params["rule"], *page_of(params)),
}


def page_of(params: Params) -> tuple[int, int]:
    return max(params.get("offset", 0), 0), min(max(params.get("limit", 100), 0), MAX_PAGE)


def decision_on(result: Result, view: AtomView) -> Kind | None:
    if not result.run.effect.decisions:
        return None
    atom = result.run.inference.facts.find(view.predicate, view.arguments)
    return None if atom is None else result.run.effect.kind_of(atom)


def subject_at(result: Result, edited: Model, params: Params) -> Subject:
    path, line = params["uri"], params["line"]
    return Subject(_rule_at(result, edited, path, line), _atom_at(result.run.inference.facts, path, line))


def _rule_at(result: Result, edited: Model, path: Path, line: int) -> int | None:
    """The file may have changed since the run, so the rule is found by what it says."""
    numbers = {rule.form.identity: number for number, rule in enumerate(result.run.inference.grounding.rules)}
    for statement in check_text(edited)[0].statements:
        place = statement.location
        if place.path == path and place.line <= line <= place.end_line:
            return numbers.get(form_of(statement.rule).identity)
    return None


def _atom_at(facts: Facts, path: Path, line: int) -> str | None:
    for table in facts.tables.values():
        for number, source in enumerate(table.predicate.sources):
            is_file = source.content == path
            if is_file or (isinstance(source.content, tuple) and source.location[:2] == (path, line)):
                rows = np.flatnonzero((table.sources == number) & ((table.lines == line) | (not is_file)))
                if len(rows):
                    return facts.text_of(table.first_atom + int(rows[0]))
    return None


def _query(params: Params) -> AtomQuery:
    given = {field.name: params[field.name] for field in fields(AtomQuery) if field.name in params}
    given["arguments"] = tuple(params.get("arguments", ()))
    return AtomQuery(**given)


def _graph(explainer: Explainer, params: Params) -> Graph:
    return explainer.graph(params["atoms"], page_of({"limit": params.get("limit", 8)})[1])
