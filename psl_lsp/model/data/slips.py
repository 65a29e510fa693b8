"""Rows of a text file that are valid, and so are read as LINQS reads them, but that look like a slip."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.diagnostics import Diagnostic, shortened
from psl_lsp.model.config import Predicate
from psl_lsp.model.data.constants import Coding
from psl_lsp.model.data.layout import differs_in_form
from psl_lsp.model.data.packing import tab_terminated
from psl_lsp.model.data.rows import Part, RowReader, Rows
from psl_lsp.syntax.tokens import quote

# Among fewer, it may be chance that only the first row has unknown constants.
_LEAST_KNOWN_CELLS = 6
_COMPARED_ROWS = 100

_SPACES = "The constant `{}` includes the spaces beside the tab."
_INVISIBLE = "The constant `{}` includes an invisible character."
# These are searched for in the distinct constants of a column, each between two tabs. A fixed start keeps that fast.
_SLIPS = [
    (re.compile("\t\t"), "This row has an empty argument."),
    *((re.compile(pattern), _SPACES) for pattern in ("\t ", " \t")),
    *((re.compile(pattern), _INVISIBLE) for pattern in ("\ufeff", "\u200b", "\xa0")),
    (
        re.compile(r'"(?<=\t")(?:(?=[^\t]*?(?:[,;]|""))[^\t]*)?"\t'),
        "The constant `{}` includes its quotes, which a spreadsheet may have added.",
    ),
]
_LAST_COLUMN_SLIPS = [
    (
        re.compile(r" (?:0\.[0-9]+|1\.0+)\t"),
        "`{}` is read as one constant. If it ends in a value, put a tab before that.",
    ),
    (
        re.compile(r"\A(?=(?:\t(?:0(?:\.[0-9]+)?|1(?:\.0+)?))++\t\Z).*?\t0\.[0-9]*[1-9]"),
        "`{}` is read as the last argument, but its whole column looks like values. An argument may be missing.",
    ),
]


def with_first_slip(reader: RowReader, width: int) -> Rows:
    """The finished rows, with a warning about the first constant that looks like a slip in laying out the columns."""
    rows = reader.finish()
    for column, (constants, codes) in enumerate(zip(rows.constants, rows.codes, strict=True)):
        if not constants or reader.predicate.types[column] == "Double":
            continue
        joined = "\t" + tab_terminated(constants)
        for pattern, message in _SLIPS + _LAST_COLUMN_SLIPS * (column + 1 == width):
            if pattern.search(joined):
                row = np.argmax(np.array([bool(pattern.search(f"\t{text}\t")) for text in constants])[codes])
                shown = quote(shortened(constants[codes[row]]))
                reader.report("bad-data-row", "warning", int(rows.places[row]), message.format(shown))
                return replace(rows, diagnostics=reader.diagnostics)
    return rows


def header_doubt(predicate: Predicate) -> str:
    return f"This row is read as an atom of `{predicate.name}`. If it is a heading, delete it."


def unknown_first_rows(parts: list[Part], coding: Coding) -> Iterator[Diagnostic]:
    """A first row of words that no other row has looks like a header, if the rows below are known or look different."""
    suspects = {part: coding.arguments(part.rows) for part in parts if part.rows.may_have_header}
    if not suspects:
        return
    # Files with the same first row count as one, since they may have the same header or be copies.
    held: dict[Hashable, list[Ints]] = defaultdict(list)
    for part in parts:
        if part in suspects:
            held[suspects[part][0].tobytes()].append(suspects[part][1:].ravel())
        else:
            held[part] += coding.codes[part.rows]
    holders = np.zeros(len(coding.constants), np.int32)
    for codes in held.values():
        holders[np.concatenate(codes)] += 1
    for part, arguments in suspects.items():
        first, rest = arguments[0], arguments[1:]
        doubt = header_doubt(part.predicate)
        if holders[first].any() or any(found.message == doubt for found in part.rows.diagnostics):
            continue
        row, *below = [[coding.constants[code] for code in codes] for codes in arguments[:_COMPARED_ROWS].tolist()]
        is_known = rest.size >= _LEAST_KNOWN_CELLS and (holders[rest] > 1).any(axis=1).all()
        if is_known or differs_in_form(row, below):
            yield Diagnostic("bad-data-row", "warning", doubt, part.location(0))
