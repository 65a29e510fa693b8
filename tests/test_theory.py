"""The models of one project share their findings and the user's decisions."""

import pytest

import psl_lsp
from soinen_model.lexicon.reading import read_word_list
from soinen_model.soundlaws.pipeline import PRESETS
from tests.fixtures import write_files
from tests.projects import EXAMPLES, example, project, soinen

WORDS = EXAMPLES / "etymologies/words.tsv"
FAMILY = {"tree": EXAMPLES / "etymologies/tree.nwk", "contacts": EXAMPLES / "etymologies/contacts.tsv"}
STONE, STEIN = "English-stone-stoʊn", "German-stone-ʃtaɪn"
EGG, FISH = "English-egg-ɛɡ", "English-fish-fɪʃ"


@pytest.fixture(autouse=True)
def _project_file(tmp_path):
    psl_lsp.Project.create(tmp_path, psl_lsp.find_pipeline("morphology"), {"wordlist": WORDS})


@pytest.fixture
def laws(tmp_path):
    return project("soundlaws", tmp_path, WORDS, preset="thesis")


@pytest.fixture
def loans(tmp_path):
    return project("loans", tmp_path, WORDS)


@pytest.fixture
def etymology(tmp_path):
    return project("etymology", tmp_path, WORDS, **FAMILY)


def evidence(laws):
    return {row["form"] for alignment in laws.run().report["alignments"] for row in alignment["rows"]}


def word(etymology, form):
    return next(one for own in etymology.run().report["concepts"] for one in own["etymologies"] if one["form"] == form)


def pair(loans, *forms):
    return next(one for one in loans.run().report["pairs"] if (one["form_1"], one["form_2"]) == forms)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_loan_that_etymology_finds_is_no_evidence_for_sound_laws(tmp_path, etymology, preset):
    laws = project("soundlaws", tmp_path, WORDS, preset=preset)
    assert {EGG, FISH} <= evidence(laws)
    etymology.run()
    assert {EGG, FISH} & evidence(laws) == {FISH}
    warning, *_ = laws.run().warnings
    assert "suspects a loan: 6 words" in warning.message


def test_a_run_without_a_project_does_not_depend_on_earlier_ones(tmp_path):
    output = tmp_path / "output"
    soinen("etymology", WORDS, "--tree", FAMILY["tree"], "--contacts", FAMILY["contacts"], "--output", output)
    assert soinen("laws", WORDS, "--json", "--output", output).stdout == soinen("laws", WORDS, "--json").stdout
    assert not (output / "theory").exists()


def test_a_loan_that_the_loan_model_finds_is_no_evidence_until_it_is_rejected(tmp_path):
    loans = psl_lsp.Project.open(example("loans", tmp_path))
    laws, film = project("soundlaws", loans.folder, loans.options["wordlist"]), "Finnish-film-filmi"
    assert film in evidence(laws)
    loans.run()
    assert film not in evidence(laws)
    loans.decide("loans", "fix", f'InheritedPair("{film}", "Hungarian-film-film")', 1)
    assert film in evidence(laws)


def test_a_found_loan_does_not_outrank_a_linguist_who_marks_loans(tmp_path):
    given = psl_lsp.Project.open(example("loans", tmp_path)).options
    rows = [
        f"{form.language},{form.concept},{form.spelling},set-{form.concept},{form.concept == 'bus'}\n"
        for form in read_word_list(given["wordlist"]).forms
    ]
    words = write_files(tmp_path, "//- words.csv\nlanguage,concept,ipa,cogid,loan\n" + "".join(rows))
    found = project("loans", tmp_path, words, correspondences=given["correspondences"]).run().report["loans"]
    assert "film" in {loan["concept"] for loan in found}
    assert {"Finnish-film-filmi", "Finnish-bus-busːi"} & evidence(project("soundlaws", tmp_path, words)) == {
        "Finnish-film-filmi"
    }


@pytest.mark.parametrize("preset", PRESETS)
def test_correspondences_from_the_sound_laws_feed_the_loan_model(tmp_path, preset):
    # The loan model alone sees f:f only once, since it passes over the given cognates that have changed too much.
    rows = ["concept,language,ipa,cogid", "film,a,film,film", "film,b,film,film"]
    for number, (first, second) in enumerate(
        zip(["fat", "fus", "fek", "for"], ["fin", "fel", "fum", "fiz"], strict=True), 1
    ):
        rows += [f"c{number},a,{first}apo,{number}", f"c{number},b,{second}eri,{number}"]
    words = write_files(tmp_path, "//- words.csv\n" + "\n".join(rows))
    loans, laws = project("loans", tmp_path, words), project("soundlaws", tmp_path, words, preset=preset)

    def regular():
        return {(one["sound_1"], one["sound_2"]) for one in loans.run().report["correspondences"]}

    assert ("f", "f") not in regular()
    [found] = [one for one in laws.run().report["correspondences"] if one["sounds"] == ["f", "f"]]
    assert ("f", "f") in regular()
    laws.decide(found["phase"], "reject", found["atom"])
    assert ("f", "f") not in regular()


def test_a_loan_that_is_fixed_holds_in_all_models_until_it_is_released(laws, loans, etymology):
    assert (word(etymology, STONE)["loan"], STONE in evidence(laws)) == (0, True)
    loans.decide("loans", "fix", f'Loan("{STONE}")', 1)
    assert pair(loans, STONE, STEIN)["inherited"] == 0
    assert (word(etymology, STONE)["loan"], STONE in evidence(laws)) == (1, False)
    loans.decide("loans", "release", f'Loan("{STONE}")')
    assert (word(etymology, STONE)["loan"], STONE in evidence(laws)) == (0, True)


def test_a_fixed_loan_needs_no_known_donor(tmp_path, loans):
    loans.decide("loans", "fix", f'Loan("{STONE}")', 1)
    found = word(project("etymology", tmp_path, WORDS, tree=FAMILY["tree"]), STONE)
    assert found["history"] == "English borrowed ‹stoʊn› from an unknown language."


def test_a_borrowed_pair_has_a_borrowing_on_one_side(laws, loans, etymology):
    loans.decide("loans", "fix", f'BorrowedPair("{STONE}", "{STEIN}")', 1)
    assert {STONE, STEIN}.isdisjoint(evidence(laws))
    assert (word(etymology, STONE)["loan"], word(etymology, STEIN)["loan"]) == (1, 0)


def test_a_rejected_loan_overrules_a_finding(laws, loans, etymology):
    assert word(etymology, EGG)["loan"] > 0.5
    loans.decide("loans", "reject", f'Loan("{EGG}")')
    assert EGG in evidence(laws)
    assert word(etymology, EGG)["loan"] == 0


def test_a_borrowing_by_an_ancestor_holds_for_its_heirs(laws, loans, etymology):
    assert pair(loans, STONE, STEIN)["inherited"] > 0.5
    etymology.decide("etymology", "fix", 'Borrowed("Old_English", "concept:stone", *)', 1)
    assert pair(loans, STONE, STEIN)["inherited"] == 0
    assert STONE not in evidence(laws)


def test_cognacy_judgements_hold_in_all_models(laws, loans, etymology):
    laws.decide(laws.phase_of("Pcog"), "add", f'Pcog("{STONE}", "{STEIN}")', 0)
    assert word(etymology, STONE)["cognate_set"] != word(etymology, STEIN)["cognate_set"]
    assert (pair(loans, STONE, STEIN)["inherited"], pair(loans, STONE, STEIN)["belief"]) == (0, 0)
    dog = "English-dog-dɒɡ"
    assert dog not in evidence(laws)
    etymology.decide("etymology", "add", f'SameSet("{dog}", "German-dog-hʊnt")', 1)
    assert dog in evidence(laws)


def test_a_fixed_suffix_is_not_compared(tmp_path, loans):
    forms = "Dutch-water-ʋaːtər", "German-water-vasər"
    loans.decide("loans", "fix", 'Related("{}", "{}")'.format(*forms), 1)
    assert pair(loans, *forms)["matches"][-1] == "r:r"
    splits = [f'Split("{forms[0]}", "Dutch:ʋaːt-", "Dutch:-ər")', f'Split("{forms[1]}", "German:vas-", "German:-ər")']
    project("morphology", tmp_path, WORDS).decide("morphology", "fix", splits, 1)
    assert pair(loans, *forms)["matches"][-1] in ("t:s", "aː:a")


def test_decisions_that_disagree_are_reported(loans, etymology):
    loans.decide("loans", "fix", f'Loan("{STONE}")', 1)
    [warning] = etymology.decide("etymology", "reject", 'Borrowed(*, "concept:stone", *)').warnings
    assert STONE in warning.message


def test_a_short_list_loses_no_evidence_for_want_of_regularity(laws, loans):
    before = evidence(laws)
    loans.run()
    assert evidence(laws) == before


def test_findings_on_another_word_list_are_not_used(tmp_path, etymology):
    etymology.run()
    assert EGG in evidence(project("soundlaws", tmp_path, example("etymologies", tmp_path) / "words.tsv"))


def test_a_damaged_part_is_named(tmp_path, loans, etymology):
    etymology.run()
    (tmp_path / "theory/etymology.json").write_text("[1]")
    with pytest.raises(psl_lsp.ModelError, match=r"etymology\.json.*damaged"):
        loans.run()


def test_one_project_holds_several_models_on_the_command_line(tmp_path):
    soinen("init", WORDS, tmp_path)
    assert "--model NAME" in soinen("decide", tmp_path, "fix", f'Loan("{STONE}")', status=2).stderr
    soinen("init", WORDS, tmp_path, "--model", "loans")
    soinen("decide", tmp_path, "fix", f'Loan("{STONE}")')
    printed = soinen("etymology", tmp_path, "--tree", FAMILY["tree"], "--contacts", FAMILY["contacts"]).stdout
    assert "‹stoʊn› from Old English, which borrowed it" in printed
