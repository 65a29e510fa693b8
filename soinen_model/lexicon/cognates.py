"""Finds cognates among the words for each concept, by IWDSC (Dellert 2018) and UPGMA."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from psl_lsp import Progress, silent
from soinen_model.lexicon import kernels
from soinen_model.lexicon.comparison import Comparison, LanguagePair
from soinen_model.lexicon.layout import Floats
from soinen_model.lexicon.scores import Inventory, Scorer, chance_counts, general_scores, revised
from soinen_model.lexicon.words import CognateSet, Member, WordList

# Words are cognate up to this distance, plus the share of likely cognates between their two languages.
THRESHOLD = 0.45
_KINSHIP_OF_SYNONYMS = 0.3
_ROUNDS = 2
_CAUTION = 4.0
_LIKELY = 0.7
_DOUBT = 0.1
_STAGE = "Finding cognates"


def cognate_sets(
    words: WordList, progress: Progress = silent, *, scorer: Scorer | None = None
) -> tuple[CognateSet, ...]:
    """The sets that the list gives, and detected ones for the concepts of which it judges no word."""
    if judges_all(words):
        return words.cognate_sets
    judged, detected = _judged(words), detect_cognates(words, scorer, progress)
    return (*words.cognate_sets, *(one for one in detected if one.members[0].form.concept not in judged))


def judges_all(words: WordList) -> bool:
    """Whether the list has cognate sets for every concept, so that none need be detected."""
    return _judged(words).issuperset(words.concepts)


def detect_cognates(
    words: WordList, scorer: Scorer | None = None, progress: Progress = silent
) -> tuple[CognateSet, ...]:
    """Puts every form into one set, which is named after its first. By default, scores come from `learn_scorer`."""
    groups = concept_groups(words)
    comparison = Comparison(words, groups, progress)
    distances = comparison.distances(scorer or _learn(comparison, general_scores(), progress))
    for first, second, pairs in comparison.language_pairs:
        # The same likeness is more often chance between distant languages than between close ones.
        distances[pairs] -= _KINSHIP_OF_SYNONYMS if first == second else cognacy(distances[pairs]).mean()
    members = [member for group in groups for member in group]
    sizes, clusters = np.zeros((2, len(members)), np.int64)
    comparison.library.bind(
        kernels.cluster, comparison.group_starts, len(groups), distances, THRESHOLD, sizes, clusters
    )()
    sets = defaultdict(list)
    for member, cluster in zip(members, clusters.tolist(), strict=True):
        sets[member.form.concept, cluster].append(member)
    return tuple(CognateSet(f"set-{found[0].form.id}", tuple(found)) for found in sets.values())


def learn_scorer(words: WordList, prior: Scorer | None = None, progress: Progress = silent) -> Scorer:
    """Scores for each two languages of the list, from the sounds that meet in their likely cognates."""
    return _learn(Comparison(words, concept_groups(words), progress), prior or general_scores(), progress)


def concept_groups(words: WordList) -> list[list[Member]]:
    groups = defaultdict(list)
    for form in sorted(words.forms, key=lambda form: (form.concept, form.language, form.sounds, form.id)):
        groups[form.concept].append(Member.whole(form))
    return list(groups.values())


def cognacy(distances: Floats) -> Floats:
    """How far pairs of words count as cognates when scores are learned from them."""
    shares: Floats = (1 + np.tanh((_LIKELY - distances) / (2 * _DOUBT))) / 2
    return shares


@dataclass(frozen=True)
class _LearnedScores:
    tables: Mapping[tuple[Inventory, Inventory], Floats]
    prior: Scorer

    def __call__(self, first: Inventory, second: Inventory) -> Floats:
        table = self.tables.get((first, second))
        return self.prior(first, second) if table is None else table


def _judged(words: WordList) -> set[str]:
    return {member.form.concept for given in words.cognate_sets for member in given.members}


def _learn(comparison: Comparison, prior: Scorer, progress: Progress) -> Scorer:
    ideal = comparison.ideal_scores(prior)
    tables = {}
    for done, languages in enumerate(comparison.language_pairs):
        progress(_STAGE, done / len(comparison.language_pairs))
        if languages.first != languages.second:
            tables[languages.first, languages.second] = _learn_pair(comparison, languages, prior, ideal)
    return _LearnedScores(tables, prior)


def _learn_pair(comparison: Comparison, languages: LanguagePair, prior: Scorer, ideal: Floats) -> Floats:
    scores = general = prior(languages.first, languages.second)
    frequencies = [comparison.frequencies[inventory.language] for inventory in (languages.first, languages.second)]
    for _ in range(_ROUNDS):
        counts = comparison.count(languages, cognacy(comparison.align(languages, scores, ideal)))
        scores = revised(general, counts, chance_counts(counts, *frequencies), _CAUTION)
    return scores
