import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from benchmarks.cognates import b_cubed, labels_of
from psl_lsp import UsageError
from soinen_model.lexicon import kernels
from soinen_model.lexicon.alignment import align
from soinen_model.lexicon.cognates import cognate_sets, concept_groups, detect_cognates, learn_scorer
from soinen_model.lexicon.comparison import MAX_GROUP, Comparison
from soinen_model.lexicon.information import information
from soinen_model.lexicon.reading import read_word_list
from soinen_model.lexicon.scores import Inventory, general_scores
from soinen_model.lexicon.words import GAP, CognateSet, Form, Member
from tests.fixtures import SHARED, needs_shared
from tests.lexicon.families import invented_family, word_list


def one_set(texts):
    forms = [Form(str(number), f"l{number:03}", "x", tuple(text)) for number, text in enumerate(texts)]
    return word_list(forms), [CognateSet("x", tuple(map(Member.whole, forms)))]


@pytest.mark.parametrize(
    "rows",
    [
        ["tokta", "to-ta", "dokt-"],
        ["eskola", "-skola", "-ʃ-ul-", "e-kol-"],
        ["kanna", "kan-a"],
        ["ma⁵", "m-³"],
        ["pa"],
    ],
)
def test_words_are_aligned_as_a_linguist_would(rows):
    [aligned] = align(*one_set(row.replace(GAP, "") for row in rows))
    assert ["".join(row) for row in aligned.rows] == rows


def test_the_scorer_can_be_replaced():
    def opposites(first, second):
        return np.array([[5.0 if {a, b} == {"p", "a"} else -1.0 for b in second.sounds] for a in first.sounds])

    assert align(*one_set(["pi", "ia"]), opposites)[0].rows == (("-", "p", "i"), ("i", "a", "-"))
    with pytest.raises(ValueError, match="finite score"):
        align(*one_set(["pi", "ia"]), lambda first, second: np.zeros((9, 9)))


def test_any_alignment_keeps_its_words_and_has_no_empty_column():
    chance = random.Random(1)
    for _ in range(60):
        texts = [chance.choices("ptkaiu⁵$", k=chance.choice([1, 2, 5, 9, 100])) for _ in range(chance.randint(1, 8))]
        [aligned] = align(*one_set(texts))
        assert [[symbol for symbol in row if symbol != GAP] for row in aligned.rows] == texts
        assert all(set(column) != {GAP} for column in aligned.columns)
    assert align(word_list([]), []) == ()


def test_pairwise_alignment_finds_the_best_score():
    chance = random.Random(2)
    for _ in range(40):
        one, other = (chance.choices("ptsaiu", k=chance.randint(1, 6)) for _ in range(2))
        words, _ = one_set([one, other])
        comparison = Comparison(words, concept_groups(words))
        [distance] = comparison.distances(general_scores())
        total = (1 - distance) * comparison.ideal_scores(general_scores()).mean()
        assert total == pytest.approx(best_score(one, other, comparison.words.weights))


def best_score(one, other, weights):
    scores = general_scores()(Inventory("", (GAP, *one)), Inventory("", (GAP, *other)))

    @cache
    def rest(i, j):
        options = []
        if i < len(one):
            share = kernels.OUTER_GAP if j in (0, len(other)) else 1
            options.append(share * weights[i] * scores[i + 1, 0] + rest(i + 1, j))
        if j < len(other):
            share = kernels.OUTER_GAP if i in (0, len(one)) else 1
            options.append(share * weights[len(one) + j] * scores[0, j + 1] + rest(i, j + 1))
        if len(options) == 2:
            weight = np.hypot(weights[i], weights[len(one) + j]) / 2**0.5
            options.append(weight * scores[i + 1, j + 1] + rest(i + 1, j + 1))
        return max(options, default=0)

    return rest(0, 0)


def test_clustering_agrees_with_scipy():
    library, chance = Comparison(word_list([]), []).library, np.random.default_rng(1)
    for size in range(2, 30):
        matrix = squareform(chance.random(size * (size - 1) // 2))
        sizes, found = np.zeros((2, size), np.int64)
        library.bind(kernels.cluster, np.array([0, size]), 1, matrix[np.tril_indices(size, -1)], 0.4, sizes, found)()
        expected = fcluster(linkage(squareform(matrix), "average"), 0.4, "distance")
        assert np.array_equal(found[:, None] == found, expected[:, None] == expected)


def test_a_common_ending_weighs_less_than_a_stem():
    stems = np.random.default_rng(1).integers(1, 12, (200, 3))
    weights = information(np.hstack([stems, np.tile([1, 2], (200, 1))]).ravel(), np.full(200, 5)).reshape(200, 5)
    assert weights[:, 4].max() < weights[:, :2].min()


def test_cognates_of_an_invented_family_are_found_whatever_the_order():
    words = invented_family()
    sets = detect_cognates(words)
    assert b_cubed(labels_of(sets), {form.id: form.spelling for form in words.forms})[2] > 0.95
    backwards = replace(words, forms=words.forms[::-1])
    assert align(backwards, detect_cognates(backwards)) == align(words, sets)


def test_a_regular_correspondence_is_learned_for_its_two_languages():
    words = invented_family()
    inventories, scorer = Comparison(words, []).inventories, learn_scorer(words)
    a, b = inventories["a"], inventories["b"]
    cell = a.sounds.index("s"), b.sounds.index("r")
    assert general_scores()(a, b)[cell] < 0 < 1 < scorer(a, b)[cell]


def test_given_sets_are_kept_and_only_unjudged_concepts_get_detected_ones():
    forms = [Form(key + concept, key, concept, tuple("pata")) for concept in "xy" for key in "ab"]
    given = CognateSet("mine", (Member.whole(forms[0]),))
    sets = cognate_sets(replace(word_list(forms), cognate_sets=(given,)))
    assert {one.id: [member.form.id for member in one.members] for one in sets} == {
        "mine": ["ax"],
        "set-ay": ["ay", "by"],
    }


def test_too_many_words_for_one_concept_are_refused():
    forms = [Form(str(number), "a", "x", ("p", "a")) for number in range(MAX_GROUP + 1)]
    with pytest.raises(UsageError, match="The limit is 500"):
        detect_cognates(word_list(forms))


@needs_shared
@pytest.mark.parametrize(("name", "lexstat"), [("kessler", 0.925), ("dravlex", 0.82), ("proto-polynesian", 0.89)])
def test_detection_is_at_least_as_accurate_as_lexstat(name, lexstat):
    words = read_word_list(SHARED / "wordlists" / name)
    found = detect_cognates(replace(words, cognate_sets=()))
    assert b_cubed(labels_of(found), labels_of(words.cognate_sets))[2] > lexstat
