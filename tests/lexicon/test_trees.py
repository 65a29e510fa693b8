import pytest

from psl_lsp import ModelError
from soinen_model.lexicon.trees import Node, parse_tree, read_tree


def test_a_tree_keeps_ancestors_with_one_child():
    tree = parse_tree("((eng:0.5)Old English, ('deu, north'[a remark],\n nld)) WG")
    assert tree == Node("WG", (Node("Old English", (Node("eng"),)), Node("", (Node("deu, north"), Node("nld")))))


@pytest.mark.parametrize(
    "text",
    [
        "('Hawai''i':1e-3,Old Norse:0.5):0;",
        "(Hawai'i:0,5,Old\u00a0Norse:0,25)",
        'My tree\r\n\r\n("Hawai\'i",\r\n  “Old Norse”);\r\n',
        "[&R] (Hawai'i[&rate=1]:[&x]2,‘Old Norse’);",
    ],
)
def test_a_tree_is_read_as_people_type_it(text):
    assert parse_tree(text) == Node("", (Node("Hawai'i"), Node("Old Norse")))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (" ", 1, "empty"),
        ("((a,\nb);", 2, "brackets"),
        ("(a,b)\n);", 2, "brackets"),
        ("(a,b);\n(c,d);", 2, "one tree"),
        ("(a,\n,b);", 2, "no name"),
        ("(a,\na);", 2, "twice"),
        ("(a\nb,c);", 2, "Expected `,`"),
        ("(" * 201 + "a" + ")" * 201, 1, "deeper"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_broken_tree_is_refused_with_cause_and_line(tmp_path, text, line, cause):
    (tmp_path / "tree.nwk").write_text(text, encoding="utf-8")
    with pytest.raises(ModelError, match=rf"tree\.nwk:{line}:1: .*{cause}"):
        read_tree(tmp_path / "tree.nwk")
