import csv
import unicodedata

import pytest

from soinen_model.lexicon import chart
from soinen_model.lexicon.classes import LEVELS, PARTITIONS, classes_of
from soinen_model.lexicon.segments import read_tokens, segment, tokenize
from soinen_model.lexicon.sounds import canonical, feature_distance, sound
from tests.fixtures import SHARED, needs_shared

LETTERS = [*chart.CONSONANTS, *chart.VOWELS]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        ("ˈkaː.t̪ʰu", "k aː t̪ʰ u"),
        ("tʃãçe", "tʃ ã ç e"),
        ("t͡sʼatsa", "t͡sʼ a t s a"),
        ("na:k'a", "n aː kʼ a"),
        ("'kasa", "k a s a"),
        ("ma³⁵ka55ta˥˩", "m a ³⁵ k a 55 t a ˥˩"),
        ("ⁿdá͡ɪ", "ⁿd á͡ɪ"),
        ("*[ʧa\u200b-ŋ]", "ʧ a ŋ"),
        ("a$b", "a $ b"),
    ],
)
def test_raw_ipa_is_cut_into_sounds(text, sounds, form):
    assert segment(unicodedata.normalize(form, text)) == tuple(unicodedata.normalize("NFC", sounds).split())


def test_stress_goes_to_the_next_vowel_and_boundaries_to_the_next_sound():
    word = read_tokens(tokenize("-ˌaˈstra ka-n-", uses_ties=False))
    assert (word.sounds, word.stressed, word.boundaries) == (tuple("astrakan"), (4,), (5, 7))


@pytest.mark.parametrize(
    ("symbol", "plain", "marks"),
    [
        ("tʃʰː", "t͡ʃ", {"aspirated", "long"}),
        ("tʂ", "ʈ͡ʂ", set()),
        ("g", "ɡ", set()),
        ("t̪", "t̪", set()),
        ("mb", "b", {"nasal"}),
        ("ɫ", "l", {"velarized"}),
        ("i̯a", "a", {"diphthong"}),
        ("ṍ", "o", {"nasalized", "tone"}),
    ],
)
def test_a_segment_is_a_plain_sound_with_marks(symbol, plain, marks):
    assert (sound(symbol).plain, sound(symbol).marks) == (plain, marks)


def test_ways_to_type_one_sound_have_one_key():
    assert len({canonical(symbol) for symbol in ("ʧ", "tʃ", "t͡ʃ", "t͜ʃ")}) == 1
    assert canonical("kʲː") == canonical("k:ʲ")
    assert canonical("ç") != canonical("c")


def test_the_classes_of_t_are_those_in_the_thesis():
    assert classes_of("t") == {"voiceless", "alveolar", "stop", "occlusive", "obstruent", "consonant", "anything"}
    assert classes_of("³⁵") == classes_of("$") == {"anything"}
    assert not classes_of("-")


@pytest.mark.parametrize("partition", PARTITIONS, ids=lambda partition: partition.parts[0])
def test_the_parts_of_a_class_lie_below_it_and_do_not_overlap(partition):
    assert all(LEVELS[part] > partition.level for part in partition.parts)
    assert max(len(classes_of(letter) & set(partition.parts)) for letter in LETTERS) == 1


def test_feature_distance_is_symmetric_and_ranks_likely_changes_first():
    assert all(0 < feature_distance(a, b) == feature_distance(b, a) <= 1 for a in LETTERS for b in LETTERS if a < b)
    assert sorted(["a", "m", "d", "tʰ", "t"], key=lambda other: feature_distance("t", other)) == [
        "t",
        "tʰ",
        "d",
        "m",
        "a",
    ]


def test_sonority_rises_along_the_paths_of_weakening():
    for path in ("p f h", "t d ð r l j i e a", "k ɡ ɣ w u"):
        scale = [sound(symbol).sonority for symbol in path.split()]
        assert scale == sorted(set(scale))


@needs_shared
def test_features_agree_with_clts_on_the_symbols_of_real_lists():
    with (SHARED / "wordlists/clts/symbols-in-use.tsv").open(encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["Type"] in ("vowel", "consonant", "tone")]
    differing = set()
    for row in rows:
        found, name = sound(row["Symbol"]), row["Name"].split()
        assert found.kind == row["Type"], row
        features = {found.place, found.manner, found.rounding, found.height, found.backness} - {""}
        if not features <= set(name):
            differing.add(row["Symbol"])
    assert len(rows) > 800
    # These have no cell on the chart, or the two sources place them differently.
    assert differing == {"dʒ̊", "dʒ̊ː", "t͡p", "t͡pʼ", "ɧ", "ɿ", "ɿ̃", "ʍ", "ʘ"}
