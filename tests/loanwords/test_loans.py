import json
import random

import pytest

import psl_lsp
from soinen_model.lexicon.reading import read_word_list
from soinen_model.loanwords.correspondences import read_correspondences
from soinen_model.theory import Match
from tests.fixtures import SHARED, needs_shared, write_files
from tests.projects import EXAMPLES, example, project, rows_of, soinen

WORDS = EXAMPLES / "loans/words.tsv"
K_H = Match("Finnish", "k", "Hungarian", "h")


def borrowed(outcome):
    return {pair["concept"] for pair in outcome.report["pairs"] if pair["belief"] > pair["inherited"]}


def test_given_correspondences_set_the_loans_apart(tmp_path):
    loans = psl_lsp.Project.open(example("loans", tmp_path))
    outcome = loans.run()
    assert borrowed(outcome) == {"banana", "bus", "film", "hotel", "museum"}
    assert {loan["concept"] for loan in outcome.report["loans"]} == borrowed(outcome)
    assert psl_lsp.check(loans.folder / "phases") == []


def test_a_pair_without_a_likely_verdict_is_not_called_inherited(tmp_path):
    printed = soinen("loans", example("loans", tmp_path)).stdout
    assert "Unclear: 2 pairs" in printed
    assert ("‘ice’" in printed.partition("Inherited")[2], "‘dog’" in printed) == (True, False)


def test_a_short_word_is_judged_like_a_long_one(tmp_path):
    text = WORDS.read_text("utf-8") + "short\tdud\tdud\nlong\tdududud\tdududud\n"
    words = write_files(tmp_path, f"//- words.tsv\n{text}")
    report = project("loans", tmp_path, words, correspondences=EXAMPLES / "loans/correspondences.tsv").run().report
    beliefs = {pair["concept"]: pair["belief"] for pair in report["pairs"]}
    assert beliefs["short"] == pytest.approx(beliefs["long"], abs=0.01)


def test_a_word_that_skips_the_closest_relative_is_borrowed(tmp_path):
    chance = random.Random(1)

    def word():
        return "".join(chance.choice("ptkmnslr") + chance.choice("aiu") for _ in range(3))

    rows = [f"c{number},{(own := word())},{own},{word()}" for number in range(150)]
    rows += ["skipping,mitalu,korpa,mitalu", "shared,sunaki,sunaki,sunaki", "slight,ta,korpa,ta"]
    words = write_files(tmp_path, "//- words.csv\nconcept,near,sister,other\n" + "\n".join(rows))
    pairs = project("loans", tmp_path, words).run().report["pairs"]
    found = {one["concept"]: one for one in pairs if (one["language_1"], one["language_2"]) == ("near", "other")}
    assert found["skipping"]["belief"] > 0.5 > found["shared"]["belief"]
    related = {concept: one["belief"] + one["inherited"] for concept, one in found.items()}
    assert related["slight"] < 0.9 < related["skipping"]


def test_a_single_word_makes_no_correspondence_regular(tmp_path):
    found = project("loans", tmp_path, WORDS).run().report["correspondences"]
    regular = {(one["sound_1"], one["sound_2"]) for one in found}
    assert ("ʋ", "v") in regular
    assert ("f", "f") not in regular


def test_loan_marks_and_the_order_of_rows_play_no_part(tmp_path):
    forms = read_word_list(WORDS).forms
    reports = []
    for mark, order in (("no", forms), ("yes", forms[::-1])):
        rows = [f"{form.id}\t{form.language}\t{form.concept}\t{form.spelling}\t{mark}\n" for form in order]
        words = write_files(tmp_path, f"//- {mark}.tsv\nid\tlanguage\tconcept\tipa\tloan\n{''.join(rows)}")
        reports.append(soinen("loans", words, "--json").stdout)
    assert json.loads(reports[0])["loans"]
    assert reports[0] == reports[1]


def test_a_pair_that_looks_unrelated_can_be_decided_on(tmp_path):
    loans = project("loans", tmp_path, WORDS)
    assert "bread" not in borrowed(loans.run())
    pair = 'BorrowedPair("Finnish-bread-leipæ", "Hungarian-bread-kɛɲeːr")'
    assert "bread" in borrowed(loans.decide("loans", "fix", pair, 1))


def test_a_correspondence_is_reported_as_decided(tmp_path):
    loans = project("loans", tmp_path, WORDS)
    atom = loans.run().report["correspondences"][0]["atom"]
    found = loans.decide("loans", "reject", atom).report["correspondences"]
    assert [one["belief"] for one in found if one["atom"] == atom] == [0]


def test_one_language_is_refused_and_two_without_similar_words_are_not(tmp_path):
    assert "two or more" in soinen("loans", WORDS, "--languages", "Finnish", status=2).output
    soinen("loans", write_files(tmp_path, "//- w.csv\nconcept,a,b\none,pik,lomu\ntwo,sat,nure\n"), "-o", tmp_path)
    assert rows_of(tmp_path / "pairs.tsv") == []


@pytest.mark.parametrize(
    ("text", "belief"),
    [
        ("Finnish\tHungarian\nk\th\nk\t-\n", 1),
        ("Notes\r\n\r\nHUNGARIAN;finnish;Belief\r\n/h/;[k];0,5\r\n", 0.5),
        ("Finnish  Hungarian\nk        h\n", 1),
    ],
)
def test_correspondences_are_read_as_people_save_them(tmp_path, text, belief):
    path = write_files(tmp_path, f"//- table.csv\n{text}")
    assert read_correspondences(path, read_word_list(WORDS)) == ({K_H: belief}, [])


def test_a_sound_that_the_language_lacks_is_reported(tmp_path):
    path = write_files(tmp_path, "//- table.csv\nFinnish,Hungarian\nk,h\nq,h\n")
    found, [warning] = read_correspondences(path, read_word_list(WORDS))
    assert (found, warning.location.line) == ({K_H: 1}, 2)
    assert "`q`" in warning.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Finnish,Hungarian,belief\nk,h,0,5\n", ":2:1: This row has 4 cells"),
        ("Finnish\tHungarian\nk h\np\tf\n", ":2:1: This row has only one cell"),
        ("Finnish,Hungarian,finnish\nk,h,p\n", ":1:1: Two columns"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(psl_lsp.ModelError, match=message):
        read_correspondences(write_files(tmp_path, f"//- table.csv\n{text}"), read_word_list(WORDS))


def test_a_table_without_languages_is_refused(tmp_path):
    path = write_files(tmp_path, "//- table.csv\nk,h\n")
    assert "header must name" in soinen("loans", WORDS, "--correspondences", path, status=1).output


@needs_shared
@pytest.mark.parametrize("after_sound_laws", [False, True])
def test_finnish_and_hungarian(tmp_path, after_sound_laws):
    soinen("init", SHARED / "wordlists/nel-finnish-hungarian", tmp_path)
    for model in ["laws"] * after_sound_laws + ["loans"]:
        soinen(model, tmp_path)
    pairs = {f"{row['word_1']}/{row['word_2']}": row for row in rows_of(tmp_path / "pairs.tsv")}
    assert min(float(pairs[pair]["borrowed"]) for pair in ("mestari/mester", "tee/tea")) > 0.5
    assert min(float(pairs[pair]["inherited"]) for pair in ("veri/vér", "käsi/kéz", "vesi/víz")) > 0.5
    assert (pairs["käsi/kéz"]["form_1"], pairs["käsi/kéz"]["form_2"]) == ("fin-28-1", "hun-28-1")
