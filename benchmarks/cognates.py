"""Accuracy and time of cognate detection and alignment, beside LingPy: `python benchmarks/cognates.py LIST...`.

Each list is read by our reader. LingPy comes from the dependency group `peers`, and gets the same words.
"""

import argparse
import logging
import random
import time
from collections import Counter
from collections.abc import Hashable, Mapping
from importlib import import_module
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any

from soinen_model.lexicon.alignment import align
from soinen_model.lexicon.cognates import detect_cognates
from soinen_model.lexicon.reading import read_word_list
from soinen_model.lexicon.words import CognateSet, WordList

LEXSTAT_THRESHOLD = 0.6

Labels = Mapping[str, Hashable]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path, help="word lists; accuracy needs their cognate sets")
    parser.add_argument("--permutations", type=int, default=10_000, help="for LexStat; 0 leaves LingPy out")
    arguments = parser.parse_args()
    print("| List | Method | Precision | Recall | B-cubed F | CPU seconds |\n|---|---|--:|--:|--:|--:|")
    for path in arguments.lists:
        words = read_word_list(path)
        start = time.process_time()
        sets = align(words, detect_cognates(words))
        report(path, "SoInEn", labels_of(sets), words, time.process_time() - start)
        if arguments.permutations:
            labels, seconds = lexstat(words, arguments.permutations)
            report(path, "LexStat", labels, words, seconds)


def report(path: Path, method: str, found: Labels, words: WordList, seconds: float) -> None:
    given = labels_of(words.cognate_sets)
    scores = [f"{score:.3f}" for score in b_cubed(found, given)] if given else [""] * 3
    print("|", " | ".join([path.name, method, *scores, f"{seconds:.1f}"]), "|", flush=True)


def labels_of(sets: tuple[CognateSet, ...]) -> Labels:
    """Both methods compare only words for one concept, so a set that spans concepts counts once for each."""
    return {member.form.id: (member.form.concept, one.id) for one in sets for member in one.members}


def b_cubed(found: Labels, given: Labels) -> tuple[float, float, float]:
    """Precision, recall and F over the words that the experts have judged."""
    shared = Counter((found[word], given[word]) for word in given)
    means = []
    for labels in (found, given):
        sizes = Counter(labels[word] for word in given)
        means.append(fmean(shared[found[word], given[word]] / sizes[labels[word]] for word in given))
    return means[0], means[1], harmonic_mean(means)


def lexstat(words: WordList, permutations: int) -> tuple[Labels, float]:
    import_module("lingpy")
    start = time.process_time()
    table = lingpy_alignments(words, permutations)
    return {form.id: table[number, "cogid"] for number, form in enumerate(words.forms, 1)}, time.process_time() - start


def lingpy_alignments(words: WordList, permutations: int) -> Any:
    from lingpy import Alignments, LexStat

    logging.disable(logging.WARNING)
    random.seed(1)
    rows: dict[int, list[object]] = {0: ["doculect", "concept", "ipa", "tokens"]}
    for number, form in enumerate(words.forms, 1):
        tokens = [
            token for place, symbol in enumerate(form.sounds) for token in ["+"] * (place in form.boundaries) + [symbol]
        ]
        rows[number] = [form.language, form.concept, "".join(form.sounds), tokens]
    table = LexStat(rows)
    table.get_scorer(runs=permutations)
    table.cluster(method="lexstat", cluster_method="upgma", threshold=LEXSTAT_THRESHOLD, ref="cogid")
    alignments = Alignments(table, ref="cogid")
    alignments.align(method="progressive")
    return alignments


if __name__ == "__main__":
    main()
