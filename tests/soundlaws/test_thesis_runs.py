import json
from pathlib import Path

import pytest

import psl_lsp
from psl_lsp import Project
from soinen_model.soundlaws import thesis
from soinen_model.soundlaws.pipeline import PIPELINE
from tests.fixtures import SHARED, needs_shared
from tests.projects import rows_of, soinen

EXAMPLE = Path(__file__).parents[2] / "examples/polynesian/words.tsv"
LIQUID = "Hawaiian:l Maori:r Rarotongan:r Samoan:l Tongan:l"
OWN_LAW = 'Plaw("ProtoLang", "Maori", "s", "h", "#", "anything")'


def changes(report, least=0.5):
    laws = (law for law in report["laws"] if law["belief"] >= least and law["proto"] != law["reflex"])
    return {f"{law['language']} {law['proto']} > {law['reflex']}" for law in laws}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("output")
    return folder, soinen("laws", EXAMPLE, "--preset", "thesis", "--output", folder).stdout


@pytest.fixture
def project(tmp_path):
    (tmp_path / "words.tsv").write_bytes(EXAMPLE.read_bytes())
    return Project.create(tmp_path, PIPELINE, {"wordlist": tmp_path / "words.tsv", "preset": "thesis"})


def test_the_well_known_laws_of_polynesian_come_out(output):
    folder, shown = output
    laws = {" ".join(list(row.values())[:3]) for row in rows_of(folder / "laws.tsv") if float(row["belief"]) > 0.5}
    assert {"Hawaiian t k", "Hawaiian k ʔ", "Hawaiian ŋ n", "Hawaiian f h", "Samoan k ʔ", "Rarotongan f ʔ"} <= laws
    assert set("ptkmnŋfaeiou") <= {
        row["sound"] for row in rows_of(folder / "inventory.tsv") if float(row["belief"]) > 0.9
    }
    assert {"t o k i", "v a k a", "t a ŋ a t a"} <= {row["segments"] for row in rows_of(folder / "reconstructions.tsv")}
    assert "t > k / _ V" in shown
    assert "koʔi ~ toki ‘adze’" in shown


def test_the_phases_are_clean_models_that_explain_their_laws(output):
    folder, _ = output
    assert psl_lsp.check(folder / "phases") == []
    assert psl_lsp.check(Path(thesis.__file__).parent) == []
    told = " ".join(soinen("explain", folder, "hawaiian", "*t>k").stdout.split())
    assert "all but certain that Hawaiian has *t > k / _ vowel" in told
    assert "‹Hawaiian:k Maori:t Rarotongan:t Samoan:t Tongan:t› goes back to *t" in told
    assert "Hawaiian has *m > m elsewhere (1)" in soinen("explain", folder, "Hawaiian", "m > m").stdout
    assert "`t > k / _ V`" in soinen("explain", folder, "Hawaiian", "t > s", status=2).stderr


def test_languages_that_seldom_share_a_word_give_no_law_and_the_reason(tmp_path):
    rows = "".join(f"c{number},{cells}\n" for number, cells in enumerate(["pata,pata,,", ",,pata,pata"] * 5))
    (tmp_path / "words.csv").write_text(f"Concept,a,b,c,d\n{rows}", encoding="utf-8")
    told = " ".join(soinen("laws", tmp_path / "words.csv", "--preset", "thesis").stderr.split())
    assert "span all 4 languages, and 0 of 10 cognate sets do" in told


def test_the_order_of_rows_and_columns_changes_nothing(output, tmp_path):
    header, *rows = (line.split("\t") for line in EXAMPLE.read_text(encoding="utf-8").splitlines())
    lines = ["\t".join([row[0], *row[:0:-1]]) for row in (header, *reversed(rows))]
    (tmp_path / "words.tsv").write_text("\n".join(lines), encoding="utf-8")
    soinen("laws", tmp_path / "words.tsv", "--preset", "thesis", "--output", tmp_path)
    for name in ("laws.tsv", "inventory.tsv", "reconstructions.tsv"):
        assert rows_of(tmp_path / name) == rows_of(output[0] / name)


@pytest.mark.parametrize("languages", ["Maori,Hawaiian", "Maori,Hawaiian,Tongan"])
def test_few_languages_are_enough(languages):
    report = json.loads(soinen("laws", EXAMPLE, "--preset", "thesis", "--languages", languages, "--json").stdout)
    assert "Hawaiian k > ʔ" in changes(report)


def test_one_language_is_not(tmp_path):
    assert "two or more" in soinen("laws", EXAMPLE, "--languages", "Maori", status=2).stderr


def test_a_list_without_cognates_gives_empty_tables(tmp_path):
    (tmp_path / "words.tsv").write_text("language\tconcept\tipa\na\tsun\tpitik\nb\tmoon\tlomu\n")
    assert "nothing to compare" in soinen("laws", tmp_path / "words.tsv", "--preset", "thesis", "-o", tmp_path).stdout
    assert rows_of(tmp_path / "laws.tsv") == []


def test_a_fixed_reconstruction_changes_the_laws_also_with_other_languages(project):
    assert "Maori l > r" not in changes(project.run().report)
    assert "Maori l > r" in changes(project.decide("inventory", "fix", f'Prec("{LIQUID}", "l")', 1).report)
    project.configure({"languages": ["Maori", "Rarotongan", "Tongan"]})
    assert "Maori l > r" in changes(project.run().report)
    assert "Tongan r > l" in changes(project.decide("inventory", "release", "Prec(*, *)").report)


def test_a_reconstruction_that_was_never_proposed(project):
    report = project.decide("inventory", "add", f'Prec("{LIQUID}", "ɭ")', 1).report
    assert "ɭ" in report["established"]
    assert {"Maori ɭ > r", "Samoan ɭ > l"} <= changes(report)


def test_an_added_law_survives_other_rows_and_languages(project):
    soinen("decide", project.folder, "add", OWN_LAW)
    header, *rows = project.options["wordlist"].read_text(encoding="utf-8").splitlines()
    project.options["wordlist"].write_text("\n".join([header, *rows[:9:-1]]), encoding="utf-8")
    soinen("laws", project.folder, "--languages", "Maori,Samoan")
    assert [row["belief"] for row in rows_of(project.folder / "laws.tsv") if row["atom"] == OWN_LAW] == ["1.000"]
    assert "Maori has *s > h" in soinen("explain", project.folder, "Maori", "s > h / # _").stdout


def test_a_law_for_a_language_that_the_list_lacks_is_pointed_out(project):
    assert (
        "no language has the id `Mari`"
        in soinen("decide", project.folder, "add", OWN_LAW.replace("Maori", "Mari")).stderr
    )


def test_the_only_change_of_a_sound_can_be_rejected(project):
    report = project.decide("laws", "reject", 'Plaw(*, "Hawaiian", "ŋ", "n", *, *)').report
    own = [law for law in report["laws"] if (law["language"], law["proto"]) == ("Hawaiian", "ŋ") and law["belief"]]
    assert [law["text"] for law in own] == ["ŋ > ŋ / elsewhere"]


def test_cognacy_judgements_move_a_form(project):
    def mates(report, form):
        sets = ({row["form"] for row in one["rows"]} for one in report["alignments"])
        return next((forms for forms in sets if form in forms), set())

    report = project.run().report
    ids = {
        "".join(form["sounds"]): form["id"] for form in report["forms"] if form["language"] in ("Hawaiian", "Tongan")
    }
    assert ids["teliŋa"] not in mates(report, ids["pepeiao"])
    assert ids["taha"] in mates(report, ids["kahi"])
    project.decide("inventory", "add", f'Pcog("{ids["pepeiao"]}", "{ids["teliŋa"]}")', 1)
    project.decide("inventory", "add", f'Pcog("{ids["taha"]}", "{ids["kahi"]}")', 0)
    report = Project.open(project.file).run().report
    assert len(mates(report, ids["pepeiao"])) == 5
    assert (mates(report, ids["taha"]), len(mates(report, ids["kahi"]))) == (set(), 4)


def test_loans_are_no_evidence_and_ids_stay_text(tmp_path):
    rows = [
        f"{language}\t={name}\t{start}{rest}\t={name}\t{'yes' * (language == 'c')}"
        for name, rest in enumerate(["ata", "ika", "umu", "ana", "ito", "aka", "uta", "imi"])
        for language, start in zip("abc", "pfs", strict=True)
    ]
    (tmp_path / "words.tsv").write_text("\n".join(["language\tconcept\tipa\tcogid\tloan", *rows]))
    shown = soinen("laws", tmp_path / "words.tsv", "--preset", "thesis", "-o", tmp_path, "--json").stdout
    assert {len(one["rows"]) for one in json.loads(shown)["alignments"]} == {2}
    assert [row["cognate_set"] for row in rows_of(tmp_path / "reconstructions.tsv")] == [f"'={n}" for n in range(8)]


@needs_shared
@pytest.mark.parametrize(
    ("family", "laws"),
    [("dravidian", ["kan p h", "kan ʋ b"]), ("samoyedic", ["yrk k x", "sel k q"])],
)
def test_the_laws_that_the_thesis_names(family, laws, tmp_path):
    lists = SHARED / "wordlists"
    options = ["--preset", "thesis", "--segments", "Simple_Segments", "--gold", lists / f"gold/{family}.tsv"]
    report = json.loads(soinen("laws", lists / f"nel-{family}", *options, "-o", tmp_path, "--json").stdout)
    assert report["scores"]["Pinv"]["weighted_precision"] > 0.6
    for language, proto, reflex in map(str.split, laws):
        own = [
            law for law in report["laws"] if [law["language"], law["proto"], law["reflex"]] == [language, proto, reflex]
        ]
        assert sum(law["belief"] for law in own) > 0.5
        assert (own[0]["left"], len(own[0]["support"]) > 10) == ("#", True)
        told = " ".join(soinen("explain", tmp_path, language, f"{proto} > {reflex}").stdout.split())
        assert f"goes back to *{proto}, and is found in the context # _" in told
