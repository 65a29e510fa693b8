import pytest

import psl_lsp
from soinen_model.etymology.contacts import read_contacts
from soinen_model.etymology.family import Family, read_family
from soinen_model.lexicon.reading import read_word_list
from tests.fixtures import SHARED, needs_shared, write_files
from tests.projects import example, project, rows_of, soinen

FAMILY = Family({"root": "root", "Old_Norse": "Old Norse", "eng": "English"}, {"Old_Norse": "root", "eng": "root"})


def infer(folder, tree, contacts, words, **options):
    """`words` is like `a kul; b kul`, for one concept. Equal forms are cognate."""
    rows = "".join(f"{language},thing,{ipa},{ipa}\n" for language, ipa in map(str.split, words.split(";")))
    files = f"//- words.csv\nlanguage,concept,ipa,cogid\n{rows}//- tree.nwk\n{tree}\n//- contacts.txt\n{contacts}\n"
    options |= {"tree": folder / "tree.nwk", "contacts": folder / "contacts.txt" if contacts else None}
    return project("etymology", folder, write_files(folder, files), **options).run()


def origins(outcome, concept="thing"):
    """The likeliest origin of each likely word."""
    [found] = [one["etymologies"] for one in outcome.report["concepts"] if one["name"] == concept]
    best = {(one["language"], one["word"]): one["origins"][0] for one in found if one["belief"] > 0.5}
    return {word: f"{origin['kind']} {origin['source'] or ''}".strip() for word, origin in best.items()}


def test_a_word_that_only_a_neighbour_shares_is_borrowed(tmp_path):
    words = "a kul; b kul; c mati; d mati; e kul"
    found = origins(infer(tmp_path, "((a,b)N,(c,d,(e)Old)W);", "N > Old", words))
    assert (found["Old", "kul"], found["e", "kul"], found["c", "mati"]) == (
        "borrowed N",
        "inherited Old",
        "inherited W",
    )


def test_without_contact_nothing_is_borrowed(tmp_path):
    found = origins(infer(tmp_path, "((a,b)N,(c,d,e)W);", "", "a kul; b kul; c mati; d mati; e sop"))
    assert found["e", "sop"] == "unknown"
    assert not any(origin.startswith("borrowed") for origin in found.values())


def test_an_ancestor_cannot_pass_on_a_little_of_every_word(tmp_path):
    outcome = infer(tmp_path, "(a,b,c,d)R;", "", "a kul; b mati; c sop; d neru")
    words = [one for one in outcome.report["concepts"][0]["etymologies"] if one["form"]]
    assert [(one["origins"][0]["kind"], one["origins"][0]["belief"]) for one in words] == [("unknown", 0.75)] * 4
    assert all(one["undecided"] for one in words)


def test_a_word_is_not_borrowed_in_a_circle(tmp_path):
    outcome = infer(tmp_path, "(x,y)R;", "a > b\nb > c\nc > a", "a kul; b kul; c kul; x sop; y sop")
    words = [one for one in outcome.report["concepts"][0]["etymologies"] if one["word"] == "kul"]
    assert sum(one["loan"] for one in words) == pytest.approx(2, abs=1e-4)


def test_an_attested_ancestor_speaks_for_itself(tmp_path):
    found = origins(infer(tmp_path, "((new)old,far)R;", "far > new", "old sop; new kul; new sop; far kul"))
    assert (found["new", "kul"], found["new", "sop"]) == ("borrowed far", "inherited old")


def test_unnamed_ancestors_keep_their_names_when_the_tree_is_turned(tmp_path):
    trees = ["((a,b),(c));", "((c),(b,a));"]
    first, second = (origins(infer(tmp_path, tree, "", "a kul; b kul; c kul")) for tree in trees)
    assert first == second
    assert (first["a", "kul"], first["c", "kul"]) == ("inherited Proto-a-b", "inherited Pre-c")


@pytest.mark.parametrize(
    "tree",
    [
        "((é:0.1,b:0.2)100:0.3,(c:1e-2,d:1)100:0.1)0.9/75;",
        "((e\u0301,b),(c,d));",
        "(('É [eeee1234]-l-':1,'Bee [bbbb1234][b]-l-':1):1,(c,d));",
    ],
)
def test_trees_are_read_as_programs_write_them(tmp_path, tree):
    outcome = infer(tmp_path, tree, "", "é kul; b kul; c kul; d kul")
    parents = {one["id"]: one["parent"] for one in outcome.report["languages"]}
    assert [parents[key] for key in "ébcd"] == ["Proto-b-é", "Proto-b-é", "Proto-c-d", "Proto-c-d"]


def test_a_language_outside_tree_and_contacts_is_reported(tmp_path):
    [warning] = infer(tmp_path, "(a,b);", "", "a kul; b kul; c kul").warnings
    assert "`c`" in warning.message


@pytest.mark.parametrize(("tree", "message"), [("(x,y);", "no language of the word list"), ("((a)a,b);", "twice")])
def test_a_tree_that_does_not_fit_is_refused(tmp_path, tree, message):
    with pytest.raises(psl_lsp.ModelError, match=message):
        infer(tmp_path, tree, "", "a kul; b kul")


@pytest.mark.parametrize(
    "text",
    [
        "Old_Norse\teng\n",
        "Old_Norse eng\n",
        "# From the Danelaw\nOld Norse -> English\n",
        "Contacts\r\n\r\nRecipient;Donor;When\r\nENGLISH;old norse;900\r\n",
        "source,target\nOld Norse,eng\n",
        "Target_Language_ID,Source language\neng,Old Norse\n",
        "recipient donor\neng   Old Norse\n",
        "donor -> recipient\nOld Norse → eng  # in the Danelaw\n",
        "Old Norse English\n",
        "English < Old Norse\n",
    ],
)
def test_contacts_are_read_as_people_type_them(tmp_path, text):
    assert read_contacts(write_files(tmp_path, f"//- contacts.txt\n{text}"), FAMILY) == {"eng": ["Old_Norse"]}


@pytest.mark.parametrize(
    "text", ["root > eng, Old Norse\neng <-> Old Norse\n", "from\tto\nroot; eng\tOld Norse\nroot, Old Norse\teng\n"]
)
def test_a_row_may_hold_several_contacts(tmp_path, text):
    found = read_contacts(write_files(tmp_path, f"//- contacts.txt\n{text}"), FAMILY)
    assert found == {"eng": ["Old_Norse", "root"], "Old_Norse": ["eng", "root"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Old_Norse\teng\nOld_Nors\teng\n", ":2:.*Did you mean `Old_Norse`"),
        ("eng\troot\n", "cannot borrow from itself or from a descendant"),
        ("donor\trecipient\neng\n", ":2:.*Expected a donor and a recipient"),
    ],
)
def test_bad_contacts_are_refused_with_their_line(tmp_path, text, message):
    with pytest.raises(psl_lsp.ModelError, match=message):
        read_contacts(write_files(tmp_path, f"//- contacts.txt\n{text}"), FAMILY)


def test_an_empty_file_has_no_contacts(tmp_path):
    words = write_files(tmp_path, "//- words.csv\nconcept,a,b\none,kul,kul\n//- tree.nwk\n(a,b);")
    (tmp_path / "none.tsv").touch()
    printed = soinen("etymology", words, "--tree", tmp_path / "tree.nwk", "--contacts", tmp_path / "none.tsv").stdout
    assert "only between languages that `--contacts` links" in printed


def test_the_example_can_be_steered(tmp_path):
    germanic = psl_lsp.Project.open(example("etymologies", tmp_path))
    outcome = germanic.run()
    assert origins(outcome, "egg")["Old_English", "ɛkː ~ ɛɡ"] == "borrowed North_Germanic"
    assert psl_lsp.check(germanic.folder / "phases") == []
    steered = germanic.decide("etymology", "reject", 'Borrowed("Old_English", "concept:egg", *)')
    assert not any(origin.startswith("borrowed") for origin in origins(steered, "egg").values())


@needs_shared
def test_english_take_is_borrowed_from_north_germanic(tmp_path):
    tree = "(((isl,nor),swe,dan)North_Germanic,(deu,nld,(eng)Old_English)West_Germanic);"
    write_files(tmp_path, f"//- tree.nwk\n{tree}\n//- contacts.tsv\nNorth_Germanic\tOld_English\n")
    files = ["--tree", tmp_path / "tree.nwk", "--contacts", tmp_path / "contacts.tsv", "--output", tmp_path]
    soinen("etymology", SHARED / "wordlists/nel-germanic", *files)
    rows = rows_of(tmp_path / "etymologies.tsv")
    take = {row["language"]: row for row in rows if row["concept"] == "take"}
    old, new = take["Old_English"], take["eng"]
    assert (old["origin"], old["source"], take["deu"]["origin"]) == ("borrowed", "North_Germanic", "inherited")
    assert float(new["loan"]) > 0.8
    assert new["history"].endswith("from Old English, which borrowed it from North Germanic.")
    assert sum(bool(row["form"]) for row in rows) == 7769
    explanation = psl_lsp.infer(psl_lsp.phase_config(tmp_path, "etymology")).explain(old["atom"])
    assert "Old English borrowed" in explanation.sentence
    assert {"oneOrigin", "newcomer"} <= {group.rule.label for group in explanation.up.groups}


def test_a_numbered_language_may_be_an_ancestor(tmp_path):
    words = write_files(tmp_path, "//- w.csv\nLanguage,Concept,IPA\n1,x,pa\n2,x,fa\n3,x,ha\n//- t.nwk\n((2)1,3)95;\n")
    family = read_family(tmp_path / "t.nwk", read_word_list(words))
    assert family.lineage("2") == ["2", "1", "Proto-2-3"]
