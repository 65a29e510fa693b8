"""The languages of a word list with their ancestors, and who may have borrowed from whom."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from psl_lsp import Diagnostic, Location, ModelError
from soinen_model.lexicon.reading.entries import choices, columns_named, quoted
from soinen_model.lexicon.reading.grids import Row
from soinen_model.lexicon.trees import Node, read_tree
from soinen_model.lexicon.words import WordList
from soinen_model.tables import bad_table, ids_by_name, name_key, read_table

Contacts = Mapping[str, Sequence[str]]
"""The donors of each language that has any."""

_DONORS = ("donor", "source", "from", "lender")
_RECIPIENTS = ("recipient", "target", "to", "borrower", "receiver")
_ARROW = re.compile(r"\s*(?:[-=]*>|→)\s*")


@dataclass(frozen=True)
class Family:
    """Each language comes after its parent. One of the word list that the tree lacks has no relatives."""

    names: Mapping[str, str]
    parents: Mapping[str, str]

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {language: [] for language in self.names}
        for child, parent in self.parents.items():
            children[parent].append(child)
        return children

    def lineage(self, language: str) -> list[str]:
        """The language, its parent, and so on."""
        stages = [language]
        while stages[-1] in self.parents:
            stages.append(self.parents[stages[-1]])
        return stages


def read_family(path: Path, words: WordList) -> Family:
    """A node that is named like a language of the word list is that language, even if it has children."""
    attested = {**words.all_languages, **words.languages}
    known = ids_by_name(attested)
    names: dict[str, str] = {}
    parents: dict[str, str] = {}
    for node, parent in _descend(read_tree(path), None, known):
        if (key := _id(node, known)) in names:
            raise _bad_tree(path, f"{quoted(key)} occurs twice. Give each node a name of its own.")
        names[key] = attested.get(key, key.replace("_", " "))
        if parent:
            parents[key] = parent
    if names.keys().isdisjoint(words.languages):
        hint = choices("", words.languages).replace("It has", "The word list has")
        raise _bad_tree(path, f"The tree has no language of the word list, by id or by name. {hint}")
    return Family(names | attested, parents)


def read_contacts(path: Path, family: Family) -> Contacts:
    """Without a header, the donor comes first. Raises `ModelError`."""
    header, rows = read_table(path, lambda cells: all(columns_named(cells, names) for names in (_DONORS, _RECIPIENTS)))
    known = ids_by_name(family.names)
    donors = defaultdict(set)
    for row in rows:
        pair = _two_names(row, header)
        if len(pair) != 2 or not all(pair):
            message = "Expected a donor and a recipient. Other columns and titles need the header `donor`, `recipient`."
            raise bad_table(path, message, row.line)
        for name in pair:
            if name_key(name) not in known:
                raise bad_table(path, f"The tree has no {quoted(name)}. {choices(name, family.names)}", row.line)
        donor, recipient = (known[name_key(name)] for name in pair)
        if recipient in family.lineage(donor):
            raise bad_table(path, f"{quoted(pair[1])} cannot borrow from itself or from a descendant.", row.line)
        donors[recipient].add(donor)
    return {recipient: sorted(own) for recipient, own in sorted(donors.items())}


def _two_names(row: Row, header: Row | None) -> list[str]:
    if header:
        return [
            row.cells[header.cells.index(columns_named(header.cells, names)[0])] for names in (_DONORS, _RECIPIENTS)
        ]
    cells = [name for cell in row.cells for name in _ARROW.split(cell) if name]
    return cells[0].split() if len(cells) == 1 else cells


def _descend(node: Node, parent: str | None, known: Mapping[str, str]) -> Iterator[tuple[Node, str | None]]:
    yield node, parent
    key = _id(node, known)
    for child in node.children:
        yield from _descend(child, key, known)


def _id(node: Node, known: Mapping[str, str]) -> str:
    """An ancestor without a name is called after a language of each branch, in whatever order the tree has them."""
    if node.name:
        return known.get(name_key(node.name), node.name)
    if len(node.children) == 1:
        return f"Pre-{_id(node.children[0], known)}"
    firsts = (min(_id(leaf, known) for leaf in child.walk() if not leaf.children) for child in node.children)
    return "-".join(["Proto", *sorted(firsts)])


def _bad_tree(path: Path, message: str) -> ModelError:
    return ModelError([Diagnostic("bad-tree", "error", message, Location(path))])
