"""The words that each language may have had, and where it may have got them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from psl_lsp import Progress
from soinen_model.etymology.contacts import Contacts
from soinen_model.etymology.family import Family
from soinen_model.lexicon.comparison import Comparison
from soinen_model.lexicon.layout import Floats
from soinen_model.lexicon.scores import general_scores
from soinen_model.lexicon.words import CognateSet, Form, Member, WordList

Key = tuple[str, ...]

_SPELLINGS_IN_NAME = 2


@dataclass(frozen=True)
class Word:
    """The forms of one cognate set that express one concept, sorted by language."""

    concept: str
    cognate_set: str
    forms: tuple[Form, ...]

    @property
    def name(self) -> str:
        spellings = Counter(form.spelling for form in self.forms)
        ranked = sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling))
        return " ~ ".join(ranked[:_SPELLINGS_IN_NAME])

    @property
    def constants(self) -> tuple[str, str]:
        """Languages, concepts and sets may all be numbered, and each constant has one display name."""
        return f"concept:{self.concept}", f"word:{self.cognate_set}"

    def key(self, language: str) -> Key:
        return language, *self.constants


@dataclass
class Ideas:
    """The atoms of the phase, by predicate."""

    observations: dict[str, dict[Key, float]] = field(default_factory=lambda: defaultdict(dict))
    targets: dict[str, set[Key]] = field(default_factory=lambda: defaultdict(set))

    def allow(self, predicate: str, key: Key, is_possible: bool) -> None:
        """An arithmetic rule needs all its atoms, so one that is impossible is listed at 0."""
        if is_possible:
            self.targets[predicate].add(key)
            self.observations[predicate].pop(key, None)
        else:
            self.observations[predicate][key] = 0.0


def words_of(words: WordList, sets: Sequence[CognateSet]) -> list[Word]:
    """A form with partial cognates goes with its longest part, and one without a set stands alone."""
    homes = {form.id: f"set-{form.id}" for form in words.forms}
    parts = (
        (len(member.positions), -member.positions[0], one.id, member.form.id) for one in sets for member in one.members
    )
    homes |= {form: name for _, _, name, form in sorted(parts)}
    groups = defaultdict(list)
    for form in sorted(words.forms, key=lambda form: (form.language, form.id)):
        groups[form.concept, homes[form.id]].append(form)
    return [Word(*key, tuple(forms)) for key, forms in sorted(groups.items())]


def generate(words: WordList, lexicon: Sequence[Word], family: Family, contacts: Contacts, progress: Progress) -> Ideas:
    progress("Comparing cognates", 0)
    comparison = Comparison(words, [list(map(Member.whole, word.forms)) for word in lexicon], progress)
    distances, start = comparison.distances(general_scores()).clip(0, 1), 0
    recorded = defaultdict(set)
    for form in words.forms:
        recorded[form.concept].add(form.language)
    ideas = Ideas()
    ideas.observations["Parent"] = dict.fromkeys(family.parents.items(), 1.0)
    for word in lexicon:
        size = len(word.forms)
        table = np.zeros((size, size))
        table[np.tril_indices(size, -1)] = distances[start : (start := start + size * (size - 1) // 2)]
        _propose(ideas, word, table + table.T, recorded[word.concept], family, contacts)
    ideas.observations["Estranged"] = _estrangement(ideas)
    return ideas


def _estrangement(ideas: Ideas) -> dict[Key, float]:
    """From 0 for a language that shares the words for half its concepts with its sisters, to 1 for none."""
    concepts, shared = (
        Counter(language for language, _ in {key[:2] for key in keys})
        for keys in (ideas.targets["UnknownOrigin"], ideas.observations["UnlikeKin"])
    )
    return {(language,): max(0.0, 1 - 2 * count / concepts[language]) for language, count in shared.items()}


def _propose(
    ideas: Ideas, word: Word, distances: Floats, recorded: set[str], family: Family, contacts: Contacts
) -> None:
    witnesses = _witnesses(word, recorded, family)

    def unlikeness(own: set[int], others: set[int]) -> float:
        return float(distances[np.ix_(list(own), list(others))].min())

    loans = 0
    for language, own in witnesses.items():
        key, parent = word.key(language), family.parents.get(language, "")
        if language in recorded:
            ideas.observations["Had"][key] = 1.0
        else:
            ideas.targets["Had"].add(key)
        donors = [donor for donor in contacts.get(language, ()) if witnesses.get(donor, own) - own]
        ideas.allow("Inherited", key, parent in witnesses)
        ideas.allow("Borrowed", key, bool(donors))
        ideas.targets["UnknownOrigin"].add(key)
        if kin := witnesses.get(parent, own) - own:
            ideas.observations["UnlikeKin"][key] = unlikeness(own, kin)
        for donor in donors:
            ideas.targets["BorrowedFrom"].add((*key, donor))
            ideas.observations["UnlikeDonor"][*key, donor] = unlikeness(own, witnesses[donor] - own)
        if donors and parent and parent not in witnesses:
            ideas.observations["Had"][word.key(parent)] = 0.0
        loans += len(donors)
    if loans > 1:
        ideas.observations["Wandering"][word.constants] = 1.0


def _witnesses(word: Word, recorded: set[str], family: Family) -> Mapping[str, set[int]]:
    """For each language that may have had the word, the places of the forms that stand for it.

    A language whose words for the concept are `recorded` speaks for itself, and any other through its descendants.
    """
    witnesses = defaultdict(set)
    for place, form in enumerate(word.forms):
        for language in family.lineage(form.language):
            if language != form.language and language in recorded:
                break
            witnesses[language].add(place)
    return dict(witnesses)
