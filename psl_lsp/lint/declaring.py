"""The edit that declares a predicate, for the many findings that may each offer it."""

from collections.abc import Callable
from functools import lru_cache, partial

from psl_lsp.diagnostics import Edit
from psl_lsp.model.caching import cached_per_file
from psl_lsp.model.editing import declare_predicate
from psl_lsp.model.model import Model
from psl_lsp.model.reading import read_config
from psl_lsp.source import Source


def declaration(model: Model, name: str, arity: int, like: str | None = None) -> Edit | None:
    """`like` is the key of a predicate whose types the new one takes."""
    return _declarations_in(model.config.source)(name, arity, like) if model.config else None


@cached_per_file(16)
def _declarations_in(source: Source) -> Callable[[str, int, str | None], Edit | None]:
    return lru_cache(maxsize=2**10)(partial(_declaration, source))


def _declaration(source: Source, name: str, arity: int, like: str | None) -> Edit | None:
    config = read_config(source)
    return declare_predicate(config, name, arity, like=config.predicates.get(like or ""))
