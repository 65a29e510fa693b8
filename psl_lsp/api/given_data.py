"""A model with data from Python in the place of what its config names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from psl_lsp.diagnostics import UsageError
from psl_lsp.model.config import ArgumentType, Config, DataSource, Generated, Given, Partition, Predicate
from psl_lsp.model.generating import with_generated_targets
from psl_lsp.model.model import Model
from psl_lsp.source import Source
from psl_lsp.spelling import nearest

Tables = Mapping[str, Any]
"""By the name of a predicate: a data frame, an array, a mapping from arguments to values, or rows."""

GivenData = dict[tuple[str, Partition], Given]


def given_data(observations: Tables | None, targets: Tables | None, truth: Tables | None) -> GivenData:
    parts: dict[Partition, Tables | None] = {"observations": observations, "targets": targets, "truth": truth}
    given: GivenData = {}
    for partition, tables in parts.items():
        if tables is None:
            continue
        if not isinstance(tables, Mapping) or not all(isinstance(name, str) for name in tables):
            raise UsageError(f'`{partition}` must map the names of predicates to data, as in `{{"Knows": rows}}`.')
        from psl_lsp.model.data.given import given_rows

        given |= {(name, partition): given_rows(name, data) for name, data in tables.items()}
    return given


def with_given(model: Model, given: GivenData) -> Model:
    """Rules that have no config declare their predicates themselves."""
    if not given:
        return model
    config = model.config or Config(Source(model.path, ""), _declared_by_rules(model, given))
    predicates, replaced = dict(config.predicates), set()
    for (name, partition), rows in given.items():
        if (predicate := predicates.get(name.upper())) is None:
            known = [found.name for found in predicates.values()] + [atom.name for _, atom in model.first_uses.values()]
            meant = nearest(name, set(known) - {name})
            raise UsageError(f"The model has no predicate `{name}`." + f" Did you mean `{meant}`?" * bool(meant))
        if partition == "targets" and predicate.declared_open is False:
            raise UsageError(f"`{predicate.name}` is declared `closed`, so it can have no targets.")
        old = [found for found in predicate.sources if found.partition == partition and _is_from_config(found)]
        replaced |= {source.location for source in old}
        kept = [found for found in predicate.sources if found.partition != partition or not _is_from_config(found)]
        source = DataSource(partition, "all", rows, predicate.location)
        predicates[predicate.key] = replace(predicate, sources=(*kept, source))
    diagnostics = [found for found in model.diagnostics if found.location not in replaced]
    changed = replace(model, config=replace(config, predicates=predicates), diagnostics=diagnostics)
    return changed if model.config else with_generated_targets(changed)


def _is_from_config(source: DataSource) -> bool:
    return not isinstance(source.content, Generated | Given)


def _declared_by_rules(model: Model, given: GivenData) -> dict[str, Predicate]:
    """One that gets no data stays undeclared, and so is an error and not silently empty."""
    keys = {name.upper() for name, _ in given}
    keys |= {key for key, note in model.types.signatures.items() if note.tag == "targets"}
    texts: tuple[ArgumentType] = ("UniqueStringID",)
    return {
        key: Predicate(
            atom.name, texts * len(atom.arguments), statement.excerpt.locate(atom.span), has_default_types=True
        )
        for key, (statement, atom) in model.first_uses.items()
        if key in keys
    }
