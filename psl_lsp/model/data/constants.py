"""One numbering for the constants of all sources."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import Diagnostic, shortened
from psl_lsp.model.config import composed
from psl_lsp.model.data.columns import column_of
from psl_lsp.model.data.packing import PackedTexts, inverse_of, merged
from psl_lsp.model.data.rows import Part, Rows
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
    columns = [column for part in parts for column in part.rows.constants]
    constants, codes, respelt = _sorted_union(columns)
    in_order = iter(codes)
    by_rows = {part.rows: [next(in_order) for _ in part.rows.constants] for part in parts}
    is_stray = np.ones(len(constants), np.bool_)
    for column in (column for part in parts if part.partition != "truth" for column in by_rows[part.rows]):
        is_stray[column] = False
    if is_stray.any():
        order = np.argsort(is_stray, kind="stable")
        constants, places = list(map(constants.__getitem__, order.tolist())), inverse_of(order)
        by_rows = {rows: [places[column] for column in found] for rows, found in by_rows.items()}
    return Coding(constants, int(np.count_nonzero(~is_stray)), by_rows, respelt)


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


def _sorted_union(columns: list[Sequence[str]]) -> tuple[list[str], list[Ints], dict[str, str]]:
    """The distinct texts in order, the place of each column's texts among them, and the spellings given up."""
    packed, batches = merged([column for column in columns if isinstance(column, PackedTexts)])
    packed, places = packed.sorted()
    plain = column_of([text for column in columns if not isinstance(column, PackedTexts) for text in column])
    texts = [*packed, *plain.texts]
    codes = np.arange(len(texts), dtype=np.int32)
    if (respelt := _respellings(texts)) or plain.texts:
        # Asking for the index gets a merge sort, which makes use of the texts that are in order already.
        spellings = np.array(list(map(respelt.get, texts, texts)), object)
        distinct, _, inverse = np.unique(spellings, return_index=True, return_inverse=True)
        texts, codes = distinct.tolist(), inverse.astype(np.int32)
    ends = np.cumsum([len(column) for column in columns if not isinstance(column, PackedTexts)], dtype=np.int64)
    of_plain = iter(np.split(codes[len(packed) + plain.codes], ends))
    of_packed = (codes[places[batch]] for batch in batches)
    return texts, [next(of_packed if isinstance(column, PackedTexts) else of_plain) for column in columns], respelt


def _respellings(texts: Iterable[str]) -> dict[str, str]:
    """Text that Unicode encodes in several ways keeps the way that the data has, unless it has more than one."""
    accented = set(filterfalse(str.isascii, texts))
    unusual = {text: usual for text in accented if (usual := composed(text)) != text}
    spellings = Counter(unusual.values())
    return {text: usual for text, usual in unusual.items() if usual in accented or spellings[usual] > 1}
