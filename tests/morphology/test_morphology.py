import pytest

import psl_lsp
from soinen_model.lexicon.reading import read_word_list
from soinen_model.morphology.ideas import Endings, all_cuts
from soinen_model.morphology.network import count_network, read_network
from tests.fixtures import SHARED, needs_shared, write_files
from tests.projects import example, project, rows_of, soinen

CONCEPTS = {"1": "eye", "2": "Glasses", "3": "day"}


@pytest.fixture
def turkish(tmp_path):
    return psl_lsp.Project.open(example("suffixes", tmp_path))


def analyses(outcome):
    return {split["word"]: f"{split['stem']}-{split['suffix']}" for split in outcome.report["splits"]}


def word_list(folder, rows):
    lines = ["\t".join(row.split(maxsplit=2)) for row in f"language concept ipa; {rows}".split(";")]
    return read_word_list(write_files(folder, "//- words.tsv\n" + "\n".join(lines)))


def test_derived_words_are_split_and_simple_ones_are_not(turkish):
    found = analyses(turkish.run())
    words = ["güzellik", "evsiz", "kirli", "sözlük", "köpek", "kedi"]
    assert [found[word] for word in words] == ["ɡyzel-lik", "ev-siz", "kir-li", "søz-lyk", "køpek-", "kedi-"]
    assert psl_lsp.check(turkish.folder / "phases") == []


def test_a_link_between_meanings_strengthens_a_split(turkish):
    def belief():
        return next(split["belief"] for split in turkish.run().report["splits"] if split["word"] == "gözlük")

    linked = belief()
    turkish.configure({"network": None})
    assert linked > belief() + 0.02


def test_decisions_on_a_suffix_reach_its_words_even_if_it_occurs_once(turkish):
    turkish.run()
    rejected = turkish.decide("morphology", "reject", 'Suffix("Turkish:-siz")')
    assert analyses(rejected)["evsiz"] == "evsiz-"
    assert [one["belief"] for one in rejected.report["suffixes"] if one["suffix"] == "siz"] == [0]
    assert analyses(turkish.decide("morphology", "fix", 'Suffix("Turkish:-ɯk")', 1))["balık"] == "bal-ɯk"


def test_edited_rules_are_used(turkish):
    turkish.run()
    with turkish.phases["morphology"].rules.open("a", encoding="utf-8") as rules:
        rules.write("!Suffix(Ending) .\n")
    assert turkish.run().report["suffixes"] == []


def test_a_list_without_a_recurring_ending_has_only_whole_words(tmp_path):
    word_list(tmp_path, "x one pa; x two ti")
    assert analyses(project("morphology", tmp_path, tmp_path / "words.tsv").run()) == {"pa": "pa-", "ti": "ti-"}


def test_the_tail_of_a_suffix_is_predictable(tmp_path):
    endings = Endings(word_list(tmp_path, "x a tomak; x b simak; x c lumak; x d lumak").forms)
    assert (endings.predictability(("a", "k")), endings.predictability(("m", "a", "k"))) == (1, 0)


def test_a_suffix_lies_within_the_last_word_of_a_phrase(tmp_path):
    [form] = word_list(tmp_path, "x a jok et").forms
    assert [cut.ending for cut in all_cuts(form)] == [("t",)]


def test_a_network_is_counted_from_two_or_more_other_languages(tmp_path):
    rows = "a eye oko; a glasses okolar; b eye mata; b glasses matan; b day matane; c eye sil; c glasses silmi"
    others = word_list(tmp_path, rows)
    assert count_network(others, CONCEPTS) == {("1", "2"): 3 / 4}
    assert count_network(others, CONCEPTS, without=["C"]) == {("1", "2"): 2 / 3}


@pytest.mark.parametrize(
    ("text", "strength"),
    [
        ("base\tderived\neye\tglasses\n", 1),
        ("My links\r\n\r\nTarget;Source;Weight\r\nGLASSES;1;0,5\r\n", 0.5),
        ("from,to,count\neye,glasses,3\n", 0.75),
    ],
)
def test_a_network_is_read_as_people_save_it(tmp_path, text, strength):
    assert read_network(write_files(tmp_path, f"//- links.csv\n{text}"), CONCEPTS) == ({("1", "2"): strength}, [])


def test_a_link_to_an_unknown_concept_is_reported(tmp_path):
    path = write_files(tmp_path, "//- links.csv\nbase,derived\neye,glasses\nsun,day\n")
    network, [warning] = read_network(path, CONCEPTS)
    assert (list(network), warning.location.line) == ([("1", "2")], 2)


def test_a_counted_network_reaches_the_rules(turkish):
    word_list(turkish.folder.parent, "a eye oko; a glasses okolar; b eye mata; b glasses matan")
    turkish.configure({"network": None, "network_from": "../words.tsv"})
    explanation = turkish.run().results["morphology"].explain('Derives("concept:eye", "concept:glasses")')
    assert "‘glasses’ on that for ‘eye’ (0.67)" in explanation.sentence


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("eye\tglasses\n", ":1:.*needs a header"),
        ("base\tderived\tweight\neye\tday\t7\n", ":2:.*above 1"),
        ("base\tderived\tweight\neye\tday\tnan\n", ":2:.*not a number"),
        ("base\tderived\nAuge\tBrille\n", "No row links two concepts"),
    ],
)
def test_a_bad_network_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(psl_lsp.ModelError, match=message):
        read_network(write_files(tmp_path, f"//- links.tsv\n{text}"), CONCEPTS)


@needs_shared
@pytest.mark.parametrize("network", [[], ["--network", SHARED / "wordlists/colexification/nel-prefix-network.tsv"]])
def test_the_strongest_suffixes_of_turkish(tmp_path, network):
    soinen("morphology", SHARED / "wordlists/nel-turkish", "--output", tmp_path, *network)
    strongest = {row["suffix"] for row in rows_of(tmp_path / "suffixes.tsv")[:20]}
    assert strongest >= {"lik", "mak", "mɛk", "li"}
    assert strongest & {"lamak", "lɛmɛk"}
    assert len(rows_of(tmp_path / "splits.tsv")) == 1249
