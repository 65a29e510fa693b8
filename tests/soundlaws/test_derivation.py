import pytest

from tests.projects import soinen

HEADER = "language proto reflex left right belief order"


def derived(folder, laws, *forms, status=0):
    (folder / "laws.tsv").write_text("\n".join(line.replace(" ", "\t") for line in laws), encoding="utf-8")
    (folder / "forms.txt").write_text("\n".join(forms), encoding="utf-8")
    return soinen("derive", folder, folder / "forms.txt", status=status)


@pytest.mark.parametrize(
    ("law", "proto", "reflex"),
    [
        ("p h # anything", "p a p a", "h a p a"),
        ("t d vowel vowel", "t a t a t", "t a d a t"),
        ("n - anything #", "n a n ⁵⁵", "n a ⁵⁵"),
        ("- j # front", "i t i", "j i t i"),
        ("- ə stop #", "t a t ⁵⁵", "t a t ə ⁵⁵"),
        ("t - t anything", "a t t a", "a t a"),
        ("a ə *short anything", "t a t a a", "t ə t a a"),
        ("t s *long anything", "t a t t a", "t a s s a"),
        ("a e anything *i", "a a t i t a t a", "e e t i t a t a"),
        ("a e *high anything", "t a t u t a", "t a t u t e"),
        ("k x anything *coda", "a k r a k t a k", "a k r a x t a x"),
        ("k x anything *onset", "k t a k r a k", "x t a x r a k"),
        ("e ɛ anything *closed-syllable", "e t e n t e", "e t ɛ n t e"),
        ("e i anything *cluster", "e s t e t", "i s t e t"),
        ("a ə *unstressed anything", "t a ˈt a t a", "t ə t a t ə"),
        ("a ə *unstressed anything", "t a t a", "t a t a"),
        ("s z *stressed anything", "ˈa s a s a", "a z a s a"),
        ("a o *first-syllable anything", "t a t a", "t o t a"),
        ("k ɡ anything *final-vowel", "k a k a", "k a ɡ a"),
        ("ɡ ɣ t͡ʃ anything", "tʃ g a", "tʃ ɣ a"),
        ("p f anything anything", "*pata", "f a t a"),
        ("a - anything anything", "a", "-"),
    ],
)
def test_a_law_applies_in_its_context(tmp_path, law, proto, reflex):
    shown = derived(tmp_path, [HEADER, f"A {law} 1 1"], proto).stdout
    assert shown == f"proto\tlanguage\treflex\n{proto}\tA\t{reflex}\n"


def test_the_lowest_order_wins_and_no_law_feeds_another(tmp_path):
    laws = ["A k ɡ vowel vowel 1 2", "A k s anything i 0.6 1", "A s h anything anything 1 1", "B a o # # 0.4 1"]
    shown = derived(tmp_path, [HEADER, *laws], "\ufeffa k i k a s\r", "", "a").stdout
    assert shown.splitlines()[1:] == [
        "a k i k a s\tA\ta s i ɡ a h",
        "a k i k a s\tB\ta k i k a s",
        "a\tA\ta",
        "a\tB\ta",
    ]


def test_without_an_order_a_law_with_a_context_comes_first(tmp_path):
    laws = ["Language Proto Reflex Left Right", "A p f elsewhere elsewhere", "A p h # anything"]
    assert derived(tmp_path, laws, "p a p").stdout.endswith("h a f\n")


@pytest.mark.parametrize(
    ("laws", "message"),
    [
        (["language proto", "A p"], "needs the headings"),
        ([HEADER, "A p h vowl anything 1 1"], "`vowl` is no sound and no class"),
        ([HEADER, "A p h # anything sure 1"], "`sure` is not a number"),
        ([HEADER, "A p"], "needs a language, a proto-sound and a reflex"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, laws, message):
    assert message in derived(tmp_path, laws, "p a", status=1).output


def test_a_gloss_is_not_taken_for_sounds(tmp_path):
    laws = [HEADER, "A p h # anything 1 1"]
    assert derived(tmp_path, laws, "// forms", "p a // water").stdout.splitlines()[1:] == ["p a\tA\th a"]
    assert "`water` is not one sound" in derived(tmp_path, laws, "p a\twater", status=1).output


def test_a_table_without_laws_is_refused(tmp_path):
    assert "no laws to apply" in derived(tmp_path, [HEADER], "p a", status=2).stderr
