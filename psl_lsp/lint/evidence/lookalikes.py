"""Constants that a reader would take for the same, though they are not."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product
from unicodedata import normalize

from psl_lsp.model.config import Predicate
from psl_lsp.model.facts import Facts

# What pasting and exporting leave around a constant.
_CLUTTER = " \"',;\ufeff\u200b"
_MAX_CONSTANTS = 100_000
_MAX_TRIED = 100


def lookalike(facts: Facts, predicate: Predicate, arguments: Sequence[str]) -> int | None:
    """A listed atom that has these arguments, but for letter case, the encoding of accents, and clutter."""
    if len(facts.constants) > _MAX_CONSTANTS:
        return None
    spellings = _spellings(facts)
    variants = islice(product(*(spellings[_folded(argument)] for argument in arguments)), _MAX_TRIED)
    return next((atom for variant in variants if (atom := facts.find(predicate.key, variant)) is not None), None)


@lru_cache(maxsize=1)
def _spellings(facts: Facts) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for constant in facts.constants:
        spellings[_folded(constant)].append(constant)
    return spellings


def _folded(constant: str) -> str:
    return normalize("NFKC", constant).casefold().strip(_CLUTTER)
