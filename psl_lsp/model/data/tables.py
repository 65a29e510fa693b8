"""From the rows of a predicate's sources to its table, with the findings that concern more than one row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from psl_lsp.arrays import Flags, Floats, Ints
from psl_lsp.diagnostics import Diagnostic, Related, Severity, counted
from psl_lsp.model.config import Predicate, Split
from psl_lsp.model.data.constants import Coding
from psl_lsp.model.data.rows import MAX_REPORTED_ROWS, Part
from psl_lsp.model.facts import Table, atom_text, row_location
from psl_lsp.source import Location


@dataclass(frozen=True, eq=False)
class _Pool:
    """All rows of a predicate: observations, then targets from `first_target`, then truth from `first_truth`."""

    predicate: Predicate
    constants: list[str]
    arguments: Ints
    values: Floats
    sources: Ints
    lines: Ints
    first_target: int
    first_truth: int

    def atom(self, row: int) -> str:
        return f"`{atom_text(self.predicate.name, self._texts(row))}`"

    def location(self, row: int) -> Location:
        return row_location(self.predicate.sources[self.sources[row]], int(self.lines[row]), self._texts(row))

    def _texts(self, row: int) -> list[str]:
        return [self.constants[code] for code in self.arguments[row]]


def build_table(
    predicate: Predicate, parts: list[Part], coding: Coding, split: Split
) -> tuple[Table, list[Diagnostic]]:
    """The caller sets the table's `first_atom` and `complete`."""
    pool = _pool(predicate, parts, coding)
    listed, truth, unlisted, diagnostics = _sorted_rows(pool, split)
    values = pool.values[listed]
    values[listed >= pool.first_target] = np.nan
    table = Table(
        predicate,
        predicate.is_open(split),
        first_atom=0,
        arguments=pool.arguments.take(listed, axis=0),
        values=values,
        truth=truth,
        sources=pool.sources[listed],
        lines=pool.lines[listed],
        unlisted_truth=pool.values[unlisted],
        unlisted_arguments=np.array(pool.constants, object)[pool.arguments[unlisted]] if len(unlisted) else None,
    )
    return table, diagnostics


def truth_severity(split: Split) -> Severity:
    """Inference does not depend on truth data, so nothing in it may stop a run."""
    return "warning" if split == "infer" else "error"


def _sorted_rows(pool: _Pool, split: Split) -> tuple[Ints, Floats, Ints, list[Diagnostic]]:
    """The row and the truth value of each atom, in order; the truth rows that have no atom; and the findings."""
    keys = _row_keys(pool.arguments, len(pool.constants))
    listed, repeats, originals = _distinct(keys[: pool.first_truth])
    diagnostics = list(_repeat_findings(pool, repeats, originals, "error"))
    truths, repeats, originals = (rows + pool.first_truth for rows in _distinct(keys[pool.first_truth :]))
    diagnostics += _repeat_findings(pool, repeats, originals, truth_severity(split))
    truth = np.full(len(listed), np.nan)
    if len(truths) and len(listed):
        atoms = np.searchsorted(keys[listed], keys[truths]).clip(max=len(listed) - 1)
        found = keys[listed[atoms]] == keys[truths]
        truth[atoms[found]] = pool.values[truths[found]]
        truths = truths[~found]
    if len(truths):
        diagnostics.append(_truth_without_target(pool, truths))
    return listed, truth, truths, diagnostics


def _pool(predicate: Predicate, parts: list[Part], coding: Coding) -> _Pool:
    size = sum(len(part.rows.values) for part in parts)
    arguments, values = np.empty((size, predicate.arity), np.int32), np.empty(size)
    sources, lines = np.empty(size, np.int32), np.zeros(size, np.int32)
    end, starts = 0, {}
    for partition in ("observations", "targets", "truth"):
        starts[partition] = end
        for part in (part for part in parts if part.partition == partition):
            rows = part.rows
            start, end = end, end + len(rows.values)
            arguments[start:end], values[start:end] = coding.arguments(rows), rows.values
            if part.source is None:
                sources[start:end] = rows.places
            else:
                sources[start:end], lines[start:end] = part.source, rows.places
    return _Pool(predicate, coding.constants, arguments, values, sources, lines, starts["targets"], starts["truth"])


def _row_keys(arguments: Ints, radix: int) -> Ints:
    """One number for each row, such that the numbers compare as the rows do."""
    keys, bound = np.zeros(len(arguments), np.int64), 1
    for column in arguments.T:
        if bound * radix >= 2**63:
            distinct, keys = np.unique(keys, return_inverse=True)
            bound = len(distinct)
        keys *= radix
        keys += column
        bound *= radix
    return keys


def _distinct(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """The first row of each key, in the order of the keys; the other rows; and the earlier row that each repeats."""
    order, ordered = _stably_sorted(keys)
    repeats = np.flatnonzero(ordered[1:] == ordered[:-1]) + 1
    return np.delete(order, repeats) if len(repeats) else order, order[repeats], order[repeats - 1]


def _stably_sorted(keys: Ints) -> tuple[Ints, Ints]:
    """The order of the keys, and the keys in that order."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return order, keys[order]
    # Sorting numbers is several times faster than finding their order, so each key carries its row in its low bits.
    tagged = keys << bits
    tagged |= np.arange(len(keys), dtype=np.int32)
    tagged.sort()
    rows = (tagged & (2**bits - 1)).astype(np.int32)
    tagged >>= bits
    return rows, tagged


def _repeat_findings(pool: _Pool, repeats: Ints, originals: Ints, conflict: Severity) -> Iterator[Diagnostic]:
    if not len(repeats):
        return
    is_target = (repeats >= pool.first_target) & (repeats < pool.first_truth)
    both = is_target & (originals < pool.first_target)
    differing = ~is_target & (pool.values[repeats] != pool.values[originals])
    kinds: list[tuple[Flags, str, Severity, str]] = [
        (both, "observed-target", "error", "is a target, but is also observed"),
        (differing, "duplicate-row", conflict, "is listed again with another value"),
        (~both & ~differing, "duplicate-row", "warning", "is listed again. Here it counts once, but LINQS refuses it"),
    ]
    for chosen, code, severity, complaint in kinds:
        rows, others = repeats[chosen], originals[chosen]
        shown = np.argsort(rows)[:MAX_REPORTED_ROWS]
        for index in shown:
            other = pool.location(others[index])
            where = f"line {other.line + 1} of `{other.path.name}`"
            related = Related(other, "Observed here." if code == "observed-target" else "Listed here before.")
            message = f"{pool.atom(rows[index])} {complaint}. The other row is {where}."
            finding = Diagnostic(code, severity, message, pool.location(rows[index]), (related,))
            if index == shown[-1] and len(rows) > len(shown):
                more = counted(len(rows) - len(shown), "more row")
                finding = replace(finding, message=f"{message} The same goes for {more} of `{pool.predicate.name}`.")
            yield finding


def _truth_without_target(pool: _Pool, rows: Ints) -> Diagnostic:
    first = int(rows.min())
    message = f"{pool.atom(first)} has a truth value but is not a target, so nothing is compared with it."
    if len(rows) > 1:
        message += f" The same goes for {counted(len(rows) - 1, 'more row')}."
    return Diagnostic("truth-without-target", "warning", message, pool.location(first))
