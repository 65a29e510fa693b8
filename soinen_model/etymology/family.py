"""The languages of a word list with their ancestors."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from soinen_model.lexicon.reading.entries import choices, ids_by_name, name_key, quoted
from soinen_model.lexicon.trees import Node, bad_tree, read_tree
from soinen_model.lexicon.words import WordList

# Programs that infer trees write the support for a branch where its name would stand.
_SUPPORT = re.compile(r"[0-9.]+(/[0-9.]+)*")
# Glottolog writes `English [stan1293][eng]-l-`.
_GLOTTOLOG = re.compile(r"(.+?) \[(\w{4}[0-9]{4})\](?:\[(\w+)\])?(?:-l-)?")
# No other node joins the same two, so more are only for the reader.
_BRANCHES_IN_NAME = 4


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
            raise bad_tree(path, f"{quoted(key)} occurs twice. Give each node a name of its own.")
        names[key] = attested.get(key, key.replace("_", " "))
        if parent:
            parents[key] = parent
    if names.keys().isdisjoint(words.languages):
        hint = choices("", words.languages).replace("It has", "The word list has")
        raise bad_tree(path, f"The tree has no language of the word list, by id or by name. {hint}")
    return Family(names | attested, parents)


def _descend(node: Node, parent: str | None, known: Mapping[str, str]) -> Iterator[tuple[Node, str | None]]:
    yield node, parent
    key = _id(node, known)
    for child in node.children:
        yield from _descend(child, key, known)


def _id(node: Node, known: Mapping[str, str]) -> str:
    """An ancestor without a name is called after a language of each branch, in whatever order the tree has them."""
    is_support = node.children and _SUPPORT.fullmatch(node.name) and node.name not in known
    if node.name and not is_support:
        labels = [*filter(None, match.groups())] if (match := _GLOTTOLOG.fullmatch(node.name)) else [node.name]
        return next((known[key] for key in map(name_key, reversed(labels)) if key in known), labels[0])
    if len(node.children) == 1:
        return f"Pre-{_id(node.children[0], known)}"
    firsts = (min(_id(leaf, known) for leaf in child.walk() if not leaf.children) for child in node.children)
    return "-".join(["Proto", *sorted(firsts)[:_BRANCHES_IN_NAME]])
