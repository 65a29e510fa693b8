"""Pairwise alignment of all words within groups, such as the words for one concept or those of one cognate set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from psl_lsp import Library, Progress, UsageError, silent
from soinen_model.lexicon import kernels
from soinen_model.lexicon.information import information
from soinen_model.lexicon.layout import Floats, Indices, Pairs, Words
from soinen_model.lexicon.scores import Inventory, Scorer
from soinen_model.lexicon.words import GAP, MAX_SOUNDS_IN_WORD, Form, Member, WordList

MAX_LANGUAGES = 300
MAX_GROUP = 500
MAX_PAIRS = 20_000_000
MAX_INVENTORY = 500
_libraries: list[Library] = []


class LanguagePair(NamedTuple):
    """Two inventories, and the numbers of the pairs of words that come from them."""

    first: Inventory
    second: Inventory
    pairs: Indices


class Comparison:
    """Holds the latest alignment of each pair. The members of each group must be sorted by language."""

    def __init__(self, words: WordList, groups: Sequence[Sequence[Member]], progress: Progress = silent) -> None:
        members = [member for group in groups for member in group]
        _check_size(words, groups)
        self.library = _library(progress)
        self.inventories: dict[str, Inventory] = {}
        self.frequencies: dict[str, Floats] = {}
        self.group_starts = _starts([len(group) for group in groups])
        self.words = self._encode(words.forms, members)
        blocks = [_pairs_among(len(group)) + start for group, start in zip(groups, self.group_starts, strict=False)]
        seconds, firsts = np.concatenate([np.zeros((2, 0), np.int64), *blocks], axis=1)
        starts = _starts(np.diff(self.words.starts)[firsts])
        self.pairs = Pairs(firsts.copy(), seconds.copy(), starts, np.zeros(starts[-1], np.int8))
        numbers = {language: number for number, language in enumerate(self.inventories)}
        self._languages = np.array([numbers[member.form.language] for member in members], np.int64)
        self.language_pairs = list(self._language_pairs())
        cells = (MAX_SOUNDS_IN_WORD + 1) ** 2
        self._best, self._moves = np.zeros(cells), np.zeros(cells, np.int8)

    def distances(self, scorer: Scorer) -> Floats:
        """Aligns all pairs. 0 is as good as a word does against itself, and 1 no better than chance."""
        ideal = self.ideal_scores(scorer)
        distances = np.zeros(len(self.pairs.firsts))
        for languages in self.language_pairs:
            distances[languages.pairs] = self.align(languages, scorer(languages.first, languages.second), ideal)
        return distances

    def ideal_scores(self, scorer: Scorer) -> Floats:
        """The score of each word against itself."""
        owners = np.repeat(np.arange(len(self._languages)), np.diff(self.words.starts))
        diagonals = [scorer(inventory, inventory).diagonal() for inventory in self.inventories.values()]
        offsets = _starts([len(diagonal) for diagonal in diagonals])
        scores = np.concatenate([[], *diagonals])[offsets[self._languages[owners]] + self.words.sounds]
        return np.bincount(owners, np.maximum(scores, 0.1) * self.words.weights).astype(np.float64)

    def align(self, languages: LanguagePair, scores: Floats, ideal: Floats) -> Floats:
        """The distances of the pairs of two languages."""
        chosen, width = languages.pairs, len(languages.second.sounds)
        if scores.shape != (len(languages.first.sounds), width) or not np.isfinite(scores).all():
            raise ValueError("A scorer must give a finite score for each two sounds of the two inventories.")
        table, totals = np.ascontiguousarray(scores, np.float64), np.zeros(len(chosen))
        self.library.bind(
            kernels.align_pairs,
            self.words,
            self.pairs,
            chosen,
            len(chosen),
            table,
            width,
            self._best,
            self._moves,
            totals,
        )()
        return 1 - 2 * totals / (ideal[self.pairs.firsts[chosen]] + ideal[self.pairs.seconds[chosen]])

    def count(self, languages: LanguagePair, shares: Floats) -> Floats:
        """How often each two sounds are aligned, where each pair of words counts with its share."""
        chosen, counts = languages.pairs, np.zeros((len(languages.first.sounds), len(languages.second.sounds)))
        self.library.bind(
            kernels.count_matches, self.words, self.pairs, chosen, len(chosen), shares, counts.shape[1], counts
        )()
        return counts

    def _encode(self, forms: Sequence[Form], members: Sequence[Member]) -> Words:
        by_language = defaultdict(list)
        for form in dict.fromkeys([*forms, *(member.form for member in members)]):
            by_language[form.language].append(form)
        sounds, weights, starts, start = [np.zeros(0, np.int64)], [np.zeros(0)], {}, 0
        for language, own in sorted(by_language.items()):
            symbols = [symbol for form in own for symbol in form.sounds]
            inventory = self.inventories[language] = Inventory(language, (GAP, *sorted(set(symbols))))
            if len(inventory.sounds) > MAX_INVENTORY + 1:
                raise UsageError(
                    f"`{language}` has more different sounds than the limit of {MAX_INVENTORY}. Is it in IPA?"
                )
            numbers = {symbol: number for number, symbol in enumerate(inventory.sounds)}
            sounds.append(np.array([numbers[symbol] for symbol in symbols], np.int64))
            weights.append(information(sounds[-1], np.array([len(form.sounds) for form in own])))
            self.frequencies[language] = np.bincount(sounds[-1]).astype(np.float64)
            for form in own:
                starts[form], start = start, start + len(form.sounds)
        places = [first + place for form, positions in members for first in [starts[form]] for place in positions]
        lengths = [len(member.positions) for member in members]
        if not 0 < min(lengths, default=1) <= max(lengths, default=1) <= MAX_SOUNDS_IN_WORD:
            raise UsageError(f"Only words of 1 to {MAX_SOUNDS_IN_WORD} sounds can be aligned.")
        return Words(_starts(lengths), np.concatenate(sounds)[places], np.concatenate(weights)[places])

    def _language_pairs(self) -> Iterator[LanguagePair]:
        inventories = list(self.inventories.values())
        keys = self._languages[self.pairs.firsts] * len(inventories) + self._languages[self.pairs.seconds]
        order = np.argsort(keys, kind="stable")
        edges = [*np.flatnonzero(np.diff(keys[order], prepend=-1)).tolist(), len(keys)]
        for start, end in pairwise(edges):
            first, second = divmod(int(keys[order[start]]), len(inventories))
            yield LanguagePair(inventories[first], inventories[second], order[start:end])


def _check_size(words: WordList, groups: Sequence[Sequence[Member]]) -> None:
    if len(words.languages) > MAX_LANGUAGES:
        raise UsageError(f"The list has more languages than the limit of {MAX_LANGUAGES}. Select some of them.")
    largest = max(groups, key=len, default=())
    if len(largest) > MAX_GROUP:
        count, concept = len(largest), largest[0].form.concept
        raise UsageError(f"{count:,} words, some for `{concept}`, would be compared at once. The limit is {MAX_GROUP}.")
    if (pairs := sum(len(group) * (len(group) - 1) // 2 for group in groups)) > MAX_PAIRS:
        raise UsageError(
            f"{pairs:,} pairs of words would be compared. The limit is {MAX_PAIRS:,}. Select fewer languages."
        )


def _library(progress: Progress) -> Library:
    if not _libraries:
        _libraries.append(Library(kernels, partial(progress, "Compiling the aligner", 0.0)))
    return _libraries[0]


def _starts(lengths: Sequence[int] | Indices) -> Indices:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


@cache
def _pairs_among(size: int) -> Indices:
    return np.array(np.tril_indices(size, -1), np.int64)
