import pytest
from pycldf import Dataset

from psl_lsp import Project, UsageError, replace_files
from soinen_model.lexicon.reading import read_word_list
from soinen_model.soundlaws.exports import CLDF, LINGPY, export_texts
from soinen_model.soundlaws.pipeline import PIPELINE
from tests.soundlaws.test_thesis_runs import EXAMPLE


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    return folder, Project.unsaved(folder, PIPELINE, {"wordlist": EXAMPLE}).run().report


def rows_of(report):
    return sorted(sorted([one["proto"], *(row["sounds"] for row in one["rows"])]) for one in report["alignments"])


def test_the_cldf_data_set_is_valid_and_has_every_alignment(exported):
    folder, report = exported
    dataset, sets = Dataset.from_metadata(folder / CLDF / "cldf-metadata.json"), {}
    assert dataset.validate()
    for row in dataset.iter_rows("CognateTable", "cognatesetReference", "alignment"):
        sets.setdefault(row["cognatesetReference"], []).append(row["alignment"])
    assert sorted(map(sorted, sets.values())) == rows_of(report)


def test_lingpy_reads_every_alignment(exported):
    folder, report = exported
    alignments = pytest.importorskip("lingpy").Alignments(str(folder / LINGPY), ref="cogid", transcription="value")
    assert sorted(sorted(map(list, one["alignment"])) for one in alignments.msa["cogid"].values()) == rows_of(report)


@pytest.mark.parametrize("name", [CLDF, LINGPY])
def test_an_export_is_a_word_list_with_its_proto_language_apart(exported, name):
    folder, report = exported
    words = read_word_list(folder / name)
    assert sorted(list(form.sounds) for form in words.forms) == sorted(form["sounds"] for form in report["forms"])
    assert len(words.ancestors.cognate_sets) == len(report["alignments"])


@pytest.mark.parametrize("name", [f"{CLDF}/forms.csv", LINGPY])
def test_a_file_of_the_user_is_never_replaced(exported, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(UsageError, match="not from an earlier run"):
        export_texts(exported[1], tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_words_stay_text_in_a_spreadsheet(exported, tmp_path):
    first, *rest = exported[1]["forms"]
    replace_files(export_texts({**exported[1], "forms": [{**first, "spelling": "=1+1\tx"}, *rest]}, tmp_path))
    assert "\t'=1+1 x\t" in (tmp_path / LINGPY).read_text(encoding="utf-8")
    assert ",'=1+1\tx," in (tmp_path / CLDF / "forms.csv").read_text(encoding="utf-8")
