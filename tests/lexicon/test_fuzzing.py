"""Every reader gives a result or a message for a damaged file. `FUZZ_ROUNDS` makes the search longer."""

import os
import random

import pytest

from psl_lsp import ModelError, UsageError
from soinen_model.etymology.contacts import read_contacts
from soinen_model.etymology.family import read_family
from soinen_model.lexicon.reading import read_word_list
from soinen_model.loanwords.correspondences import read_correspondences
from soinen_model.morphology.network import read_network
from soinen_model.soundlaws.derivation import read_grammars, read_proto_forms
from soinen_model.soundlaws.gold import read_gold
from tests.lexicon.test_cldf import write_dataset

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
PIECES = (*",;|\t\n\r\"'\0 /+-#()[]<>:?*^$0ːˈ\u0361\u0303\ufeff\u2028²", "", "", "\n\n", "//", "NULL", "1e999")
WORDS = 'Concept,A,B\nnight,ˈnotʃe,nɥi\ndog,"pero, kán",ʃjɛ̃\n'
TREE = "((A:1,'b c')x,(B)y[z]);"


def words(folder):
    return read_word_list(folder / "words.csv")


def word_list(path):
    found = read_word_list(path)
    assert all(form.sounds and "-" not in form.sounds for form in found.forms)


def data_set(path):
    word_list(path.parent)


# For each file a sound text, and what reads it. A table of the CLDF data set keeps the text that it has.
READERS = {
    "wide.csv": (WORDS, word_list),
    "long.csv": ("Language,Concept,IPA,Cognate,Loan\nA,x,pa/ta,1,no\nB,x,fá,-1,\nB,y,tu,2,yes\n", word_list),
    "lingpy.tsv": ("ID\tLANG\tGLOSS\tTOKENS\tCOGIDS\n1\tA\tx\tp a + t\t1 2\n2\tB\tx\tṅ/ŋ a\t1\n", word_list),
    "forms.csv": (None, data_set),
    "cognates.csv": (None, data_set),
    "languages.csv": (None, data_set),
    "profile.tsv": (
        "Grapheme\tIPA\nro\tr o\n^n\tNULL\ná$\taː\n",
        lambda path: read_word_list(path.with_name("words.csv"), profile=path),
    ),
    "family.nwk": (TREE, lambda path: read_family(path, words(path.parent))),
    "contacts.tsv": (
        "donor\trecipient\nA\tB\nx\tB, y\nb c <-> A\n",
        lambda path: read_contacts(path, read_family(path.with_name("tree.nwk"), words(path.parent))),
    ),
    "network.csv": (
        "base,derived,weight\nnight,dog,0.5\ndog,night,1\n",
        lambda path: read_network(path, {"night": "night", "dog": "dog"}),
    ),
    "matches.csv": ("A;B;belief\nn;n;0,5\ne o;i;1\n", lambda path: read_correspondences(path, words(path.parent))),
    "gold.tsv": ("#groups\nhigh\ti u\n#inventory\np k\n#soundlaws\na,b\tp\th\t#\thigh\tx\n", read_gold),
    "laws.tsv": ("language\tproto\treflex\tleft\tright\tbelief\na\tp\th\t#\t*vowel\t0.9\n", read_grammars),
    "proto.txt": ("p a t a\n*ˈkuːma\n", lambda path: list(read_proto_forms(path))),
}


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        place, other = chance.randint(0, len(text)), chance.randint(0, len(text))
        piece = chance.choice(PIECES) if chance.random() < 0.8 else text[other : other + chance.randint(1, 30)]
        text = text[:place] + piece + text[place + chance.choice([0, 1, 1, 4, 20]) :]
    return text


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_refused(tmp_path, name):
    (text, read), path = READERS[name], tmp_path / name
    (tmp_path / "words.csv").write_text(WORDS, encoding="utf-8")
    (tmp_path / "tree.nwk").write_text(TREE, encoding="utf-8")
    if is_cldf := text is None:
        write_dataset(tmp_path)
        text = path.read_text(encoding="utf-8")
    chance, outcomes = random.Random(name), set()
    for _ in range(max(30, ROUNDS // 10) if is_cldf else ROUNDS):
        path.write_text(damaged(text, chance), encoding="utf-8", newline="")
        try:
            read(path)
            outcomes.add("read")
        except (ModelError, UsageError):
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
