import json
import math
import random

import numpy as np
import pytest

from psl_lsp.model.data import columns, load_facts
from psl_lsp.model.loading import load_model

CLEAN = {("ann", "bo"): 0.5, ("bo", "cy"): 1.0, ("cy", "ann"): 0.25}


def load(folder, arity=2, split="infer", types=None, **partitions):
    """Each partition is the text of a file, or a list of inline rows."""
    declaration = {"types": types} if types else {}
    for partition, content in partitions.items():
        declaration[partition] = content
        if isinstance(content, str):
            (folder / f"{partition}.txt").write_bytes(content.encode())
            declaration[partition] = [f"{partition}.txt"]
    (folder / "c.json").write_text(json.dumps({"rules": [], "predicates": {f"A/{arity}": declaration}}, indent=1))
    return load_facts(load_model(folder / "c.json", split=split))


def atoms(facts):
    return {facts.arguments_of(atom): None if math.isnan(value) else value for atom, value in enumerate(facts.values)}


def findings(facts):
    return [(found.code, found.severity, found.location.line + 1) for found in facts.diagnostics]


@pytest.mark.parametrize(
    "text",
    [
        "ann\tbo\t0.5\nbo\tcy\t1\ncy\tann\t0.25\n",
        "cy\tann\t2.5e-1\r\nann\tbo\t.5\r\nbo\tcy\t1.0",
        "ann\tbo\t0.5\rbo\tcy\t1\rcy\tann\t0.25\r",
        "\n \n ann\tbo\t0.5 \n\t\t\nbo\tcy\t1\t\n\ncy\tann\t0.25\n\n",
    ],
)
def test_files_that_linqs_reads(tmp_path, text):
    facts = load(tmp_path, observations=text)
    assert (atoms(facts), findings(facts)) == (CLEAN, [])


@pytest.mark.parametrize(
    "text",
    [
        "ann bo 0.5\nbo   cy 1 \ncy ann 0.25\n",
        "ann,bo,0.5,\n,,\nbo, cy, 1\ncy,ann,0.25\n",
        "ann;bo;0,5\nbo;cy;1\ncy;ann;0,25\n",
        "ann bo 0,5\nbo cy 1,0\ncy ann 0,25\n",
        '"ann","bo","0,5"\n"bo","cy","1"\n"cy","ann","0,25"\n',
        '"ann"\t"bo"\t0.5\n"bo"\t"cy"\t1\n"cy"\t"ann"\t0.25\n',
        "ann\tbo\t0,5\nbo\tcy\t1\ncy\tann\t0,25\n",
        "\ufeffann\tbo\t0.5\nbo\tcy\t1\ncy\tann\t0.25\n",
        "who\twhom\tTruth value\nann\tbo\t0.5\nbo\tcy\t1\ncy\tann\t0.25\n",
        "Export\n\nwho,whom,score\n,,\nann,bo,0.5\nbo,cy,1\ncy,ann,0.25\n",
        "Who knows whom in town\t\t\nann\tbo\t0.5\nbo\tcy\t1\ncy\tann\t0.25\n",
        "Town report\t\t\n\t\t\nann\tbo\t0.5\nbo\tcy\t1\ncy\tann\t0.25\n",
        "Export;;\n;;\nann;bo;0.5\nbo;cy;1\ncy;ann;0.25\n",
        "sep=;\nann;bo;0.5\nbo;cy;1\ncy;ann;0.25\n",
        "# exported\nann\tbo\t0.5\nbo\tcy\t1\ncy\tann\t0.25\n",
    ],
)
def test_other_layouts_give_the_same_facts_and_a_warning(tmp_path, text):
    facts = load(tmp_path, observations=text)
    assert atoms(facts) == CLEAN
    assert facts.constants == ["ann", "bo", "cy"]
    assert {(code, severity) for code, severity, _ in findings(facts)} == {("linqs-differs", "warning")}
    for atom in range(3):
        assert facts.arguments_of(atom)[1] in text.split("\n")[facts.location_of(atom).line]


@pytest.mark.parametrize(
    ("arity", "text", "expected"),
    [
        (2, '"Rome, Italy",a b\n"say ""x""",c\n', [("Rome, Italy", "a b"), ('say "x"', "c")]),
        (2, 'a, b\tc;d\n"e"\t#f\n', [('"e"', "#f"), ("a, b", "c;d")]),
        (1, "New York\nRoom 1\nRoom 2\nx,y\n", [("New York",), ("Room 1",), ("Room 2",), ("x,y",)]),
        (1, "Level 0\nLevel 1\n", [("Level 0",), ("Level 1",)]),
        (1, "a 0.5\t1\n", [("a 0.5",)]),
        (2, "", []),
        (2, "who\twhom\tvalue\n", []),
    ],
)
def test_constants_keep_their_text(tmp_path, arity, text, expected):
    facts = load(tmp_path, arity, observations=text)
    assert list(atoms(facts)) == expected
    assert "bad-data-row" not in {found.code for found in facts.diagnostics}


@pytest.mark.parametrize(
    ("arity", "text", "line", "words"),
    [
        (2, "a\tb\n\nc\nd\te\n", 3, "Expected 2 columns for `A`, or 3 with a value, but found 1"),
        (2, "a\tb\t1\t1\n", 1, "but found 4"),
        (2, "a\tb\nc\td\t1\ne\tf\t1\n", 1, "either all rows have a value or none"),
        (2, "a b 1\nc\td\t1\ne\tf\t1\n", 1, "this row has spaces"),
        (2, "a b 1\n\nc\td\t1\ne\tf\t1\n", 1, "this row has spaces"),
        (2, "who\twhom\tvalue\na\tb\tn/a\nc\td\t1\n", 2, "`n/a` is not a number"),
        (2, "a\nc\td\ne\tf\n", 1, "found 1"),
        (2, "a\tb\t1\nc\td\t1.5\n", 2, "from 0 to 1, but this one is 1.5"),
        (2, "a\tb\tNaN\nc\td\t1\n", 1, "`NaN` is not a number"),
        (2, "0\t1\t2\nc\td\t1\n", 1, "If this row is a header"),
        (2, "0,a,b,0.5\n", 1, "Split at its commas, it would have 4."),
        (2, "a\tb\thigh\nc\td\t1\n", 1, "If this row is a header"),
        (2, "a\tb\tinvalid\nc\td\t1\n", 1, "is not a number"),
        (2, "a,b,1\nc,d,0,5\ne,f,1\n", 2, "found 4"),
        (2, "a,b,1\nc,,1\n", 2, "empty column"),
        (2, 'a,b\nc,d\n"e,f\n', 3, "quotes"),
        (2, "New York,Rome\nLe Mans,Oslo\n", 1, "by commas or by spaces"),
        (2, "a\tb 0.5\nc\td 1\n", 1, "one constant or `b` with the value 0.5"),
        (1, "\na 0.5\nb 1\n", 2, "one constant or `a` with the value 0.5"),
        (1, "id,value\na,1\nb,1\n", 2, "one constant or `a`"),
        (1, "Ann Lee\nBo Wu\t0.5\nCy Ng\t1\n", 1, "either all rows"),
    ],
)
def test_bad_rows(tmp_path, arity, text, line, words):
    facts = load(tmp_path, arity, observations=text)
    (error,) = [found for found in facts.diagnostics if found.code != "linqs-differs"]
    assert (error.code, error.severity, error.location.line + 1) == ("bad-data-row", "error", line)
    assert words in error.message
    assert not facts.tables["A"].complete


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("source\ttarget\na\tb\n", 1),
        ("x\ty\n1\t2\n", 1),
        ("reader\tbook\nr1\tb1\nr2\tb1\nr2\tb7\n", 1),
        ("a\t0.5\nb\t1\n", 1),
        ("a\tb\nc \td\n", 2),
        ("a\tb\nc\td\ne\tf 0.5\n", 3),
        ("a\t\t1\n", 1),
    ],
)
def test_doubtful_rows_are_read_as_linqs_reads_them_with_a_warning(tmp_path, text, line):
    facts = load(tmp_path, observations=text)
    assert set(atoms(facts)) == {tuple(row.split("\t")[:2]) for row in text.splitlines()}
    assert findings(facts) == [("bad-data-row", "warning", line)]


def test_a_flood_of_bad_rows_ends_in_a_count(tmp_path):
    facts = load(tmp_path, 1, observations="".join(f"a{row}\t2\n" for row in range(1000)))
    assert len(facts.diagnostics) == 21
    assert "980 more bad rows" in facts.diagnostics[-1].message
    assert facts.constants == []


def test_typed_columns(tmp_path):
    facts = load(tmp_path, types=["UniqueIntID", "Double"], observations="id\tsize\n010\t2\n9\t2.50\n1.5\t1\n1_0\t3\n")
    assert atoms(facts) == {("10", "2.0"): 1, ("9", "2.5"): 1}
    assert findings(facts) == [
        ("linqs-differs", "warning", 1),
        ("bad-data-row", "error", 4),
        ("bad-data-row", "error", 5),
    ]


def test_repeated_atoms(tmp_path):
    facts = load(tmp_path, 1, observations="a\t1\nb\t1\na\t1\nb\t0\nc\t1\n", targets="d\nc\n")
    assert atoms(facts) == {("a",): 1, ("b",): 1, ("c",): 1, ("d",): None}
    assert findings(facts) == [
        ("observed-target", "error", 2),
        ("duplicate-row", "error", 4),
        ("duplicate-row", "warning", 3),
    ]
    other = facts.diagnostics[0].related[0].location
    assert (other.path.name, other.line) == ("observations.txt", 4)


def test_truth_never_stops_inference(tmp_path):
    data = {"targets": "a\nb\nc\n", "truth": "b\t0.5\nz\t1\nc\t7\nb\t1\n"}
    facts = load(tmp_path, 1, **data)
    np.testing.assert_equal(facts.tables["A"].truth, [np.nan, 0.5, np.nan])
    assert facts.constants == ["a", "b", "c"]
    assert findings(facts) == [
        ("bad-data-row", "warning", 3),
        ("duplicate-row", "warning", 4),
        ("truth-without-target", "warning", 2),
    ]
    assert [found.severity for found in load(tmp_path, 1, "learn", **data).diagnostics] == ["error", "error", "warning"]


def test_inline_rows_and_splits(tmp_path):
    facts = load(
        tmp_path,
        observations=[["b", 1], ["a", "x", 0.5], ["c"]],
        targets={"infer": [["a", "a"]], "learn": [["z", "z"]]},
    )
    assert atoms(facts) == {("a", "a"): None, ("a", "x"): 0.5, ("b", "1"): 1}
    lines = (tmp_path / "c.json").read_text().splitlines()
    assert [lines[found.location.line + 1].strip() for found in facts.diagnostics] == ['"c"']
    assert lines[facts.location_of(2).line + 1].strip() == '"b",'


def test_missing_and_unreadable_files_leave_the_table_incomplete(tmp_path):
    assert not load(tmp_path, observations=["a.txt"]).tables["A"].complete
    (tmp_path / "a.txt").write_bytes(b"a\tb\nc\t\xe9\n")
    facts = load(tmp_path, observations=["a.txt"])
    assert (findings(facts), facts.tables["A"].complete) == ([("unreadable-file", "error", 2)], False)


def test_facts_are_kept_until_a_file_changes(tmp_path, monkeypatch):
    for value in (0.1, 0.2, 0.3):
        assert atoms(load(tmp_path, 1, observations=f"a\t{value}\n")) == {("a",): value}
    monkeypatch.setattr("psl_lsp.files._CLOCK_TICK_NS", 0)
    assert load_facts(load_model(tmp_path / "c.json")) is load_facts(load_model(tmp_path / "c.json"))


@pytest.mark.parametrize("seed", range(40))
def test_random_files_agree_with_a_plain_reading(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr("psl_lsp.model.data.lines._CHUNK", chance.choice([1, 200, 10**6]))
    monkeypatch.setattr(columns, "_FEWEST_PACKED_CELLS", chance.choice([0, 0, 3, 500]))
    if seed % 4 == 0:
        monkeypatch.setattr("psl_lsp.model.data.packing._MIXER", 0)  # Makes hashes collide.
    arity = chance.choice([1, 2, 3, 14])
    words = ["".join(chance.choices("abʃ😀", k=chance.randint(1, chance.choice([2, 9, 40])))) for _ in range(60)]
    expected = {
        tuple(chance.choices(words, k=arity)): round(chance.random(), chance.randint(1, 17)) for _ in range(150)
    }
    lines = ["\t".join([*row, repr(value)]) for row, value in expected.items()] + [""] * (seed % 3)
    chance.shuffle(lines)
    facts = load(tmp_path, arity, observations="\n".join(lines))
    assert (list(atoms(facts).items()), findings(facts)) == (sorted(expected.items()), [])
    for row in expected:
        assert tuple(lines[facts.location_of(facts.find("a", row)).line].split("\t")[:-1]) == row


@pytest.mark.parametrize("constant", ["\ufeffbo", "bo\xa0", "b\u200bo"])
def test_an_invisible_character_is_pointed_out(tmp_path, constant):
    [found] = load(tmp_path, observations=f"ann\tbo\n{constant}\tcy\n").diagnostics
    assert (found.code, found.severity, found.location.line) == ("bad-data-row", "warning", 1)
    assert "invisible" in found.message
