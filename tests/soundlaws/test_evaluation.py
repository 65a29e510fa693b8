import pytest

from psl_lsp import ModelError, UsageError
from soinen_model.soundlaws.evaluation import evaluate
from soinen_model.soundlaws.gold import read_gold

GOLD = """\
#groups
high\ti u

#inventory
p k i
#soundlaws
//lang\tproto\ttarget\tleft\tright\tset\tcomment
a\tp\th\t#\t0\t\tat the start
a\tk\ts\t0\thigh
a,b\ti\te\t0\t*a
b\tp\t-\tp\t0\tpp
b\tp\t-\t0\tp\tpp
"""


def gold_of(tmp_path, text=GOLD):
    (tmp_path / "gold.tsv").write_text(text, encoding="utf-8", newline="")
    return read_gold(tmp_path / "gold.tsv")


def report_of(laws, reconstructions=None):
    languages = [{"id": name, "name": name} for name in "ab"]
    fields = ("language", "proto", "reflex", "left", "right")
    pairs = [(*text.split(), belief) for text, belief in (reconstructions or {}).items()]
    return {
        "languages": languages,
        "all_languages": languages,
        "inventory": [{"sound": sound, "belief": belief} for sound, belief in {"p": 1, "k": 0.5, "h": 0.5}.items()],
        "established": ["p"],
        "correspondences": [{"id": name, "sounds": list(name)} for name, _, _ in pairs],
        "reconstructions": [
            {"correspondence": name, "proto": proto, "belief": belief} for name, proto, belief in pairs
        ],
        "laws": [{**dict(zip(fields, law.split(), strict=True)), "belief": belief} for law, belief in laws.items()],
    }


def test_gold_correspondences_and_identities_follow_from_the_laws(tmp_path):
    gold = gold_of(tmp_path)
    derived = {f"{''.join(sounds)}<{proto}" for sounds, proto in gold.reconstructions("ab")}
    assert derived == {"pp<p", "hp<p", "p-<p", "kk<k", "sk<k", "ii<i", "ee<i"}
    assert {law.language + law.proto for law in gold.identities("ab")} == {"ap", "ak", "bp", "bk"}


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\t", ";").replace("\n", ";;\r\n"),
        lambda text: text.replace("a\tk\ts\t0\thigh", "a  k  s  0  high"),
        lambda text: text.replace("p k i", "*p, *k, *i").replace("\t-\t", "\t0\t"),
    ],
)
def test_gold_laws_are_read_as_people_type_them(tmp_path, resave):
    assert gold_of(tmp_path, resave(GOLD)) == gold_of(tmp_path)


def test_the_measures_of_the_first_phase(tmp_path):
    scores = evaluate(report_of({}, {"hp p": 0.8, "hp h": 0.2, "pp p": 1, "xp p": 0.6, "kk ɡ": 0}), gold_of(tmp_path))
    assert scores["Pinv"] == pytest.approx((2 / 3, 0.75, 2 / 3, 0.5, 0.6, None, None, 0.75, 0.5, 0.5, None))
    assert scores["Prec"] == pytest.approx((0.4, 1.8 / 2.6, 2 / 7, 1.8 / 7, 0.375, 2 / 3, 0.6, 0.9, 0.8 / 3, 0.4, 0.1))


def test_exact_and_loose_contexts(tmp_path):
    laws = {
        "a p h # anything": 0.2,
        "a p h # vowel": 0.8,
        "a k s anything close": 1,
        "a i e anything *front": 0.5,
        "b p - p anything": 0.5,
        "b p - anything p": 0.25,
        "b p p elsewhere elsewhere": 1,
    }
    scores = evaluate(report_of(laws), gold_of(tmp_path))
    assert scores["NID Plaw"][:4] == pytest.approx((3 / 5, 1.2 / 3, 3 / 5, 1.2 / 5))
    assert scores["NID Plaw+"][:4] == pytest.approx((1, 1, 4 / 5, 2.8 / 5))
    assert (scores["ID Plaw"].recall, scores["ID Plaw"].reachable_recall) == (1 / 4, 1 / 2)
    assert scores["Plaw+"].weighted_recall == pytest.approx(3.8 / 9)


@pytest.mark.parametrize("law", ["a k s anything front", "a p h vowel anything", "a p h elsewhere elsewhere"])
def test_a_context_that_only_overlaps_is_no_match(tmp_path, law):
    assert evaluate(report_of({law: 1}), gold_of(tmp_path))["NID Plaw+"].recall == 0


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + GOLD.replace("\n", "\r\n"),
        GOLD.replace("\n", "\t\t\n").replace("a,b", '"A, B"'),
        GOLD.replace("#inventory", "# Inventory").replace("//lang", "Lang").replace("\t0\t", "\t\t"),
    ],
)
def test_a_file_as_it_is_really_saved(tmp_path, variant):
    assert gold_of(tmp_path, variant) == gold_of(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("#groups\n", "", 0, "Expected `#groups`"),
        ("a\tk\ts\t0\thigh", "a k s 0 high before i", 8, "tabs between"),
        ("0\thigh", "0\tvowle", 8, "Did you mean `vowel`?"),
        ("p k i", "pak k i", 4, "`pak` is not one sound"),
        ("p k i", "", 0, "proto-sounds are missing"),
    ],
)
def test_a_fault_has_its_line(tmp_path, old, new, line, message):
    with pytest.raises(ModelError) as raised:
        gold_of(tmp_path, GOLD.replace(old, new))
    assert any(found.location.line == line and message in found.message for found in raised.value.diagnostics)


def test_a_gold_standard_for_other_languages_is_refused(tmp_path):
    with pytest.raises(UsageError, match="laws for c,"):
        evaluate(report_of({}), gold_of(tmp_path, GOLD.replace("a,b", "a,c")))
