import contextlib
import json
import random
import socket
import zipfile
from pathlib import Path

import pytest
from pycldf import Wordlist

from psl_lsp import ModelError, UsageError
from soinen_model.lexicon.reading import read_word_list, word_list_files


def write_dataset(folder, slices=("1:2", "4:5")):
    dataset = Wordlist.in_dir(folder)
    dataset.add_columns("FormTable", "Broad")
    dataset.add_component("LanguageTable", {"name": "Is_Proto", "datatype": "boolean"})
    dataset.add_component("CognateTable")
    dataset.add_component("BorrowingTable")
    forms = [("a", "p aː + t i", "p a a + t i"), ("b", "t e", "t e"), ("old", "t i", "t i")]
    judgements = [("a", "head", [slices[0]]), ("a", "tail", [slices[1]]), ("b", "tail", []), ("old", "tail", [])]
    return dataset.write(
        FormTable=[
            {
                "ID": key,
                "Language_ID": key,
                "Parameter_ID": "x",
                "Form": "w",
                "Segments": narrow.split(),
                "Broad": broad,
            }
            for key, narrow, broad in forms
        ],
        LanguageTable=[{"ID": key, "Name": f"{key}ish", "Is_Proto": key == "old"} for key, *_ in forms],
        CognateTable=[
            {"ID": str(number), "Form_ID": form, "Cognateset_ID": name, "Segment_Slice": part}
            for number, (form, name, part) in enumerate(judgements)
        ],
        BorrowingTable=[{"ID": "1", "Target_Form_ID": "b"}],
    )


def sets_of(words):
    return {one.id: ["".join(member.sounds) for member in one.members] for one in words.cognate_sets}


@pytest.mark.parametrize("name", ["", "cldf", "cldf/Wordlist-metadata.json", "cldf/forms.csv"])
def test_a_data_set_is_read_with_its_ancestor_set_apart(tmp_path, name):
    write_dataset(tmp_path / "cldf")
    words = read_word_list(tmp_path / name)
    assert words.languages == {"a": "aish", "b": "bish"}
    assert [(form.id, form.loan, form.location.line) for form in words.forms] == [("a", False, 1), ("b", True, 2)]
    assert sets_of(words) == {"head": ["paː"], "tail": ["ti", "te"]}
    assert sets_of(words.ancestors) == {"tail": ["ti"]}


@pytest.mark.parametrize("slices", [("1:2", "4:5"), ("1", "2")], ids=["segments", "morphemes"])
def test_slices_carry_over_to_another_transcription(tmp_path, slices):
    words = read_word_list(write_dataset(tmp_path, slices), segments="Broad", languages=["aish"])
    assert sets_of(words) == {"head": ["paa"], "tail": ["ti"]}


@pytest.mark.parametrize("key", ["url", "tableSchema", "dialect", "@base"])
def test_metadata_that_points_to_a_server_is_refused_unfetched(tmp_path, key):
    path = write_dataset(tmp_path)
    metadata = json.loads(path.read_text())
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = {key: f"http://127.0.0.1:{server.getsockname()[1]}/forms"}
        if key == "@base":
            metadata["@context"] = ["http://www.w3.org/ns/csvw", link]
        else:
            metadata["tables"][0] |= link
        path.write_text(json.dumps(metadata))
        with pytest.raises(ModelError, match="Only local tables"):
            read_word_list(path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_judgement_of_a_missing_form_is_refused_with_its_line(tmp_path):
    write_dataset(tmp_path)
    table = tmp_path / "cognates.csv"
    table.write_text(table.read_text().replace("2,b,", "2,c,"))
    with pytest.raises(ModelError, match=r"cognates\.csv:4:1: There is no form `c`"):
        read_word_list(tmp_path)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n\n,,,\n"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ", "),
        lambda text: "Saved in May\n\n" + text,
        lambda text: text.replace("Segments", "SEGMENTS ").replace("_ID", " id"),
    ],
)
def test_tables_may_have_passed_through_a_spreadsheet(tmp_path, resave):
    path = write_dataset(tmp_path)
    clean = read_word_list(path)
    for table in tmp_path.glob("*.csv"):
        table.write_text(resave(table.read_text(encoding="utf-8")), encoding="utf-8", newline="")
    assert read_word_list(path) == clean


def test_the_files_of_a_data_set_are_its_metadata_and_its_tables(tmp_path):
    write_dataset(tmp_path)
    own = {file for file in tmp_path.rglob("*") if file.suffix in (".csv", ".json")}
    (tmp_path / "notes.csv").touch()
    assert set(filter(Path.exists, word_list_files(tmp_path))) == own


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (b",t e,", b",t,e,", 3, "9 cells"),
        (b",t e,", b',"t e,', 3, "quotation mark"),
        (b",t e,", b",t \xe9,", 3, "encoding"),
        (b"b,b,", b"b,B,", 3, "no language `B`"),
        (b"Segments", b"Sounds", 1, "lacks the column `Segments`"),
        (b",", b" ", 1, "No header"),
    ],
)
def test_a_damaged_table_is_refused_with_cause_and_line(tmp_path, old, new, line, cause):
    write_dataset(tmp_path)
    table = tmp_path / "forms.csv"
    table.write_bytes(table.read_bytes().replace(old, new))
    with pytest.raises(ModelError, match=rf"forms\.csv:{line}:1: .*{cause}"):
        read_word_list(tmp_path)


def test_of_several_variants_in_a_cell_the_first_is_read(tmp_path):
    write_dataset(tmp_path)
    table = tmp_path / "forms.csv"
    table.write_bytes(table.read_bytes().replace(b",t e\r", b',"t e (old), t e t a"\r'))
    assert b"old)" in table.read_bytes()
    assert read_word_list(tmp_path, segments="Broad").forms[1].sounds == ("t", "e")


def test_the_dialect_of_the_metadata_is_followed(tmp_path):
    path = write_dataset(tmp_path)
    clean, metadata = read_word_list(path), json.loads(path.read_text())
    table = tmp_path / "forms.csv"
    rows = table.read_text(encoding="utf-8").partition("\n")[2]
    table.write_text("% a remark\n" + rows.replace(",", "|"), encoding="utf-16")
    forms = next(one for one in metadata["tables"] if one["url"] == table.name)
    forms["dialect"] = {"delimiter": "|", "header": False, "encoding": "utf-16", "commentPrefix": "%"}
    path.write_text(json.dumps(metadata))
    assert read_word_list(path) == clean
    forms["dialect"]["delimiter"] = ["|"]
    path.write_text(json.dumps(metadata))
    with pytest.raises(ModelError, match="not valid"):
        read_word_list(path)


def test_a_table_may_be_packed(tmp_path):
    clean = read_word_list(write_dataset(tmp_path))
    with zipfile.ZipFile(tmp_path / "forms.csv.zip", "w") as archive:
        archive.write(tmp_path / "forms.csv", "forms.csv")
    (tmp_path / "forms.csv").unlink()
    assert read_word_list(tmp_path) == clean


def test_damaged_metadata_is_read_or_refused(tmp_path):
    path = write_dataset(tmp_path)
    original, chance, results = path.read_text(), random.Random(1), []
    for _ in range(150):
        node = metadata = json.loads(original)
        while True:
            key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not isinstance(node[key], dict | list) or not node[key] or chance.random() < 0.15:
                break
            node = node[key]
        node[key] = chance.choice([None, 1, "x", "", [], {}, ["x"], True])
        path.write_text(json.dumps(metadata))
        with contextlib.suppress(ModelError, UsageError):
            results.append(read_word_list(path))
    assert 0 < len(results) < 150
