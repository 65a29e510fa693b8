"""The types that `///` comments declare for constants, and give to the arguments of predicates."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from psl_lsp.source import Span
from psl_lsp.syntax.docs import Docs, Note
from psl_lsp.syntax.document import Fragment
from psl_lsp.syntax.tokens import NAME, STRING, unquote

_MEMBER = re.compile(rf"(?P<constant>{STRING})|(?P<type>{NAME})(?![^\s,])|(?P<data>\*)|[^\s,]+")


class Members(NamedTuple):
    """Of a type and those that it includes: the listed constants, and the types that take theirs from the data."""

    constants: frozenset[str]
    from_data: frozenset[str]

    def overlaps(self, other: "Members") -> bool:
        return not (self.constants.isdisjoint(other.constants) and self.from_data.isdisjoint(other.from_data))


@dataclass
class Type:
    """One declaration. `strays` are the words in its list that are neither a constant nor a name."""

    note: Note
    constants: list[str] = field(default_factory=list)
    included: list[Fragment] = field(default_factory=list)
    from_data: bool = False
    strays: list[Fragment] = field(default_factory=list)


@dataclass
class Types:
    """`signatures` are the `@signature` and `@targets` notes, by predicate key. The first of each name counts."""

    declared: dict[str, Type] = field(default_factory=dict)
    signatures: dict[str, Note] = field(default_factory=dict)
    _members: dict[str, Members] = field(default_factory=dict)

    def of_arguments(self, key: str, arity: int) -> list[str]:
        """Empty unless the predicate has a signature that fits, and all its types are declared."""
        note = self.signatures.get(key)
        names = [parameter.text for parameter in note.parameters] if note else []
        return names if len(names) == arity and all(name in self.declared for name in names) else []

    def reach(self, name: str) -> list[str]:
        """A declared type, and all that it includes at any depth."""
        names, seen = [name], {name}
        for outer in names:
            inner = {word.text for word in self.declared[outer].included if word.text in self.declared} - seen
            names += sorted(inner)
            seen |= inner
        return names

    def members(self, name: str) -> Members:
        if name not in self._members:
            types = {inner: self.declared[inner] for inner in self.reach(name)}
            self._members[name] = Members(
                frozenset(constant for found in types.values() for constant in found.constants),
                frozenset(inner for inner, found in types.items() if found.from_data),
            )
        return self._members[name]


def read_types(docs: Docs) -> Types:
    types = Types()
    for note in docs.notes:
        if note.tag == "type":
            types.declared.setdefault(note.name, _type(note))
        elif note.tag in ("signature", "targets"):
            types.signatures.setdefault(note.name.upper(), note)
    return types


def _type(note: Note) -> Type:
    found = Type(note, from_data=not note.text)
    for line in note.lines:
        for match in _MEMBER.finditer(line.excerpt.text, *line.span):
            if match["constant"]:
                found.constants.append(unquote(match[0]))
            elif match["data"]:
                found.from_data = True
            else:
                (found.included if match["type"] else found.strays).append(Fragment(line.excerpt, Span(*match.span())))
    return found
