"""Renaming predicates and variables. Whatever would change the meaning of a model is a `UsageError`."""

import re
from collections.abc import Iterable

from psl_lsp.diagnostics import Edit, UsageError
from psl_lsp.ide.names import ConstantName, Mention, PredicateName, VariableName, mention_at, occurrences
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.model.model import Model
from psl_lsp.source import Location
from psl_lsp.syntax.tokens import NAME

# A `.data` file has bare names as keys, and YAML would read these as something else.
_YAML_WORDS = {"NULL", "TRUE", "FALSE", "YES", "NO", "ON", "OFF"}


def renamable(snapshot: Snapshot, offset: int) -> Mention:
    mention = mention_at(snapshot, offset)
    if mention is None:
        raise UsageError("Only predicates and variables can be renamed.")
    if isinstance(mention.name, ConstantName):
        raise UsageError("A constant cannot be renamed, because the data holds it too.")
    return mention


def rename(snapshot: Snapshot, offset: int, new_name: str, relatives: Iterable[Model] = ()) -> list[Edit]:
    """`relatives` are the models that share a file with this one, and so must agree on its predicates."""
    name, new_name = renamable(snapshot, offset).name, new_name.strip()
    if not re.fullmatch(NAME, new_name):
        raise UsageError(f"`{new_name}` is no name. Use ASCII letters, digits and `_`, and no digit at the start.")
    if isinstance(name, VariableName):
        places = _variable_places(snapshot.model, name, new_name)
    else:
        assert isinstance(name, PredicateName)
        places = {place for model in (snapshot.model, *relatives) for place in _predicate_places(model, name, new_name)}
    return [Edit(place, new_name) for place in sorted(places)]


def _variable_places(model: Model, name: VariableName, new_name: str) -> set[Location]:
    if new_name.startswith("_"):
        raise UsageError("A variable must start with a letter.")
    if new_name != name.name and occurrences(model, VariableName(new_name, name.scope)):
        raise UsageError(f"There already is a variable `{new_name}` here.")
    return set(occurrences(model, name))


def _predicate_places(model: Model, name: PredicateName, new_name: str) -> list[Location]:
    if model.config and not model.config.complete:
        raise UsageError(
            f"`{model.config.source.path.name}` has errors, so a rename could miss a place. Fix them first."
        )
    places, new_key = occurrences(model, name), new_name.upper()
    if places and new_key != name.key and (taken := occurrences(model, PredicateName(new_key))):
        where = f"line {taken[0].line + 1} of `{taken[0].path.name}`"
        raise UsageError(f"There already is a predicate `{new_name}`, on {where}. Names of predicates ignore case.")
    if new_key in _YAML_WORDS and any(place.path.suffix.lower() in (".data", ".yaml", ".yml") for place in places):
        raise UsageError(f"YAML would not read `{new_name}` as a name.")
    return places
