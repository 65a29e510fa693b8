"""What a variable was meant to be: another variable, or a constant."""

import re
from collections import Counter
from collections.abc import Iterable
from string import digits

from psl_lsp.spelling import nearest
from psl_lsp.syntax.tree import Atom, Rule, SummationVariable, Variable

# Authors tell related variables apart by a number or a capital: `Item` and `Item2`, `UserA` and `UserB`.
_MARKS = re.compile(r"[0-9_]|[A-Z](?![a-z])")
_SHORTEST_WORD = 4
# A rule with more is the work of a program.
_MAX_VARIABLES = 50


def slips(rule: Rule) -> list[tuple[Variable, str]]:
    """The variables that occur once and look like another, each with the name that was probably meant."""
    summed = {variable.name for variable in rule.all(SummationVariable)}
    variables = [variable for variable in rule.all(Variable) if variable.name not in summed]
    counts = Counter(variable.name for variable in variables)
    if not 1 < len(counts) <= _MAX_VARIABLES:
        return []
    found = []
    # Of two that each occur once, the later is the slip. Two in one atom differ on purpose.
    for variable in (variable for variable in variables if counts[variable.name] == 1):
        beside = next((atom.arguments for atom in rule.all(Atom) if variable in atom.arguments), ())
        apart = counts.keys() - {other.name for other in beside if isinstance(other, Variable)}
        likelier = (other.name for other in variables if counts[other.name] > 1 or other.span < variable.span)
        others = [name for name in likelier if name in apart]
        if meant := meant_variable(variable.name, others):
            found.append((variable, meant))
    return found


def meant_variable(name: str, others: Iterable[str]) -> str | None:
    """One that differs only in the case of its letters, or by a slip within a word."""
    names = [other for other in others if other != name]
    if same := [other for other in names if other.lower() == name.lower()]:
        return same[0]
    marks = _MARKS.findall(name)
    alike = [
        other
        for other in names
        if len(other) >= _SHORTEST_WORD and abs(len(other) - len(name)) <= 1 and _MARKS.findall(other) == marks
    ]
    return nearest(name, alike, likeness=0.75) if alike else None


def lone_sibling(name: str, rule: Rule) -> str | None:
    """The one variable that occurs once and differs from this only in its number, as `Item2` does from `Item3`."""
    counts = Counter(variable.name for variable in rule.all(Variable))
    stem = name.rstrip(digits)
    lone = [other for other, count in counts.items() if count == 1 and other != name and other.rstrip(digits) == stem]
    return lone[0] if len(lone) == counts[name] == 1 else None


def is_word(name: str) -> bool:
    """Not a letter, or a letter with a number."""
    return len(name.rstrip(digits)) > 1


def looks_like_a_constant(name: str, rule: Rule) -> bool:
    """A word in lower case, in a rule whose author starts variables in upper case."""
    return is_word(name) and name[0].islower() and any(variable.name[0].isupper() for variable in rule.all(Variable))
