"""Facts with more atoms or other values, and how the atoms of two sets of facts correspond."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.engine.grounding.index import Index
from psl_lsp.model.config import DataSource
from psl_lsp.model.facts import Facts, Table


def with_atoms(facts: Facts, added: Mapping[str, Mapping[tuple[str, ...], float]], source: DataSource) -> Facts:
    """`added` has, by predicate key, the arguments and values of unlisted atoms. A target's value is NaN."""
    texts = {text for atoms in added.values() for arguments in atoms for text in arguments}
    constants = sorted(texts.union(facts.constants))
    codes = {text: code for code, text in enumerate(constants)}
    recoded = np.array([codes[text] for text in facts.constants], np.int32)
    tables = {key: replace(table, arguments=recoded[table.arguments]) for key, table in facts.tables.items()}
    for key, atoms in added.items():
        table, count = tables[key], len(atoms)
        tables[key] = replace(
            table,
            predicate=replace(table.predicate, sources=(*table.predicate.sources, source)),
            arguments=np.vstack(
                [table.arguments, np.array([[codes[text] for text in row] for row in atoms], np.int32)]
            ),
            values=np.append(table.values, list(atoms.values())),
            truth=np.append(table.truth, np.full(count, np.nan)),
            sources=np.append(table.sources, np.full(count, len(table.predicate.sources), np.int32)),
            lines=np.append(table.lines, np.zeros(count, np.int32)),
        )
        tables[key] = sorted_table(tables[key])
    return replace(facts, constants=constants, tables=numbered(tables.values()))


def with_values(facts: Facts, atoms: Ints, values: Floats) -> Facts:
    """The atoms must be observations."""
    changed = facts.values.copy()
    changed[atoms] = values
    return replace(facts, tables={key: replace(t, values=changed[atoms_of(t)]) for key, t in facts.tables.items()})


def sorted_table(table: Table) -> Table:
    rows = np.lexsort(table.arguments.T[::-1])
    return replace(
        table,
        arguments=table.arguments[rows],
        values=table.values[rows],
        truth=table.truth[rows],
        sources=table.sources[rows],
        lines=table.lines[rows],
    )


def numbered(tables: Iterable[Table]) -> dict[str, Table]:
    """The tables by key, with their atoms numbered in this order."""
    by_key, first_atom = {}, 0
    for table in tables:
        by_key[table.predicate.key] = replace(table, first_atom=first_atom)
        first_atom += len(table)
    return by_key


def atoms_of(table: Table) -> slice:
    return slice(table.first_atom, table.first_atom + len(table))


def counterparts(facts: Facts, other: Facts) -> Ints:
    """For each atom of `facts`, the number of the same atom in `other`, or -1."""
    codes = codes_in(other, facts.constants)
    found = np.full(len(facts.values), -1)
    for key, table in facts.tables.items():
        theirs = other.tables.get(key)
        if theirs is None or theirs.predicate.arity != table.predicate.arity:
            continue
        arguments = codes[table.arguments]
        if np.array_equal(arguments, theirs.arguments):
            rows: Ints = np.arange(len(table))
        else:
            rows = find_rows(theirs.arguments, arguments, len(other.constants))
        found[atoms_of(table)] = np.where(rows < 0, -1, theirs.first_atom + rows)
    return found


def codes_in(facts: Facts, constants: Sequence[str]) -> Ints:
    """The code of each constant. One that no atom holds gets the first code that is not in use."""
    if constants == facts.constants:
        return np.arange(len(constants))
    codes = {text: code for code, text in enumerate(facts.constants)}
    return np.array([codes.get(text, len(codes)) for text in constants], np.intp)


def find_rows(rows: Ints, wanted: Ints, highest_code: int) -> Ints:
    """For each row of codes in `wanted`, the position of the last equal one among `rows`, or -1."""
    index = Index(np.arange(len(rows))[::-1], list(rows.T), highest_code + 1)
    return index.firsts[index.groups(list(wanted.T), len(wanted))]
