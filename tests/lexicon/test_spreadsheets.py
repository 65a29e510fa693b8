import contextlib
import random
import unicodedata

import openpyxl
import pytest

from psl_lsp import ModelError, UsageError
from soinen_model.lexicon.reading import read_word_list
from tests.fixtures import write_files

LONG = (
    "Language,Concept,IPA\nSpanish,night,ˈnotʃe\nFrench,night,nɥi\nSpanish,dog,pero\nFrench,dog,ʃjɛ̃\nSpanish,dog,kán\n"
)
WIDE = 'Concept,Spanish,French\nnight,ˈnotʃe,nɥi\ndog,"pero, kán",ʃjɛ̃\n'
WORDS = {
    "French-dog-ʃjɛ̃": "ʃ j ɛ̃",
    "French-night-nɥi": "n ɥ i",
    "Spanish-dog-kán": "k á n",
    "Spanish-dog-pero": "p e r o",
    "Spanish-night-ˈnotʃe": "n o tʃ e",
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "words.csv").write_text(text, encoding="utf-8", newline="")
        return read_word_list(tmp_path / "words.csv", **options)

    return read


def sounds_of(words):
    return {form.id: " ".join(form.sounds) for form in words.forms}


def sets_of(words):
    return {one.id: ["".join(member.sounds) for member in one.members] for one in words.cognate_sets}


@pytest.mark.parametrize("table", [LONG, WIDE], ids=["long", "wide"])
@pytest.mark.parametrize(
    "resave",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t").replace("\t ", ", "),
        lambda text: text.replace(",", ", ").replace("\n", " \n"),
        lambda text: text.replace("\n", ",,\n"),
        lambda text: "," + text.replace("\n", "\n,"),
        lambda text: "Romance words, collected in May\n\n" + text + ",,\nSee the notebook\n",
        lambda text: text.replace("Concept", " GLOSS"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text + text,
        lambda text: text + "\ufeff" + text.replace("Concept", "concept"),
        lambda text: text.replace("Spanish", "Spanish\u200b", 1),
        lambda text: text.replace('"pero, kán"', "pero/kán").replace(",", "   "),
        lambda text: "\n".join([text.split("\n")[0], *reversed(text.split("\n")[1:])]),
    ],
)
def test_a_table_gives_the_same_words_and_ids_however_it_is_saved(read, table, resave):
    words = read(resave(table))
    assert (sounds_of(words), words.warnings) == (WORDS, ())


def test_a_workbook_is_read_from_the_sheet_that_holds_the_list(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [
        ["Field notes"],
        [],
        ["No.", "Meaning", "Spanish", "French", "Notes"],
        [1, "night", "ˈnotʃe", "nɥi", "sure"],
    ]:
        sheet.append(row)
    sheet.append([2, "dog", "pero\nkán", "ʃjɛ̃"])
    book.save(tmp_path / "words.xlsx")
    words = read_word_list(tmp_path / "words.xlsx")
    assert sounds_of(words) == WORDS
    assert words.forms[0].location.line == 4


@pytest.mark.parametrize(
    "cell",
    [
        "pa; ta",
        "pa / ta",
        "pa/ta",
        "pa ~ ta",
        "/pa/ /ta/",
        "[pa]; [ta]",
        "Pa (old; rare); ta; ?",
        "pa ((very) old); ta ‘go’",
    ],
)
def test_a_cell_may_hold_synonyms_and_remarks(read, cell):
    assert set(sounds_of(read(f"Concept\tA\tB\nx\t{cell}\t-\n")).values()) == {"p a", "t a"}


def test_spaces_part_sounds_or_words_as_the_language_has_it(read):
    words = read("Concept,A,B\nx,k ai ts,kai tsa\ny,m a,ma\n")
    assert [(form.sounds, form.boundaries) for form in words.forms[::2]] == [
        (("k", "ai", "ts"), ()),
        (("k", "a", "i", "ts", "a"), (3,)),
    ]


def test_raw_ipa_fills_in_for_missing_segments(read):
    words = read("ID,Language,Concept,Tokens,IPA\n1,A,x,h/ a t a,\n2,A,y,,kala\n3,A,z,ai,\n")
    assert sounds_of(words) == {"1": "a t a", "2": "k a l a", "3": "ai"}


def test_one_sound_typed_in_two_ways_is_one_sound(read):
    assert list(sounds_of(read("Concept,A,B\nx,gaga,ɡa\n")).values()) == ["g a g a", "g a"]


def test_names_that_differ_in_case_are_one_unless_they_contrast(read):
    words = read("Language,Concept,IPA\nAa,May,pa\nAa,may,ta\nBb,May,ka\nBb,may,ma\nAa,sun,su\nbb ,Sun,so\n")
    assert (list(words.languages), list(words.concepts)) == (["Aa", "Bb"], ["May", "Sun", "may"])


def test_an_unknown_symbol_is_reported_with_its_word_and_line(read):
    words = read("Concept,A,B\nx,pa,ta\ny,ka,t$a\n")
    [found] = words.warnings
    assert (found.code, found.location.line) == ("unknown-symbol", 2)
    assert "`$` (U+0024) in `t$a` of `B`" in found.message
    assert words.forms[-1].sounds == ("t", "$", "a")


def test_a_lingpy_table_keeps_its_ids_partial_sets_and_loans(read):
    words = read(
        "# exported\n@note: two words\nID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\tCOGIDS\n"
        "1\tA\tmoon\tm a + ṅ/ŋ i\t1\t7 8\n#\n2\tB\tmoon\tŋ e + t o\t1\t-8 0\n3\tProtoAB\tmoon\tŋ i\t1\t8\n"
    )
    assert sets_of(words) == {"7": ["ma"], "8": ["ŋi", "ŋe"]}
    assert [(form.id, form.loan) for form in words.forms] == [("1", False), ("2", True)]
    assert sets_of(words.ancestors) == {"8": ["ŋi"]}


def test_sets_that_are_numbered_anew_for_each_concept_stay_apart(read):
    words = read("Language,Concept,IPA,Cognate\nA,x,pa,1\nB,x,fa,1.0\nA,y,tu,1\nB,y,mi,2\n")
    assert sets_of(words) == {"x-1": ["pa", "fa"], "y-1": ["tu"], "y-2": ["mi"]}


def test_ancestors_are_evidence_only_when_selected(read):
    table = "Concept,Proto-X,Old,Latin,New\nx,pa,*pa,pa,fa\n"
    assert list(read(table).languages) == ["Latin", "New"]
    assert list(read(table, ancestors=["latin"]).ancestors.languages) == ["Latin", "Old", "Proto-X"]
    assert list(read(table, languages=["old", "New"]).languages) == ["New", "Old"]
    assert list(read(table, languages=["New"]).all_languages) == ["Latin", "New"]
    with pytest.raises(UsageError, match="Did you mean `Latin`"):
        read(table, languages=["Latn"])


def test_the_column_of_segments_can_be_chosen(read):
    table = "Language,Concept,Segments,Broad\nA,x,pʰ aː,p a\n"
    assert read(table, segments="broad").forms[0].sounds == ("p", "a")
    with pytest.raises(UsageError, match="no column `Narrow`"):
        read(table, segments="Narrow")


def test_profiles_turn_spelling_into_sounds(read, tmp_path):
    write_files(tmp_path, "//- profiles/a.tsv\nGrapheme\tIPA\nch\ttʃ\nc\tk\nx\tk s\n^h\tNULL\ne$\tə\ne\te\né\teː\n")
    words = read("Concept,A,B\nx,Hechéxe,che\ny,cez,he\n", profile=tmp_path / "profiles")
    assert list(sounds_of(words).values()) == ["e tʃ eː k s ə", "k e z", "c h e", "h e"]
    assert ["`z`" in found.message and "profile" in found.message for found in words.warnings] == [True]


@pytest.mark.parametrize(
    ("table", "line", "cause"),
    [
        ("", 1, "empty"),
        ("Language,Concept,IPA\n", 1, "no words"),
        ("Language,Concept,Notes\nA,x,pa\n", 1, "none of words"),
        ("Concept,IPA\nx,pa\n", 1, "No languages"),
        ("Concept,A,a\nx,pa,ta\n", 1, "Two columns"),
        ("Concept,A,B\nx,pa,ta\ny,pa, ka,ta\n", 3, "4 cells"),
        ('Concept,A,B\nx,"pa,ta\ny,ka,ma\n', 2, "quotation mark"),
        ('Concept,A,B\nx,pa,ta\ny,"ka,ma', 3, "quotation mark"),
        ('Concept,A,B\nx,"pa,ta\ny,"ka,ma\nz,a,b\n', 2, "quotation mark"),
        ("Concept A B\nx pa ta\nthe dog ka ma\n", 3, "Put tabs"),
        ("Concept,A,B\nx,pa,ta\nConcept,B,A\ny,ka,ma\n", 3, "another order"),
        ("Language,hand,foot\nA,pa,ta\n", 1, "swap the rows and columns"),
        ("Concept,A,B\nx,pa,ta\n,,ma\n", 3, "no concept"),
        ("Language,Concept,IPA\nA,x,pa\nB,,ta\n", 3, "no concept"),
        ("ID,Language,Concept,IPA\n1,A,x,pa\n1,B,x,ta\n", 3, "already used on line 2"),
    ],
)
def test_an_ambiguous_table_is_refused_with_cause_and_line(read, table, line, cause):
    with pytest.raises(ModelError, match=rf"words\.csv:{line}:1: .*{cause}"):
        read(table)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("y\tno?te\t", "UTF-8"), ("y\tka (old\t", "remark"), ("y\tka [rare]\t", "remark"), ("y ka ma", "one cell")],
)
def test_what_would_be_misread_is_left_out_with_cause_and_line(read, row, cause):
    words = read(f"Concept\tA\tB\nx\tpa\tta\n{row}\nz\tpi\tti\n")
    [found] = words.warnings
    assert (list(words.concepts), found.location.line, cause in found.message) == (["x", "z"], 2, True)


@pytest.mark.parametrize("no", ["FALSCH", "Faux", "nein", "no.", "0,0", "–"])
def test_no_is_no_however_a_spreadsheet_writes_it(read, no):
    words = read(f"ID;Language;Concept;IPA;Loan;CogID\n1,0;A;x;pa;{no};{no}\n2,0;B;x;ta;WAHR;7,0\n")
    assert ([(form.id, form.loan) for form in words.forms], sets_of(words)) == (
        [("1", False), ("2", True)],
        {"7": ["ta"]},
    )


def test_a_word_in_segments_is_shown_without_spaces(read):
    assert [form.spelling for form in read("Concept,A,B\nx,k a ts,kai tsa\n").forms] == ["kats", "kai tsa"]


def test_an_overlong_word_is_left_out_with_a_warning(read):
    words = read(f"Concept,A,B\nx,pa,{'ta' * 51}\n")
    assert (list(words.languages), [found.code for found in words.warnings]) == (["A"], ["words-left-out"])


def test_damaged_workbooks_are_read_or_refused(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "words.xlsx"
    book.active.append(["Concept", "A"])
    book.active.append(["x", "pa"])
    book.save(path)
    original, chance, results = path.read_bytes(), random.Random(1), []
    for _ in range(100):
        damaged = bytearray(original)
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        path.write_bytes(damaged)
        with contextlib.suppress(ModelError):
            results.append(sounds_of(read_word_list(path)))
    assert 0 < len(results) == results.count({"A-x-pa": "p a"}) < 100


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Concept,no,id", "hand,hɔn,taŋan"),
        ("Nr,Concept,no,id", "first,hand,hɔn,taŋan"),
        ("Concept,no,no IPA,id (spelling),id (IPA)", "hand,hånd,hɔn,tangan,taŋan"),
        ("Concept,no_ipa,id,Loan,Cognate", "hand,hɔn,taŋan,yes,A"),
    ],
)
def test_the_columns_of_languages_are_told_from_those_beside_them(read, header, row):
    words = read(f"{header}\n{row}\n")
    assert {form.language: "".join(form.sounds) for form in words.forms} == {"no": "hɔn", "id": "taŋan"}
    assert len(words.warnings) == 2 * ("Loan" in header)


def test_a_column_of_proto_forms_makes_no_language_an_ancestor(read):
    assert len(read("Language,Concept_Name,IPA,Proto\na,hand,kata,*kata\nb,hand,hata,*kata\n").languages) == 2


def test_yes_and_no_are_not_names_of_cognate_sets(read):
    answers = {"hand": "yes", "foot": "no", "eye": "Yes", "ear": "no"}
    rows = "".join(f"{language},{concept},kata,{said}\n" for concept, said in answers.items() for language in "ab")
    sets = read(f"Language,Concept,IPA,Cognate\n{rows}").cognate_sets
    assert {one.id: len(one.members) for one in sets} == {"hand": 2, "eye": 2}
