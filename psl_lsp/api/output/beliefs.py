"""Beliefs as text, in the files that LINQS writes."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from psl_lsp.api.output.protection import inputs_among, refuse_to_replace_inputs
from psl_lsp.arrays import Flags, Floats
from psl_lsp.diagnostics import UsageError
from psl_lsp.engine.inference import Inference
from psl_lsp.model.facts import Facts, Table
from psl_lsp.syntax.tokens import NAME
from psl_lsp.writing import replace_results

_SEPARATOR = re.compile(r"[\t\r\n]")
_WINDOWS_DEVICE = re.compile(r"CON|PRN|AUX|NUL|(COM|LPT)[0-9]")
_ROWS_AT_ONCE = 50_000


class Layout(NamedTuple):
    """A line is `opening`, the constants as `spell` gives them with `between` between, `closing` and the belief.

    By default, that has enough digits that a sum of many beliefs still meets its constraint.
    """

    opening: str
    spell: Callable[[str], str]
    between: str
    closing: str
    digits: int = 9


def write_beliefs(inference: Inference, folder: Path) -> list[Path]:
    """Writes `PREDICATE.txt` for each predicate with targets."""
    layout = Layout("", str, "\t", "\t")
    contents = {
        folder / _file_name(key): belief_lines(inference, table, layout)
        for key, table in inference.facts.tables.items()
        if table.is_target.any()
    }
    refuse_to_replace_inputs(inference.model, contents)
    _refuse_broken_rows(inference.facts)
    replace_results(folder, contents)
    return list(contents)


def leftovers(inference: Inference, folder: Path, written: list[Path]) -> list[Path]:
    """The other files that are named like results, such as that of a predicate that has no targets any more."""
    alike = (path for path in folder.glob("*.txt") if path.stem.isupper() and re.fullmatch(NAME, path.stem))
    others = sorted(path for path in set(alike).difference(written) if path.is_file())
    inputs = inputs_among(inference.model, others)
    return [path for path in others if path not in inputs]


def belief_lines(inference: Inference, table: Table, layout: Layout) -> Iterator[str]:
    """A line for each target of a predicate, many in each piece."""
    targets, arity = np.flatnonzero(table.is_target), table.predicate.arity
    for start in range(0, len(targets), _ROWS_AT_ONCE):
        rows = targets[start : start + _ROWS_AT_ONCE]
        cells = np.empty((len(rows), arity + 1), object)
        for place, column in enumerate(table.arguments[rows].T):
            before, after = layout.opening * (place == 0), layout.closing if place == arity - 1 else layout.between
            codes, which = np.unique(column, return_inverse=True)
            texts = [before + layout.spell(inference.facts.constants[code]) + after for code in codes.tolist()]
            cells[:, place] = np.array(texts, object)[which]
        cells[:, arity] = _line_endings(inference.values[table.first_atom + rows], layout.digits)
        yield "".join(cells.ravel().tolist())


def values_by_arguments(
    facts: Facts, table: Table, rows: Flags | slice, values: Floats
) -> dict[tuple[str, ...], float]:
    """Of the chosen `rows`. `values` has one for each row of the table."""
    columns = [map(facts.constants.__getitem__, codes) for codes in table.arguments[rows].T.tolist()]
    return dict(zip(zip(*columns, strict=True), values[rows].tolist(), strict=True))


def _line_endings(beliefs: Floats, digits: int) -> np.ndarray:
    """Each belief as in `1.0` or `0.125`, and a line break. Formatting them one by one takes five times as long."""
    units = np.rint(beliefs.clip(0, 1) * 10**digits).astype(np.uint32)
    characters = np.zeros((len(units), digits + 3), np.uint32)
    ends = np.full(len(units), 3)
    for place in range(digits + 1, 1, -1):
        units, digit = np.divmod(units, 10)
        ends = np.maximum(ends, (place + 1) * (digit > 0))
        characters[:, place] = (digit + ord("0")) * (place < ends)
    characters[:, 0], characters[:, 1] = units + ord("0"), ord(".")
    characters[np.arange(len(ends)), ends] = ord("\n")
    return characters.view(f"U{digits + 3}").ravel()


def _file_name(key: str) -> str:
    """On Windows, `CON.txt` is the console."""
    return f"{key}-beliefs.txt" if os.name == "nt" and _WINDOWS_DEVICE.fullmatch(key) else f"{key}.txt"


def _refuse_broken_rows(facts: Facts) -> None:
    """A row in a config can hold a constant that a line of a file cannot."""
    if not _SEPARATOR.search("".join(facts.constants)):
        return
    for atom in facts.target_atoms.tolist():
        if _SEPARATOR.search("".join(facts.arguments_of(atom))):
            raise UsageError(f"`{facts.text_of(atom)}` has a tab or a line break, which no data file can hold.")
