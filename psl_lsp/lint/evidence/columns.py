"""Constants and variables of a rule that can match nothing, judging by single columns of the data."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from psl_lsp.arrays import Ints
from psl_lsp.engine.grounding.catalog import Catalog, Selection
from psl_lsp.lint.evidence.wording import constant_text
from psl_lsp.model.forms import LinearForm
from psl_lsp.spelling import nearest
from psl_lsp.syntax.tree import Argument, Atom, Comparison, Constant, Variable

# Comparing spellings is slow, and among more constants than this some will always look alike.
_MAX_SPELLINGS = 5_000

_overlaps: WeakKeyDictionary[Catalog, dict[object, bool]] = WeakKeyDictionary()


class Slot(NamedTuple):
    """An argument of an atom in a rule. If the atom `binds`, the rule has no grounding without a match for it."""

    atom: Atom
    position: int
    binds: bool

    @property
    def argument(self) -> Argument:
        return self.atom.arguments[self.position]

    @property
    def column(self) -> tuple[str, int]:
        return self.atom.key, self.position

    def __str__(self) -> str:
        name = f"`{self.atom.name}`"
        return name if len(self.atom.arguments) == 1 else f"argument {self.position + 1} of {name}"


class Stranger(NamedTuple):
    """A constant that the column of a slot lacks. It fills that slot, or else stands in `comparison`."""

    constant: Constant
    slot: Slot
    comparison: Comparison | None = None


def strangers(form: LinearForm, catalog: Catalog) -> Iterator[Stranger]:
    if not form.rule.all(Constant):
        return
    for slot in _slots(form, catalog):
        if isinstance(slot.argument, Constant) and not holds(catalog, slot, slot.argument.value):
            yield Stranger(slot.argument, slot)
    slots = slots_by_variable(form, catalog) if form.rule.all(Comparison) else {}
    for comparison in form.rule.all(Comparison):
        for variable, constant in ((comparison.left, comparison.right), (comparison.right, comparison.left)):
            if isinstance(variable, Variable) and isinstance(constant, Constant) and comparison.operator != "%":
                sources = [slot for slot in slots.get(variable.name, ()) if slot.binds]
                if sources and not any(holds(catalog, slot, constant.value) for slot in sources):
                    yield Stranger(constant, sources[0], comparison)


def slots_by_variable(form: LinearForm, catalog: Catalog) -> dict[str, list[Slot]]:
    """One for each column that a variable stands in, those that bind first."""
    columns: dict[str, dict[tuple[str, int], Slot]] = defaultdict(dict)
    for slot in sorted(_slots(form, catalog), key=lambda slot: not slot.binds):
        if not isinstance(argument := slot.argument, Constant):
            columns[argument.name].setdefault(slot.column, slot)
    return {name: list(slots.values()) for name, slots in columns.items()}


def joined_slots(form: LinearForm, catalog: Catalog) -> Iterator[tuple[Slot, Slot]]:
    """The pairs of columns that share a variable. The first of the two binds."""
    return (pair for slots in slots_by_variable(form, catalog).values() for pair in _pairs(slots))


def disjoint_slots(form: LinearForm, catalog: Catalog) -> Iterator[tuple[Slot, Slot]]:
    """For each variable, the first of its joined pairs whose columns share no constant."""
    for slots in slots_by_variable(form, catalog).values():
        yield from islice((pair for pair in _pairs(slots) if not overlap(catalog, *pair)), 1)


def overlap(catalog: Catalog, first: Slot, second: Slot) -> bool:
    # Many rules join the same few columns.
    known = _overlaps.setdefault(catalog, {})
    if (columns := (first.column, second.column)) not in known:
        known[columns] = bool(_occur(catalog, codes_in(catalog, second), first).any())
    return known[columns]


def better_slot(catalog: Catalog, slot: Slot, partner: Slot) -> Slot | None:
    """Another argument of the same atom that does share constants with the partner, as if the order were wrong."""
    others = (slot._replace(position=position) for position in range(len(slot.atom.arguments)))
    return next(
        (other for other in others if other.column != partner.column and overlap(catalog, other, partner)), None
    )


def codes_in(catalog: Catalog, slot: Slot) -> Ints:
    """The distinct constants of a slot's column."""
    rows = catalog.index(Selection(slot.atom.key), (slot.position,)).firsts[:-1]
    return catalog.column(*slot.column).take(rows)


def sample_of(catalog: Catalog, slot: Slot) -> str:
    """The first constants of a column, for a message."""
    codes = codes_in(catalog, slot)
    texts = [constant_text(catalog.facts.constants[code]) for code in codes[:2].tolist()]
    return ", ".join([*texts, "…"] if len(codes) > 2 else texts)


def holds(catalog: Catalog, slot: Slot, constant: str) -> bool:
    code = catalog.facts.code(constant, catalog.facts.tables[slot.atom.key].predicate.types[slot.position])
    return code is not None and bool(_occur(catalog, np.array([code]), slot)[0])


def likely_spelling(catalog: Catalog, stranger: Stranger) -> str | None:
    """Names that differ only in a number, like `user1` and `user2`, are no misspellings of each other."""
    codes, word = codes_in(catalog, stranger.slot), stranger.constant.value
    if len(codes) > _MAX_SPELLINGS:
        return None
    constants = (catalog.facts.constants[code] for code in codes.tolist())
    return nearest(word, (constant for constant in constants if _digits(constant) == _digits(word)))


def _slots(form: LinearForm, catalog: Catalog) -> list[Slot]:
    """Those of tables with rows: an empty table is a finding of its own."""
    binding = {term.atom.span for term in form.terms if term.binds}
    return [
        Slot(atom, position, atom.span in binding)
        for atom in form.rule.all(Atom)
        if len(catalog.facts.tables[atom.key])
        for position in range(len(atom.arguments))
    ]


def _pairs(slots: list[Slot]) -> Iterator[tuple[Slot, Slot]]:
    return (pair for pair in combinations(slots, 2) if pair[0].binds)


def _occur(catalog: Catalog, codes: Ints, slot: Slot) -> Ints:
    index = catalog.index(Selection(slot.atom.key), (slot.position,))
    return index.sizes.take(index.groups([codes], len(codes)))


def _digits(word: str) -> str:
    return "".join(filter(str.isdigit, word)).lstrip("0")
