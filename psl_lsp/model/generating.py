"""`@targets` comments as sources of a predicate's targets."""

import re
from dataclasses import replace

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.model.config import DataSource, Domain, Generated
from psl_lsp.model.declarations import closed_target
from psl_lsp.model.model import Model
from psl_lsp.model.table_sources import EXPORT_ADVICE

_TAG = re.compile("@targets", re.IGNORECASE)


def with_generated_targets(model: Model) -> Model:
    """A comment that does not fit the model generates nothing, and is the linter's to report."""
    if model.config is None or not any(_TAG.search(document.source.text) for document in model.documents):
        return model
    predicates, diagnostics = dict(model.predicates), list(model.diagnostics)
    for key, note in model.types.signatures.items():
        if note.tag != "targets" or note.subject is None or (predicate := predicates.get(key)) is None:
            continue
        place = note.subject.location
        if predicate.declared_open is False:
            diagnostics.append(closed_target(predicate, place))
        elif names := model.types.of_arguments(key, predicate.arity):
            source = DataSource("targets", "all", Generated(tuple(_domain(model, name) for name in names)), place)
            predicates[key] = replace(predicate, sources=(*predicate.sources, source))
            message = f"LINQS generates no targets from a comment. {EXPORT_ADVICE}"
            diagnostics.append(Diagnostic("linqs-differs", "warning", message, place))
    return replace(model, config=replace(model.config, predicates=predicates), diagnostics=diagnostics)


def _domain(model: Model, name: str) -> Domain:
    types = model.types
    members = types.members(name)
    feeding = {inner for outer in members.from_data for inner in types.reach(outer)}
    columns = (
        (key, position)
        for key, predicate in model.predicates.items()
        for position, argument in enumerate(types.of_arguments(key, predicate.arity))
        if argument in feeding
    )
    return Domain(name, members.constants, tuple(columns))
