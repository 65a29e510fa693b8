"""Concept networks: which meanings tend to be expressed by a word that is built on the word for another."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from psl_lsp import Diagnostic, counted
from soinen_model.lexicon.reading.entries import columns_named, ids_by_name, name_key, warning
from soinen_model.lexicon.words import WordList
from soinen_model.tables import bad_table, read_number, read_table

Network = dict[tuple[str, str], float]
"""The strength of the link from a base concept to a derived one, from 0 to 1."""

_BASES = ("base", "source", "from", "baseid", "sourceid")
_DERIVED = ("derived", "target", "to", "derivedid", "targetid")
_WEIGHTS = ("weight", "strength", "belief")
_COUNTS = ("count", "families", "languages", "overtmarking")
_MAX_COUNT = 1e6
# A shorter word starts many others by chance, and so does any word in a single language.
_SHORTEST_BASE = 3
_FEWEST_LANGUAGES = 2


def read_network(path: Path, concepts: Mapping[str, str]) -> tuple[Network, list[Diagnostic]]:
    """Links between concepts that the word list lacks are passed over, with a warning. Raises `ModelError`."""
    header, rows = read_table(path, lambda cells: all(_columns(cells, names) for names in (_BASES, _DERIVED)))
    if not header:
        raise bad_table(path, "A concept network needs a header with the columns `base` and `derived`.")
    bases, derived, weights, counts = (_columns(header.cells, one) for one in (_BASES, _DERIVED, _WEIGHTS, _COUNTS))
    known = ids_by_name(concepts)
    network: Network = {}
    strays = []
    for row in rows:
        if weights or not counts:
            strength = read_number(path, row, weights[0], 1) if weights else 1.0
        else:
            strength = _strength(read_number(path, row, counts[0], _MAX_COUNT))
        base, concept = (known.get(name_key(row.cells[columns[0]])) for columns in (bases, derived))
        if base and concept:
            network[base, concept] = max(strength, network.get((base, concept), 0))
        else:
            strays.append(row.line)
    if not network:
        raise bad_table(path, "No row links two concepts of the word list, by name or by id.", header.line)
    message = f"Left out for naming a concept that the word list lacks: {counted(len(strays), 'link')}, such as this."
    return network, [warning("unknown-constant", path, message, line) for line in strays[:1]]


def count_network(others: WordList, concepts: Mapping[str, str], without: Collection[str] = ()) -> Network:
    """Counts the languages in which the word for one concept starts that for another. Concepts go by their names.

    `without` has the ids or names of languages that do not count.
    """
    own = {name_key(name): key for key, name in concepts.items()}
    left_out = set(map(name_key, without))
    witnessing = {key for key, name in others.languages.items() if left_out.isdisjoint(map(name_key, (key, name)))}
    meanings: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
    for form in others.forms:
        if form.language in witnessing and (concept := own.get(name_key(others.concepts[form.concept]))):
            meanings[form.language, form.sounds].add(concept)
    witnesses = defaultdict(set)
    for (language, sounds), derived in meanings.items():
        for length in range(_SHORTEST_BASE, len(sounds)):
            for base in meanings.get((language, sounds[:length]), ()):
                for concept in derived - {base}:
                    witnesses[base, concept].add(language)
    return {link: _strength(len(seen)) for link, seen in witnesses.items() if len(seen) >= _FEWEST_LANGUAGES}


def _strength(count: float) -> float:
    return count / (count + 1)


def _columns(header: Sequence[str], headings: Sequence[str]) -> list[int]:
    return list(map(header.index, columns_named(header, headings)))
