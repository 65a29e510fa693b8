from pathlib import Path

import pytest

from psl_lsp.model.editing import declare_predicate
from psl_lsp.model.reading import read_config
from psl_lsp.source import Source


def declared(name, text, **options):
    source = Source(Path(name), text)
    edit = declare_predicate(read_config(source), "New", 2, **options)
    if edit is None:
        return None
    start, end = source.span_of(edit.location)
    return text[:start] + edit.text + text[end:]


# What stands between « and » is what the edit adds.
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{\n\t"predicates": {\n\t\t"A/1": {\n\t\t}«,\n\t\t"New/2": {}»\n\t}\n}'),
        ("a.json", '{"predicates": {\r\n  "A/1": {}«,» // of A«\r\n  "New/2": {}»\r\n}}'),
        ("a.json", "{'predicates': {\n  'A/1': {},«\n  'New/2': {},»\n}}"),
        ("a.json", '{"predicates": {"A/1": {}«, "New/2": {}»}}'),
        ("a.json", '{"predicates": {«"New/2": {}»}}'),
        ("a.json", '{\n "rules": []«,\n "predicates": {"New/2": {}}»\n}'),
        ("a.yaml", "predicates:\n  A/1:\n    targets:\n    - [a] # of a«\n  New/2: {}»\n\n# next\nrules: []\n"),
        ("a.yaml", "rules:\n- |\n  1: ~New(X, Y)«\npredicates:\n  New/2: {}»\n"),
        ("a.yaml", "predicates: {A/1: {}«, New/2: {}»}"),
        ("a.data", "predicates:\n   A/1:\n      - open«\n   New/2: closed»\n\ntargets:\n   A: a.txt\n"),
        ("a.data", "predicates:\n  A/1: &c closed\n  B/1: *c«\n  New/2: closed»"),
        ("a.data", "predicates:«\n  New/2: closed»\nobservations:\n"),
    ],
)
def test_a_declaration_follows_the_style_of_the_file(name, text):
    pieces = text.replace("»", "«").split("«")
    before = "".join(pieces[::2])
    assert declared(name, before) == "".join(pieces)
    for is_open in (False, True):
        config = read_config(Source(Path(name), declared(name, before, is_open=is_open)))
        assert config.diagnostics == []
        assert set(config.predicates) == {"NEW", *read_config(Source(Path(name), before)).predicates}
        assert (config.predicates["NEW"].arity, config.predicates["NEW"].is_open("infer")) == (2, is_open)


@pytest.mark.parametrize("text", ['{"predicates": {"new/1": {}}}', '{"predicates": {', '{"predicates": []}', ""])
def test_no_edit_if_none_is_sure_to_work(text):
    assert declared("a.json", text) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"predicates": {"A": {"types": ["Long", "String"]}}}'),
        ("a.yaml", "options: {runtime.db.intids: true}\npredicates:\n  A: {types: [UniqueStringID, UniqueStringID]}"),
        ("a.data", "predicates:\n  A: [open, types: [Long, String]]"),
    ],
)
def test_a_declaration_can_copy_argument_types(name, text):
    model = read_config(Source(Path(name), text)).predicates["A"]
    config = read_config(Source(Path(name), declared(name, text, is_open=True, like=model)))
    assert (config.diagnostics, config.predicates["NEW"].types) == ([], model.types)
