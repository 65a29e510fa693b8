"""Definitions, references and links."""

from collections.abc import Iterable
from pathlib import Path

from psl_lsp.ide.names import ConstantName, Name, PredicateName, VariableName, mention_at, occurrences
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.model.forms import form_of
from psl_lsp.model.model import Model
from psl_lsp.source import Location
from psl_lsp.syntax.docs import Note
from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.tokens import unquote
from psl_lsp.syntax.tree import SummationVariable


def definition(snapshot: Snapshot, offset: int) -> Location | None:
    """Of a predicate, its declaration; of a variable, the argument that binds it; of a path, the file."""
    if mention := mention_at(snapshot, offset):
        return definition_of(snapshot, mention.name)
    linked = (path for location, path in links(snapshot) if snapshot.source.span_of(location).touches(offset))
    return next(map(Location, linked), None)


def definition_of(snapshot: Snapshot, name: Name) -> Location | None:
    model = snapshot.model
    notes: list[Note] = []
    match name:
        case PredicateName(key) if key in model.predicates:
            return model.predicates[key].location
        case PredicateName(key) if key in model.docs.predicates:
            notes = [model.docs.predicates[key]]
        case ConstantName(value):
            notes = [note for note in model.docs.notes if note.tag == "constant" and unquote(note.name) == value]
            return notes[0].subject.location if notes and notes[0].subject else None
        case VariableName(variable, Statement() as statement) if snapshot.analysis.is_sound(statement):
            if binder := form_of(statement.rule).bound_variables.get(variable):
                return statement.excerpt.locate(binder[0].arguments[binder[1]].span)
            if summed := [node for node in statement.rule.all(SummationVariable) if node.name == variable]:
                return statement.excerpt.locate(summed[0].span)
    if notes and notes[0].subject:
        return notes[0].subject.location
    return next(iter(occurrences(model, name)), None)


def references(snapshot: Snapshot, offset: int, relatives: Iterable[Model] = ()) -> list[Location]:
    """`relatives` are the models that share a file with this one."""
    if (mention := mention_at(snapshot, offset)) is None:
        return []
    models = [snapshot.model, *(() if isinstance(mention.name, VariableName) else relatives)]
    return sorted({location for model in models for location in occurrences(model, mention.name)})


def highlights(snapshot: Snapshot, offset: int) -> list[Location]:
    return [location for location in references(snapshot, offset) if location.path == snapshot.source.path]


def links(snapshot: Snapshot) -> list[tuple[Location, Path]]:
    """The paths in a config that lead to a file."""
    config = snapshot.model.config
    if config is None or not snapshot.is_config:
        return []
    stamps, sources = snapshot.analysis.inputs.stamps, snapshot.analysis.inputs.sources
    data = {(source.location, path) for path, source in config.data_files if stamps[path]}
    return sorted(data | {(source.location, path) for path, source in config.rule_files if path in sources})
