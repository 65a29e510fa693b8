"""One numbering for the constants of all sources."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import Diagnostic
from psl_lsp.model.config import composed
from psl_lsp.model.data.rows import Part, Rows
from psl_lsp.model.markup.nodes import shortened
from psl_lsp.syntax.tokens import quote


@dataclass(frozen=True)
class Coding:
    """The first `listed` of the `constants` are sorted, and are those of the facts. Only truth data has the others.

    `codes` has the code of each constant in each column of some rows. `respelt` has the spellings that were given up.
    """

    constants: list[str]
    listed: int
    codes: dict[Rows, list[Ints]]
    respelt: dict[str, str]

    def arguments(self, rows: Rows) -> Ints:
        return np.column_stack([codes[local] for codes, local in zip(self.codes[rows], rows.codes, strict=True)])


def code_constants(parts: list[Part]) -> Coding:
    every = list(chain.from_iterable(column for part in parts for column in part.rows.constants))
    if respelt := _respellings(every):
        every = list(map(respelt.get, every, every))
    # Asking for the index gets a merge sort, which makes use of the columns that are sorted already.
    constants, _, codes = np.unique(np.array(every, object), return_index=True, return_inverse=True)
    sizes = np.array([sum(map(len, part.rows.constants)) for part in parts], np.int64)
    is_stray = np.ones(len(constants), np.bool_)
    is_stray[codes[np.repeat(np.array([part.partition != "truth" for part in parts], np.bool_), sizes)]] = False
    order = np.argsort(is_stray, kind="stable")
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    ends = np.cumsum([len(column) for part in parts for column in part.rows.constants], dtype=np.int64)
    columns = iter(np.split(ranks[codes], ends))
    by_rows: dict[Rows, list[Ints]] = {part.rows: [next(columns) for _ in part.rows.constants] for part in parts}
    return Coding(constants[order].tolist(), int(np.count_nonzero(~is_stray)), by_rows, respelt)


def respelling_findings(part: Part, coding: Coding) -> Iterator[Diagnostic]:
    """The first row that has one of the spellings that were given up."""
    if not coding.respelt:
        return
    rows = part.rows
    for texts, codes in zip(rows.constants, rows.codes, strict=True):
        if len(found := np.flatnonzero(np.array([text in coding.respelt for text in texts], np.bool_)[codes])):
            message = (
                f"`{quote(shortened(texts[codes[found[0]]]))}` has its accents encoded in another way elsewhere in the "
                "data. Here both are one constant, but LINQS takes them for two."
            )
            yield Diagnostic("linqs-differs", "warning", message, part.location(int(found[0])))
            return


def _respellings(texts: list[str]) -> dict[str, str]:
    """Text that Unicode encodes in several ways keeps the way that the data has, unless it has more than one."""
    accented = set(filterfalse(str.isascii, texts))
    unusual = {text: usual for text in accented if (usual := composed(text)) != text}
    spellings = Counter(unusual.values())
    return {text: usual for text, usual in unusual.items() if usual in accented or spellings[usual] > 1}
