"""Constants that a reader would take for the same, though they are not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.model.config import Predicate
from psl_lsp.model.facts import Facts

# What pasting and exporting leave around a constant.
_CLUTTER = " \"',;\ufeff\u200b"
# A spreadsheet or a data frame turns the id `7` into `7.0`, and `007` into `7`.
_WHOLE_NUMBER = re.compile(r"0*?(0|[1-9][0-9]*+)(?:\.0+)?")
_MAX_CONSTANTS = 100_000
_MAX_TRIED = 100


def lookalike(facts: Facts, predicate: Predicate, arguments: Sequence[str]) -> int | None:
    """A listed atom whose arguments look like these."""
    spellings = _spellings(facts)
    choices = ([facts.constants[code] for code in spellings.get(_look(argument), ())] for argument in arguments)
    variants = islice(product(*choices), _MAX_TRIED)
    return next((atom for variant in variants if (atom := facts.find(predicate.key, variant)) is not None), None)


@lru_cache(maxsize=1)
def has_lookalikes(facts: Facts) -> bool:
    return len(facts.constants) <= _MAX_CONSTANTS and len(set(map(_look, facts.constants))) < len(facts.constants)


def lookalike_pairs(facts: Facts, first: Ints, second: Ints) -> list[tuple[str, str]]:
    """From two sets of codes, the constants that look alike and differ.

    A set that has two such constants itself shows that the difference is meant, and then there are none.
    """
    looks = _looks(facts)
    if any(len(np.unique(looks[codes])) < len(codes) for codes in (first, second)):
        return []
    _, ours, theirs = np.intersect1d(looks[first], looks[second], assume_unique=True, return_indices=True)
    pairs = np.column_stack([first[ours], second[theirs]])
    return [(facts.constants[one], facts.constants[other]) for one, other in pairs[pairs[:, 0] != pairs[:, 1]].tolist()]


@lru_cache(maxsize=1)
def _spellings(facts: Facts) -> dict[str, list[int]]:
    """The codes of the constants that have each look."""
    spellings = defaultdict(list)
    for code, constant in enumerate(facts.constants if len(facts.constants) <= _MAX_CONSTANTS else ()):
        spellings[_look(constant)].append(code)
    return spellings


@lru_cache(maxsize=1)
def _looks(facts: Facts) -> Ints:
    """For each constant, the first that looks like it."""
    looks = np.arange(len(facts.constants))
    for codes in (codes for codes in _spellings(facts).values() if len(codes) > 1):
        looks[codes] = codes[0]
    return looks


def _look(constant: str) -> str:
    """Without letter case, the kind of spaces, clutter, and the zeros around a whole number."""
    text = " ".join(constant.casefold().split()).strip(_CLUTTER)
    return number[1] if text[:1].isdigit() and (number := _WHOLE_NUMBER.fullmatch(text)) else text
