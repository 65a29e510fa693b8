"""Estimates the alignment scores and the sound transition matrix from a word list and its tree."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from psl_lsp import Progress, UsageError, listed, silent
from soinen_model.lexicon.alignment import align
from soinen_model.lexicon.cognates import cognacy, concept_groups, detect_cognates, learn_scorer
from soinen_model.lexicon.comparison import Comparison
from soinen_model.lexicon.layout import Floats
from soinen_model.lexicon.reading.entries import name_key
from soinen_model.lexicon.sankoff import Lineages
from soinen_model.lexicon.scores import FEATURE_SCORES, Inventory, SoundScores, chance_counts, revised
from soinen_model.lexicon.sounds import sound
from soinen_model.lexicon.transitions import TransitionMatrix
from soinen_model.lexicon.trees import Node
from soinen_model.lexicon.words import GAP, AlignedSet, WordList

_ROUNDS = 3
_CAUTION = 30.0
# Rarer sounds are better served by their features.
_LEAST_SIGHTINGS = 30
# Between two languages with a smaller share of similar words, most of the likeness is chance.
_LEAST_KINSHIP = 0.15


def estimate(words: WordList, tree: Node, progress: Progress = silent) -> tuple[SoundScores, TransitionMatrix]:
    """Starts from phonetic features, not from the shipped tables. Cognates are detected unless the list has some."""
    lineages = Lineages(tree)
    nodes = _place_languages(words, lineages)
    scores = estimate_scores(words, progress)
    scorer = learn_scorer(words, scores, progress)
    sets = [one for one in words.cognate_sets or detect_cognates(words, scorer, progress) if len(one.languages) > 1]
    counts = _count_changes(align(words, sets, scorer, progress), lineages, nodes, scores, progress)
    return scores, TransitionMatrix(scores.sounds, transition_beliefs(counts))


def estimate_scores(words: WordList, progress: Progress = silent) -> SoundScores:
    """Pointwise mutual information of the sounds in likely cognates, which are found anew in each round."""
    sightings = Counter(sound(symbol).plain for form in words.forms for symbol in form.sounds)
    common = [plain for plain, count in sightings.items() if count >= _LEAST_SIGHTINGS]
    everything = Inventory("", (GAP, *sorted(plain for plain in common if sound(plain).kind in ("vowel", "consonant"))))
    if len(everything.sounds) == 1:
        raise UsageError(f"The list is too short to estimate from: no sound occurs {_LEAST_SIGHTINGS} times.")
    prior = FEATURE_SCORES(everything, everything)
    scores = SoundScores(everything.sounds, prior)
    comparison = Comparison(words, concept_groups(words), progress)
    places = {own: [scores.place(symbol) for symbol in own.sounds] for own in comparison.inventories.values()}
    for done in range(_ROUNDS):
        progress("Estimating scores", done / _ROUNDS)
        distances = comparison.distances(scores)
        # The last row and column collect the sounds that the table lacks.
        observed, expected = np.zeros((2, len(prior) + 1, len(prior) + 1))
        for languages in comparison.language_pairs:
            first, second, shares = languages.first, languages.second, cognacy(distances[languages.pairs])
            if first != second and shares.mean() >= _LEAST_KINSHIP:
                counts, cells = comparison.count(languages, shares), np.ix_(places[first], places[second])
                np.add.at(observed, cells, counts)
                frequencies = comparison.frequencies[first.language], comparison.frequencies[second.language]
                np.add.at(expected, cells, chance_counts(counts, *frequencies))
        observed, expected = ((table + table.T)[:-1, :-1] for table in (observed, expected))
        scores = SoundScores(everything.sounds, revised(prior, observed, expected, _CAUTION))
    return scores


def transition_beliefs(counts: Floats) -> Floats:
    """Equations 4.5 to 4.7 of Daneyko (2020), from the counts by language, older sound and newer sound."""
    totals = counts.sum(axis=(1, 2))
    innovativeness = (totals - np.einsum("lss->l", counts)) / np.maximum(totals, 1)
    # The upper half of the logistic curve, 2 / (1 + exp(-x)) - 1, is tanh(x / 2).
    by_language = np.tanh(innovativeness[:, None, None] * counts / 2)
    beliefs: Floats = np.tanh(0.1 * by_language.sum(axis=0) / 2)
    return beliefs


def _place_languages(words: WordList, lineages: Lineages) -> dict[str, int]:
    """The node of each language, which bears its id or its name. A leaf wins over an ancestor of the same name."""
    ranked = sorted(enumerate(lineages.nodes), key=lambda item: not item[1].children)
    numbers = {name_key(node.name): number for number, node in ranked}
    nodes = {key: numbers.get(name_key(key), numbers.get(name_key(name), -1)) for key, name in words.languages.items()}
    if missing := [f"`{key}`" for key, node in nodes.items() if node < 0]:
        raise UsageError(
            f"The tree lacks {listed(missing[:10], total=len(missing))}. Add them, or select other languages."
        )
    if len(nodes) < 2:
        raise UsageError("Estimation needs at least two languages.")
    return nodes


def _count_changes(
    sets: Sequence[AlignedSet], lineages: Lineages, nodes: dict[str, int], scores: SoundScores, progress: Progress
) -> Floats:
    size = len(scores.sounds) + 1
    # A change costs what the two sounds lose against matching themselves. The last place is for sounds that are rare.
    padded = np.pad(scores.values, (0, 1), constant_values=-2.0)
    own = np.maximum(padded.diagonal(), 1.0)
    costs = np.maximum((own[:, None] + own) / 2 - padded, 0.1) * (1 - np.eye(size))
    counts = np.zeros((len(lineages.nodes), size, size))
    for done, aligned in enumerate(sets):
        progress("Reconstructing", done / len(sets))
        attested = {
            nodes[member.form.language]: np.array([scores.place(symbol) for symbol in row])
            for member, row in zip(aligned.members, aligned.rows, strict=True)
            if not member.form.loan
        }
        if len(attested) > 1:
            for node, older, newer in lineages.changes(attested, costs):
                np.add.at(counts[node], (older, newer), 1)
    counts[:, 0, 0] = 0
    return counts[:, :-1, :-1]
