"""Grounding as the language's definition words it: try every constant for every variable."""

from collections import Counter
from itertools import product
from typing import NamedTuple

from tests.differential.models import CONSTANTS, OPEN


class Row(NamedTuple):
    """A ground rule, with its observations folded into the constant. Rounded, so that rows can be compared."""

    coefficients: tuple
    constant: float
    equality: bool

    @classmethod
    def of(cls, entries, constant, equality):
        merged = Counter()
        for atom, coefficient in entries:
            merged[atom] += coefficient
        rounded = sorted((atom, round(float(coefficient), 4)) for atom, coefficient in merged.items())
        return cls(tuple(entry for entry in rounded if entry[1]), round(float(constant), 4), bool(equality))


def groundings(rule, values):
    """Each grounding as `(entries, constant)` with its observations still among the entries, none dropped yet."""
    variables = sorted({argument for _, atom, _ in rule.terms for argument in atom.arguments if argument.isalpha()})
    for constants in product(CONSTANTS, repeat=len(variables)):
        binding = dict(zip(variables, constants, strict=True))
        matches = [list(_matches(atom, binding, values if binds else None)) for _, atom, binds in rule.terms]
        if not all(matches) or not all(guard.value(binding) for guard in rule.guards):
            continue
        kept = [
            [full for full in found if all(passes.value(full) for name, passes in rule.filters if name in full)]
            for found in matches
        ]
        counts = {
            name: len(left)
            for found, left in zip(matches, kept, strict=True)
            for name in found[0].keys() - binding.keys()
        }
        entries = [
            (atom.under(full), coefficient(counts))
            for (coefficient, atom, _), left in zip(rule.terms, kept, strict=True)
            for full in left
        ]
        yield entries, rule.constant(counts)


def ground(rule, values):
    """The rows of a rule, the atoms it lacks as targets, and how many groundings the observations alone break."""
    rows, missing, broken = [], set(), 0
    for entries, constant in groundings(rule, values):
        known = {atom: values.get(atom, None if atom[0] in OPEN else 0) for atom, _ in entries}
        unknown = [(atom, coefficient) for atom, coefficient in entries if known[atom] is None]
        constant += sum(coefficient * (known[atom] or 0) for atom, coefficient in entries)
        if rule.logical:
            settled = any(known[atom] == (0 if sign > 0 else 1) for atom, sign in entries)
            trivial = settled or any((atom, -sign) in unknown for atom, sign in unknown)
        else:
            trivial = not rule.equality and len(entries) == 1 and constant + sum(max(c, 0) for _, c in unknown) <= 0
        unlisted = {atom for atom, _ in unknown if atom not in values}
        if trivial or not entries:
            continue
        if not unknown:
            broken += rule.weight is None and (abs(constant) if rule.equality else constant) > 1e-5
        elif unlisted:
            missing |= unlisted
        else:
            rows.append(Row.of(unknown, constant, rule.equality))
    return rows, missing, broken


def _matches(atom, binding, listed):
    summed = [argument[1:] for argument in atom.arguments if argument.startswith("+")]
    for constants in product(CONSTANTS, repeat=len(summed)):
        full = binding | dict(zip(summed, constants, strict=True))
        if listed is None or atom.under(full) in listed:
            yield full
