"""The default model, on families whose history each test writes itself."""

import random
from dataclasses import replace

import pytest

import psl_lsp
from benchmarks.invented import ALL_VOWELS, Law, invent
from psl_lsp import Project
from soinen_model.lexicon.reading import read_word_list
from soinen_model.lexicon.scores import Inventory, general_scores
from soinen_model.lexicon.segments import read_tokens
from soinen_model.soundlaws.comparative.iteration import shuffled, study
from soinen_model.soundlaws.comparative.likeness import LawScores
from soinen_model.soundlaws.comparative.significance import above_chance
from soinen_model.soundlaws.derivation import derive, read_grammars
from soinen_model.soundlaws.pipeline import PIPELINE
from tests.fixtures import SHARED, needs_shared
from tests.projects import rows_of, soinen
from tests.soundlaws.test_thesis_runs import EXAMPLE

V = ALL_VOWELS


def protos(count=200, shapes=("CVCV", "CVCVC", "CVCVCV", "VCVC"), consonants="ptkmnslrw"):
    chance, sounds = random.Random(0), {"C": consonants, "V": "aeiou"}
    return [tuple(chance.choice(sounds[slot]) for slot in chance.choice(shapes)) for _ in range(count)]


def write(folder, words, languages, sets=False):
    """`languages` gives each a function from a concept's number and its proto-form to its word, or to None."""
    rows = [
        f"{name}\tc{number}\t{' '.join(word)}" + f"\t{number + 1}" * sets
        for name, change in languages.items()
        for number, proto in enumerate(words)
        if (word := change(number, proto))
    ]
    path = folder / "words.tsv"
    path.write_text("\n".join(["language\tconcept\tsegments" + "\tcogid" * sets, *rows]), encoding="utf-8")
    return path


def run(folder, words, languages, sets=False, **options):
    return (
        Project.unsaved(folder, PIPELINE, {"wordlist": write(folder, words, languages, sets), **options}).run().report
    )


def by(*laws):
    def change(_, word):
        for law in laws:
            word = law.apply(word)
        return word

    return change


def believed(report):
    laws = (law for law in report["laws"] if law["belief"] >= 0.5)
    return {f"{law['language']} {law['text']}" for law in laws if law["proto"] != law["reflex"]}


def law_of(report, language, text):
    return next(law for law in report["laws"] if (law["language"], law["text"]) == (language, text))


def segments(report):
    return {one["id"]: tuple(sound for sound in one["proto"] if sound != "-") for one in report["alignments"]}


@pytest.mark.parametrize(
    ("law", "expected"),
    [
        (Law("p", "h", "#"), ["p > h / # _"]),
        (Law("p t k", "b d ɡ", V, V), ["p > b / V _ V", "t > d / V _ V", "k > ɡ / V _ V"]),
        (Law("k", "t͡ʃ", "", "i e"), ["k > t͡ʃ / _ i", "k > t͡ʃ / _ e"]),
        (Law("a", "e", next_vowel="i"), ["a > e / _ *i"]),
        (Law("n", "-", "", "#"), ["n > ∅ / _ #"]),
        (Law("-", "w", "#", "o u"), ["∅ > w / # _ [back]"]),
        (Law("l", "r"), ["l > r"]),
    ],
)
def test_a_law_comes_out_with_its_exact_context(tmp_path, law, expected):
    assert believed(run(tmp_path, protos(), {"A": by(law), "B": by(), "C": by()})) == {f"A {text}" for text in expected}


def test_long_vowels_and_geminates_are_contexts(tmp_path):
    chance = random.Random(1)
    words = [(*word[: place + 1], *word[place:]) for word in protos(300, ["CVCV"]) for place in [chance.choice((1, 2))]]
    words += protos(150, ["CVCVCV"])
    report = run(tmp_path, words, {"A": by(Law("t", "s", "t"), Law("a", "ə", "a")), "B": by(), "C": by()}, sets=True)
    assert believed(report) == {"A t > s / t _", "A a > ə / a _"}


def test_a_coda_is_not_just_the_place_before_a_consonant(tmp_path):
    words = protos(400, ["CVCCV", "CVCV", "CVCVC", "CVCCVC"], "kkktnrl")

    def spirantize(_, word):
        rest = [*word[1:], "#"]
        return tuple(
            "x" if one == "k" and after not in "aeiourl" else one for one, after in zip(word, rest, strict=True)
        )

    assert believed(run(tmp_path, words, {"A": spirantize, "B": by(), "C": by()})) == {"A k > x / _ *coda"}


def test_stress_is_a_context_where_it_is_marked(tmp_path):
    def marked(number, word):
        return tuple("ˈ" * (place == 1 + 2 * (number % 2)) + one for place, one in enumerate(word))

    languages = {
        "A": lambda *entry: tuple("ə" if one == "a" else one for one in marked(*entry)),
        "B": marked,
        "C": marked,
    }
    assert believed(run(tmp_path, protos(shapes=["CVCVCV"]), languages)) == {"A a > ə / *unstressed _"}


@pytest.mark.parametrize("names", ["AB", "BA"])
def test_with_two_languages_the_weaker_sound_is_the_newer(tmp_path, names):
    languages = dict(zip(names, (by(Law("s", "h"), Law("p", "f")), by()), strict=True))
    assert believed(run(tmp_path, protos(), languages)) == {f"{names[0]} s > h", f"{names[0]} p > f"}


@pytest.mark.parametrize(("law", "text"), [(Law("s", "h"), "s > h"), (Law("w", "b", "#"), "w > b / # _")])
def test_a_common_change_is_not_read_backwards_because_most_languages_have_it(tmp_path, law, text):
    languages = {"A": by(law), "B": by(law), "C": by(law), "D": by()}
    assert believed(run(tmp_path, protos(), languages, sets=True)) == {f"{name} {text}" for name in "ABC"}


def test_a_contrast_is_found_although_most_sets_lack_the_languages_that_keep_it(tmp_path):
    def seldom(number, word):
        return None if number % 3 else word

    words, merged = protos(600, consonants="ptkmsɾɾɾr"), by(Law("ɾ", "r"))
    report = run(tmp_path, words, {"A": merged, "B": merged, "C": seldom, "D": seldom}, sets=True)
    assert believed(report) == {"A ɾ > r", "B ɾ > r"}


def test_a_consonant_with_a_mark_of_its_own_is_the_reflex_and_the_mark_is_not(tmp_path):
    def hardened(_, word):
        return ("d", "ʲ", *word[1:]) if word[0] == "j" else word

    report = run(tmp_path, protos(consonants="ptkmnsj"), {"A": hardened, "B": by(), "C": by()}, sets=True)
    assert "A j > d / # _" in believed(report)


def test_tones_are_numbered_categories_that_split_by_the_voicing_of_the_onset(tmp_path):
    def toned(high, low, other):
        return lambda number, word: (*word, other if number % 3 == 0 else low if word[0] in "bdm" else high)

    words = protos(shapes=["CV"], consonants="ptsbdm")
    languages = {"A": toned("⁵⁵", "²⁴", "²¹"), "B": toned("⁴⁴", "⁴⁴", "³¹"), "C": toned("³⁵", "³⁵", "⁴²")}
    report = run(tmp_path, words, languages, sets=True)
    assert segments(report) == {str(n + 1): (*word, "¹" if n % 3 else "²") for n, word in enumerate(words)}
    assert {"B ¹ > ⁴⁴", "A ² > ²¹"} < believed(report)
    assert believed(report) & {"A ¹ > ²⁴ / *voiced-onset _", "A ¹ > ⁵⁵ / *voiceless-onset _"}


def test_tones_on_which_the_languages_agree_keep_their_pitch(tmp_path):
    words = [(*word, ("⁵⁵", "²¹")[number % 2]) for number, word in enumerate(protos(60, ["CV"]))]
    assert set(segments(run(tmp_path, words, {"A": by(), "B": by()}, sets=True)).values()) == set(words)


def test_a_contrast_that_only_one_language_keeps_is_old(tmp_path):
    words, merged = protos(consonants="ptkdmnsl"), by(Law("d", "t"))
    report = run(tmp_path, words, {"A": merged, "B": merged, "C": by()}, sets=True)
    assert believed(report) == {"A d > t", "B d > t"}
    assert segments(report) == {str(number + 1): word for number, word in enumerate(words)}


def test_a_notational_variant_completes_partial_sets_and_is_no_contrast(tmp_path):
    def sparse(change, gap):
        return lambda number, word: None if number % 4 == gap else change(number, word)

    languages = {
        "A": sparse(by(Law("r", "ɾ")), 0),
        "B": sparse(by(), 1),
        "C": sparse(by(Law("l", "r")), 2),
        "D": sparse(by(), 3),
    }
    report = run(tmp_path, protos(), languages)
    liquids = {tuple(one["sounds"]) for one in report["correspondences"] if set(one["sounds"]) & set("rɾl")}
    assert liquids == {("ɾ", "r", "r", "r"), ("l", "l", "r", "l")}
    assert "ɾ" not in report["established"]


def test_different_endings_are_no_laws_and_no_part_of_the_proto_form(tmp_path):
    words = protos(shapes=["CVCVC", "CVCVCVC"])

    def with_ending(*ending):
        return lambda number, word: word + ending * (number % 2)

    report = run(tmp_path, words, {"A": with_ending("u", "k", "a"), "B": by(), "C": by()}, sets=True)
    assert not believed(report)
    assert set(segments(report).values()) == set(words)
    languages = {"A": with_ending("u", "ɣ", "a"), "B": with_ending("u", "x", "a"), "C": with_ending("u", "x", "a")}
    assert not believed(run(tmp_path, words, languages, sets=True))


def test_a_short_suffix_after_any_stem_is_no_evidence(tmp_path):
    def cited_with(*suffix):
        return lambda number, word: word + suffix * (number % 2)

    languages = {"A": cited_with("q", "a"), "B": cited_with("k", "a"), "C": cited_with("k", "a")}
    assert not believed(run(tmp_path, protos(shapes=["CVCV"]), languages, sets=True))


def test_a_law_lists_its_examples_and_the_words_that_escape_it(tmp_path):
    words, lenition = protos(), by(Law("p", "h", "#"))
    initial = [number for number, word in enumerate(words) if word[0] == "p"]
    languages = {
        "A": lambda number, word: word if number == initial[0] else lenition(number, word),
        "B": by(),
        "C": by(),
    }
    law = law_of(run(tmp_path, words, languages, sets=True), "A", "p > h / # _")
    assert set(law["support"]) == {(str(number + 1), 0) for number in initial[1:]}
    assert law["counterexamples"] == [(str(initial[0] + 1), 0)]
    spelled = "".join(words[initial[0]])
    row = next(row for row in rows_of(tmp_path / "laws.tsv") if row["law"] == law["text"])
    assert row["exceptions"] == f"{spelled} < *{spelled} ‘c{initial[0]}’"


def test_unrelated_words_in_a_set_are_no_evidence(tmp_path):
    words, strangers = protos(shapes=["CVCV"]), protos(400, ["CVCV"], "bdfx")[200:]
    languages = {"A": lambda number, word: word if number % 3 else strangers[number], "B": by(), "C": by()}
    report = run(tmp_path, words, languages, sets=True)
    assert not believed(report)
    assert not set(report["established"]) & set("bdfx")


def test_a_doubtful_proto_sound_has_less_belief(tmp_path):
    words, merged = protos(), by(Law("l", "r"))
    languages = {"A": merged, "B": merged, "C": lambda number, word: word if number % 2 else None}
    beliefs = {True: [], False: []}
    for one in run(tmp_path, words, languages, sets=True)["alignments"]:
        liquids = [belief for sound, belief in zip(one["proto"], one["beliefs"], strict=True) if sound in "lr"]
        beliefs[len(one["rows"]) == 3] += liquids
    assert max(beliefs[False]) < 0.9 < min(beliefs[True])


@pytest.mark.parametrize("sets", [False, True])
def test_shuffled_words_give_no_laws(tmp_path, sets):
    words = protos()

    def scrambled(seed, change):
        order = random.Random(seed).sample(words, len(words))
        return lambda number, _: change(number, order[number])

    languages = {"A": scrambled(1, by(Law("r", "ɾ"))), "B": scrambled(2, by(Law("p", "f"))), "C": scrambled(3, by())}
    assert not believed(run(tmp_path, words, languages, sets))


def test_significance_grows_with_the_lead_over_chance():
    assert above_chance(20, 20, 1.0) == above_chance(1, 0, 0.0) == 0
    assert 0 < above_chance(20, 10, 0.5) < above_chance(20, 2, 0.1) == 1


def test_shuffling_keeps_the_words_of_each_language():
    words = read_word_list(EXAMPLE)
    mixed = shuffled(words, 3)
    assert sorted((one.language, one.sounds) for one in mixed.forms) == sorted(
        (one.language, one.sounds) for one in words.forms
    )
    assert sum(old.sounds == new.sounds for old, new in zip(words.forms, mixed.forms, strict=True)) < 20


def test_laws_improve_the_cognates_of_a_program_but_not_those_of_a_linguist(tmp_path):
    path = write(tmp_path, protos(), {"A": by(Law("p t k", "h s t͡ʃ")), "B": by(), "C": by()}, sets=True)
    words = read_word_list(path)
    sets = [replace(one, members=one.members[int(one.id) % 2 :]) for one in words.cognate_sets]
    for automatic, complete in ((False, 100), (True, 200)):
        found = study(
            replace(words, cognate_sets=tuple(sets), automatic_cognates=automatic), {}, None, (), psl_lsp.silent
        )
        assert sum(all(one.members) for one in found.evidence.etyma) == complete
        assert {one.id for one in found.evidence.etyma} == {one.id for one in sets}
    sides = Inventory("A", ("-", "h", "s")), Inventory("B", ("-", "p", "t"))
    assert (LawScores(found.analysis, ("A", "B", "C"))(*sides) - general_scores()(*sides)).diagonal()[1:].min() > 0


def test_an_invented_family_is_recovered_whatever_the_order_of_its_rows(tmp_path):
    family, tables = invent(2), []
    for name, own in (("one", family), ("other", replace(family, words=dict(reversed(family.words.items()))))):
        soinen("laws", own.write(tmp_path / f"{name}.tsv"), "--output", tmp_path / name)
        tables.append([(tmp_path / name / file).read_bytes() for file in ("laws.tsv", "reconstructions.tsv")])
    assert tables[0] == tables[1]
    grammars = read_grammars(tmp_path / "one/laws.tsv")
    changed = [(name, word) for name in family.laws for word in family.unseen if family.reflex(name, word) != word]
    right = sum(tuple(derive(grammars[name], read_tokens(word))) == family.reflex(name, word) for name, word in changed)
    assert right > 0.95 * len(changed) > 400


def test_an_attested_ancestor_settles_the_direction(tmp_path):
    words, hardened = protos(consonants="htkmnslr"), by(Law("h", "p"))
    path = write(
        tmp_path, words, {"Old": by(), "A": hardened, "B": hardened, "C": by(Law("h", "p"), Law("s", "r", V, V))}
    )
    soinen("laws", path, "--ancestor", "old", "--output", tmp_path / "all")
    changes = {
        (row["language"], row["law"]) for row in rows_of(tmp_path / "all/laws.tsv") if row["proto"] != row["reflex"]
    }
    assert changes == {("A", "h > p"), ("B", "h > p"), ("C", "h > p"), ("C", "s > r / V _ V")}
    assert "h > p" in soinen("laws", path, "--ancestor", "Old", "--languages", "A").stdout
    assert "no language `Older`" in soinen("laws", path, "--ancestor", "Older", status=2).stderr
    assert "Only the preset" in soinen("laws", path, "--ancestor", "Old", "--preset", "thesis", status=2).stderr


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path, PIPELINE, {"wordlist": EXAMPLE})


def test_the_phases_are_clean_models_that_explain_their_laws(project):
    assert {"Hawaiian t > k", "Maori l > r", "Tongan t > s / _ i"} <= believed(project.run().report)
    for files in project.phases.values():
        assert not [found.message for found in psl_lsp.check(files.config)]
    assert "chance cannot account for its examples" in soinen("explain", project.folder, "Hawaiian", "t > k").stdout


def test_the_rules_make_the_final_choice(project):
    rules = project.phases["changes"].rules
    rules.write_text(rules.read_text(encoding="utf-8").replace("0.5: !Plaw", "50: !Plaw"), encoding="utf-8")
    assert not believed(project.run().report)


def test_the_next_best_context_replaces_the_first_once_it_is_fixed(tmp_path):
    languages = {"A": by(Law("p", "h", "#")), "B": by(), "C": by()}
    project = Project.create(tmp_path, PIPELINE, {"wordlist": write(tmp_path, protos(), languages)})
    rival = law_of(project.run().report, "A", "p > h / # _ V")
    assert rival["belief"] == 0
    assert believed(project.decide("changes", "fix", rival["atom"], 1).report) == {"A p > h / # _ V"}


def test_a_rejected_correspondence_loses_its_belief_and_its_laws(project):
    atom = 'Pcor("Hawaiian:n Maori:ŋ Rarotongan:ŋ Samoan:ŋ Tongan:ŋ")'
    assert "Hawaiian ŋ > n" in believed(project.run().report)
    report = project.decide("proto-sounds", "reject", atom).report
    assert [one["belief"] for one in report["correspondences"] if one["atom"] == atom] == [0]
    assert "Hawaiian ŋ > n" not in believed(report)


def test_decisions_overrule_the_model_and_survive_a_new_run(project):
    project.run()
    project.decide("proto-sounds", "add", 'Prec("Hawaiian:l Maori:r Rarotongan:r Samoan:l Tongan:l", "ɾ")', 1)
    project.decide("changes", "reject", 'Plaw(*, "Hawaiian", "t", "k", *, *)')
    project.decide("changes", "add", 'Plaw("ProtoLang", "Samoan", "t", "k", "#", "anything")', 1)
    report = Project.open(project.folder).run().report
    assert {"Hawaiian ɾ > l", "Maori ɾ > r", "Samoan t > k / # _"} <= believed(report)
    assert "Hawaiian t > k" not in believed(report)
    assert law_of(report, "Samoan", "t > k / # _")["exceptions"]
    assert derive(read_grammars(project.folder / "laws.tsv")["Samoan"], read_tokens("tataɾa")) == list("katala")


@needs_shared
@pytest.mark.parametrize(
    ("family", "laws"), [("dravidian", {"kan p > h", "kan ʋ > b"}), ("samoyedic", {"yrk k > x", "sel k > q"})]
)
def test_the_laws_that_the_thesis_names_come_out(tmp_path, family, laws):
    options = {"wordlist": SHARED / f"wordlists/nel-{family}", "segments": "Simple_Segments"}
    report = Project.unsaved(tmp_path, PIPELINE, options).run().report
    assert laws <= {law.partition(" /")[0] for law in believed(report)}
    assert sum(one["id"].isdigit() for one in report["alignments"]) > 0.9 * len(report["alignments"])


@pytest.mark.parametrize("sets", [False, True])
@pytest.mark.parametrize("words", [("a", "a"), ("p a t a", "ʃ u ŋ ɡ l i"), ("m a ⁵⁵", "m ¤ ⁵⁵")])
def test_a_list_of_one_concept_gives_no_laws(tmp_path, words, sets):
    languages = {name: lambda *_, word=word: word.split() for name, word in zip("AB", words, strict=True)}
    assert not believed(run(tmp_path, [()], languages, sets))


@needs_shared
@pytest.mark.parametrize(("name", "automatic"), [("nel-dravidian", True), ("proto-purus", False)])
def test_a_cldf_list_says_whether_a_program_found_its_cognates(name, automatic):
    assert read_word_list(SHARED / "wordlists" / name).automatic_cognates == automatic
