"""Atoms, bindings and counts as the messages of the data checks give them."""

from collections.abc import Callable, Mapping

from psl_lsp.diagnostics import Related, listed, shortened
from psl_lsp.engine.grounding.bindings import Bindings
from psl_lsp.model.facts import Facts
from psl_lsp.syntax.tokens import quote

EXAMPLES = 3


def examples(total: int, text_of: Callable[[int], str]) -> str:
    """The first few of some items, by position, and how many more there are."""
    return listed([f"`{text_of(position)}`" for position in range(min(total, EXAMPLES))], total=total)


def binding_at(bindings: Bindings, position: int) -> dict[str, str]:
    constants = bindings.catalog.facts.constants
    return {
        name: constants[bindings.catalog.column(predicate, column)[bindings.rows[term][position]]]
        for name, (term, predicate, column) in bindings.origins.items()
    }


def binding_text(binding: Mapping[str, str]) -> str:
    return ", ".join(f"`{name} = {quote(constant)}`" for name, constant in binding.items())


def constant_text(constant: str) -> str:
    return f"`{quote(shortened(constant))}`"


def listed_at(facts: Facts, atom: int) -> Related:
    return Related(facts.location_of(atom), f"`{facts.text_of(atom)}` is listed here.")
