"""The targets that the types of a predicate's arguments generate."""

import math
from collections.abc import Mapping

import numpy as np

from psl_lsp.diagnostics import Diagnostic, Severity, shortened
from psl_lsp.model.config import ArgumentType, Domain, Generated, Predicate, canonical, composed
from psl_lsp.model.data.rows import Part, Rows
from psl_lsp.source import Location

MAX_GENERATED = 10_000_000


def generate(
    predicate: Predicate, generated: Generated, place: Location, parts: Mapping[str, list[Part]], *, is_whole: bool
) -> Rows:
    """All atoms of those types that the predicate's `parts` do not list. `is_whole`: no data that counts is lacking."""

    def nothing(severity: Severity, message: str) -> Rows:
        none = np.empty(0, np.int32)
        found = [Diagnostic("bad-type", severity, message, place)] if is_whole or severity == "error" else []
        return Rows([[]] * predicate.arity, [none] * predicate.arity, np.empty(0), none, found)

    constants = []
    for domain, column in zip(generated.domains, predicate.types, strict=True):
        spellings = _spellings(domain, column, parts)
        if unfit := sorted(text for text, spelling in spellings.items() if spelling is None):
            member = f"The type `{domain.name}` has the constant `{shortened(unfit[0])}`"
            return nothing("error", f"{member}, but that argument of `{predicate.name}` is a `{column}`.")
        if not spellings:
            return nothing("warning", f"The data has no constant of the type `{domain.name}`, so there is no target.")
        constants.append(sorted({spelling for spelling in spellings.values() if spelling is not None}))
    sizes = list(map(len, constants))
    if math.prod(sizes) > MAX_GENERATED:
        product = " × ".join(f"{size:,}" for size in sizes)
        message = f"These types give `{predicate.name}` {product} atoms, and the limit is {MAX_GENERATED:,}."
        return nothing("error", f"{message} Use narrower types, or list the targets that matter.")
    wanted = np.flatnonzero(_unlisted(constants, parts[predicate.key]))
    codes = [(wanted // math.prod(sizes[at + 1 :]) % size).astype(np.int32) for at, size in enumerate(sizes)]
    return Rows(list(constants), list(codes), np.ones(len(wanted)), np.zeros(len(wanted), np.int32), [])


def _spellings(domain: Domain, column: ArgumentType, parts: Mapping[str, list[Part]]) -> dict[str, str | None]:
    listed = (part.rows.constants[at] for key, at in domain.columns for part in parts[key] if part.partition != "truth")
    texts = {composed(text): text for text in sorted(domain.constants.union(*listed))}
    return {text: canonical(text, column) for text in texts.values()}


def _unlisted(constants: list[list[str]], parts: list[Part]) -> np.ndarray:
    """A flag for each combination of the constants, with the last argument changing fastest."""
    flags = np.ones(math.prod(map(len, constants)), np.bool_)
    indexes = [{composed(text): code for code, text in enumerate(texts)} for texts in constants]
    for rows in (part.rows for part in parts if part.partition != "truth"):
        numbers, inside = np.zeros(len(rows.values), np.int64), np.ones(len(rows.values), np.bool_)
        for index, texts, local in zip(indexes, rows.constants, rows.codes, strict=True):
            codes = np.array([index.get(composed(text), -1) for text in texts], np.int64)[local]
            numbers, inside = numbers * len(index) + codes, inside & (codes >= 0)
        flags[numbers[inside]] = False
    return flags
