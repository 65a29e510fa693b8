"""A model as one phase of a run sees it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from psl_lsp.diagnostics import UsageError, errors_in
from psl_lsp.model.config import Evaluation, Option
from psl_lsp.model.markup.json_tree import parse_json
from psl_lsp.model.model import Model
from psl_lsp.model.options import default_type, engine_options, read_options
from psl_lsp.source import Source


def after_learning(learning: Model, later: Model) -> Model:
    """As in LINQS, a later split gets all rules of the `learn` split, and then its own."""
    return replace(later, statements=[*learning.statements, *without_rules_of(learning, later).statements])


def without_rules_of(learning: Model, later: Model) -> Model:
    places = {statement.location for statement in learning.statements}
    return replace(later, statements=[statement for statement in later.statements if statement.location not in places])


def overridden(model: Model, options: Mapping[str, str], evaluations: Sequence[Evaluation] = ()) -> Model:
    """The model with options that beat those of its config, and with more evaluations for every predicate."""
    if model.config is None or not (options or evaluations):
        return model
    kept = [option for option in model.config.options if option.name not in options]
    config = replace(model.config, options=[*kept, *(one for item in options.items() for one in _checked(*item))])
    predicates = {
        key: replace(
            predicate,
            types=(default_type(config),) * predicate.arity if predicate.has_default_types else predicate.types,
            evaluations=tuple(dict.fromkeys([*predicate.evaluations, *evaluations])),
        )
        for key, predicate in config.predicates.items()
    }
    config = replace(config, predicates=predicates)
    return replace(model, config=config, options=engine_options(config, model.split))


def _checked(name: str, value: str) -> list[Option]:
    tree = parse_json(Source(Path("options"), json.dumps({name: value})))
    options = list(read_options(tree, tree.root, "all"))
    if errors := errors_in(tree.diagnostics):
        raise UsageError(f"`{name}` cannot be `{value}`. {errors[0].message}")
    return options
