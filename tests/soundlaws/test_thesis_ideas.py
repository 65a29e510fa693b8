"""The worked examples of chapter 4 of the thesis."""

import math
import random
from collections import Counter
from itertools import combinations, product

import pytest

from soinen_model.soundlaws import counting
from soinen_model.soundlaws.counting import GappedTrie, correspondence_belief, count_neighbours, neighbour_belief
from soinen_model.soundlaws.evidence import Etymon
from soinen_model.soundlaws.notation import correspondence_id, covering, law_text, reflexes_in
from soinen_model.soundlaws.thesis.contexts import context_candidates
from soinen_model.soundlaws.thesis.findings import Findings
from soinen_model.soundlaws.thesis.inventory import proto_candidates
from soinen_model.soundlaws.thesis.laws import law_candidates

FIGURE_4_7 = {"aa??": 1, "abb?": 1, "b?ba": 1, "?bb?": 1, "a?ba": 3, "bb?b": 3, "aaba": 5}


def column(text):
    return tuple(None if sound == "?" else sound for sound in text)


def frequencies(counts, overlap):
    trie = GappedTrie(map(column, Counter(counts).elements()), overlap)
    return {"".join(sounds): frequency for sounds, frequency in trie.ungapped().frequencies.items()}


def test_the_trie_of_figure_4_7():
    # The text overlooks b/b/b/a, which its algorithm finds.
    assert frequencies(FIGURE_4_7, 1) == {"aaba": 7.25, "abba": 3.0, "bbbb": 2.75, "bbba": 0.75}
    assert frequencies(FIGURE_4_7, 2) == {"aaba": 7.25, "abba": 3.0}


@pytest.mark.parametrize("seed", range(10))
def test_the_trie_finds_what_comparing_all_pairs_does(seed):
    generator = random.Random(seed)
    counts = Counter("".join(generator.choices("aab?", k=5)) for _ in range(40))
    supporters = {(text, text) for text in counts if "?" not in text}
    for pair in combinations(counts, 2):
        places = [set(place) - {"?"} for place in zip(*pair, strict=True)]
        if all(len(place) == 1 for place in places) and sum(a == b for a, b in zip(*pair, strict=True)) >= 3:
            whole = "".join(place.pop() for place in places)
            supporters |= {(whole, text) for text in pair if len(set(whole)) == 1 or len(set(text) - {"?"}) > 1}
    expected = Counter()
    for whole, text in supporters:
        expected[whole] += counts[text] * (5 - text.count("?")) / 5
    assert frequencies(counts, 3) == pytest.approx(dict(expected))


def test_a_column_counts_only_for_its_most_frequent_completions(monkeypatch):
    monkeypatch.setattr(counting, "MAX_COMPLETIONS", 1)
    assert frequencies({"ab?": 3, "abx": 1, "aby": 2}, 2) == {"abx": 1, "aby": 4}


@pytest.mark.parametrize(
    ("frequency", "belief"), [(0.5, 0), (1, 0), (2.75, 0.41), (3, 0.46), (6.89, 0.9), (7.25, 0.92)]
)
def test_the_curve_for_correspondences(frequency, belief):
    assert correspondence_belief(frequency) == pytest.approx(belief, abs=0.005)


@pytest.mark.parametrize("frequency", [0, 0.5, 2.99, 10])
def test_the_curve_for_neighbours(frequency):
    assert neighbour_belief(frequency) == pytest.approx(2 / (1 + math.exp(-frequency)) - 1)


def test_an_n_gram_counts_for_each_completion_by_the_share_of_its_languages():
    completions = {column("ʌaa?"): ["ʌaaa", "ʌaaʌ"], column("mm-?"): ["mm-m"]}
    etymon = Etymon("tree", ("tam", "mal", "kan", None), tuple(completions), starts_word=False, ends_word=True)
    grams = count_neighbours([etymon], completions.get, completions.get)
    assert grams == {
        **{(vowel, "mm-m", right): 0.75 for vowel in ("ʌaaa", "ʌaaʌ") for right in ("#", "unknown")},
        **{("unknown", vowel, "mm-m"): 0.75 for vowel in ("ʌaaa", "ʌaaʌ")},
        ("unknown", "mm-m", "#"): 0.75,
    }


@pytest.mark.parametrize(("sounds", "candidates"), [("mdd", "mbnd"), ("mtt", "mt"), ("p-", "p-"), ("ppp", "p")])
def test_proto_candidates(sounds, candidates):
    assert proto_candidates(frozenset(sounds)) == set(candidates)


def test_the_classes_of_a_sound():
    assert covering("t") == {"t", "voiceless", "alveolar", "stop", "occlusive", "obstruent", "consonant", "anything"}


def test_the_context_candidates_of_section_4_4_2():
    found = Findings(
        dict.fromkeys(["aaa", "uiu"], ()),
        {},
        {},
        established=frozenset("auiy"),
        reconstructions={("aaa", "a"): 1.0, ("uiu", "u"): 0.7, ("uiu", "i"): 0.3, ("uiu", "y"): 0.0},
    )
    assert found.plausible_sources == {"aaa": ["a"], "uiu": ["u"]}
    wide = ["vowel", "sonorant", "anything"]
    assert context_candidates([("aaa", "dtt", "uiu")], {"aaa": covering("a"), "uiu": covering("u")}) == set(
        product(["a", "open", "front", "unrounded", *wide], ["dtt"], ["u", "rounded", "close", "back", *wide])
    )


def test_the_law_candidates_of_section_4_5_2():
    contexts = {"# unknown": 1.0, "# vowel": 0.6, "# unrounded": 0.4, "# rounded": 0.2, "unknown vowel": 0.4}
    found = Findings(
        {"hpp": ("h", "p", "p")},
        {},
        {},
        established=frozenset("p"),
        reconstructions={("hpp", "p"): 0.9},
        contexts={tuple(place.replace(" ", " hpp ").split()): belief for place, belief in contexts.items()},
    )
    assert {" ".join(law[1:]) for law in law_candidates(["1", "2", "3"], found)} == {
        *(f"1 p h {left} {right}" for left in ("#", "anything") for right in covering("unrounded")),
        "2 p p elsewhere elsewhere",
        "3 p p elsewhere elsewhere",
    }
    assert covering("unrounded") == {"unrounded", "vowel", "sonorant", "anything"}


@pytest.mark.parametrize(
    ("law", "text"),
    [
        ("p h # anything", "p > h / # _"),
        ("k - vowel front", "k > ∅ / V _ [front]"),
        ("ɭ l anything anything", "ɭ > l"),
        ("p p elsewhere elsewhere", "p > p / elsewhere"),
    ],
)
def test_laws_as_linguists_write_them(law, text):
    assert law_text(*law.split()) == text


def test_a_correspondence_can_be_read_from_its_id():
    reflexes = {"Old English": "θ", "de": "-", "is": "tː"}
    assert reflexes_in(correspondence_id(reflexes, reflexes.values())) == reflexes
