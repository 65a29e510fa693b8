import json
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from psl_lsp.model.reading import is_psl_config, read_config
from psl_lsp.source import Source

FOLDER = Path("/project").absolute()


def read(name, text, **source):
    return read_config(Source(FOLDER / name, dedent(text).lstrip("\n"), **source))


def text_at(config, location):
    start, end = config.source.span_of(location)
    return config.source.text[start:end]


def findings(config):
    return [(found.code, found.severity, text_at(config, found.location)) for found in config.diagnostics]


def fixed(config):
    (edit,) = config.diagnostics[0].fixes[0].edits
    start, end = config.source.span_of(edit.location)
    return read(config.source.path.name, config.source.text[:start] + edit.text + config.source.text[end:])


def data_of(config):
    return {
        key: (predicate.types, [(source.partition, source.split, source.content) for source in predicate.sources])
        for key, predicate in config.predicates.items()
    }


def rows_of(config):
    return [source.content for source in config.predicates["A"].sources]


def test_json_and_yaml_mean_the_same():
    in_json = read(
        "a.json",
        """
        { # one
          'rules': "m.psl", // two
          "options": {"runtime.db.intids": true}, /* three */
          "predicates": {
            "Near/2": {"observations": ["../near.txt", [+1, 007, 0.50],], "targets": {"infer": [[1, 2]]}},
            "Name": {"types": ["UniqueIntID", "String"], "force-open": true},
            "Big": {"arity": 1},
          },
        }""",
    )
    in_yaml = read(
        "a.yaml",
        """
        rules: m.psl # one
        options: {runtime.db.intids: yes}
        predicates:
          Near/2:
            observations:
              - ../near.txt
              - [+1, 7, .50]
            targets:
              infer:
                - - 1
                  - "2"
          Name: {types: [UniqueIntID, String], force-open: true}
          Big: {arity: 1}
        """,
    )
    near = [
        ("observations", "all", FOLDER.parent / "near.txt"),
        ("observations", "all", ("1", "7", "0.5")),
        ("targets", "infer", ("1", "2")),
    ]
    for config in (in_json, in_yaml):
        assert findings(config) == []
        assert data_of(config) == {
            "NEAR": (("UniqueIntID", "UniqueIntID"), near),
            "NAME": (("UniqueIntID", "String"), []),
            "BIG": (("UniqueIntID",), []),
        }
        assert [rule.content for rule in config.rules] == [FOLDER / "m.psl"]
        assert [text_at(config, each.location) for each in config.predicates.values()] == ["Near", "Name", "Big"]
        assert [each.is_open("infer") for each in config.predicates.values()] == [True, True, False]
        assert not config.predicates["NEAR"].is_open("learn")
    assert [comment.text for comment in in_json.comments] == ["# one", "// two", "/* three */"]
    assert [comment.text for comment in in_yaml.comments] == ["# one"]


def test_rows_are_read_as_a_json_library_reads_them():
    rows = [["a", "", 1], ["a,b", 'say "x"', 0.25], [",", ", ", "😀"], ["]", "1", 20], ["", ""], [10, 2.5], ["#", "//"]]
    for ensure_ascii in (True, False):
        config = read("a.json", json.dumps({"predicates": {"A/2": {"targets": rows}}}, ensure_ascii=ensure_ascii))
        assert rows_of(config) == [tuple(map(str, row)) for row in rows]


def test_data_file():
    config = read(
        "a.data",
        """
        predicates:
          Near/2: open
          Kind:
            - closed
            - block
            - types: [UniqueIntID]
        observations:
          near: [a.txt, b.txt]
        targets:
          Near: c.txt
        truth:
        """,
    )
    near = [
        ("observations", "all", FOLDER / "a.txt"),
        ("observations", "all", FOLDER / "b.txt"),
        ("targets", "all", FOLDER / "c.txt"),
    ]
    assert findings(config) == []
    assert data_of(config) == {"NEAR": (("UniqueStringID",) * 2, near), "KIND": (("UniqueIntID",), [])}
    assert [text_at(config, mention) for mention in config.predicates["NEAR"].mentions] == ["near", "Near"]


@pytest.mark.parametrize(
    ("name", "text", "code", "severity", "place"),
    [
        ("a.data", "predicates: {Knows/2: open}\ntargets: {Knwos: a.txt}", "unknown-predicate", "error", "Knwos"),
        ("a.data", "predicates: {A/2: closed}\ntargets: {a: a.txt}", "closed-target", "error", "a"),
        ("a.data", "predicates: {A/2: opn}", "bad-config", "error", "opn"),
        ("a.data", "predicates: {A/2: Open}", "linqs-differs", "warning", "Open"),
        ("a.data", "predicates: {A/2: open}\ntarget: {A: a.txt}", "bad-config", "error", "target"),
        ("a.json", '{"predicates": {"A/1": {"observation": []}}}', "bad-config", "error", '"observation"'),
        ("a.json", '{"predicates": {"A/1": {"types": ["uniqueintid"]}}}', "bad-config", "error", '"uniqueintid"'),
        ("a.json", '{"predicates": {"A/1": {"targets": "a.txt"}}}', "linqs-differs", "warning", '"a.txt"'),
        ("a.json", '{"options": {"inference.relx": true}}', "bad-config", "warning", '"inference.relx"'),
        ("a.yaml", "predicates: {A/1: {targets: [[no]]}}", "linqs-differs", "warning", "no"),
        ("a.yaml", "predicates: {A/1: {targets: [[010]]}}", "linqs-differs", "warning", "010"),
        ("a.yaml", "rules:\n- 1.0: A(X) -> B(X) # why", "linqs-differs", "warning", "1.0: A(X) -> B(X)"),
    ],
)
def test_findings_whose_fix_ends_them(name, text, code, severity, place):
    config = read(name, text)
    assert findings(config) == [(code, severity, place)]
    assert findings(fixed(config)) == []


@pytest.mark.parametrize(
    ("name", "text", "place", "words"),
    [
        ("a.json", "", "", "empty"),
        ("a.json", "[1]", "[1]", "Expected a mapping"),
        ("a.json", '{"predicates": {"A": {}}}', '"A"', "no arity"),
        ("a.json", '{"predicates": {"A/0": {}}}', '"A/0"', "from 1 to"),
        ("a.json", '{"predicates": {"A/999999999": {}}}', '"A/999999999"', "from 1 to"),
        ("a.json", '{"predicates": {"A/2": {"arity": 3}}}', '"A/2"', "both with 2 arguments and with 3"),
        ("a.json", '{"predicates": {"A/1": {}, "a/1": {}}}', '"a/1"', "already declared"),
        ("a.json", '{"predicates": {"A/1": {"closed": true}}}', '"closed"', "Unknown key"),
        ("a.json", '{"predicates": {"A/1": {"targets": [[["a"]]]}}}', '[["a"]]', "or a row"),
        ("a.json", r'{"rules": "x\new.psl"}', r'"x\new.psl"', "control character"),
        ("a.json", r'{"rules": "x\y.psl"}', r"\y", "no JSON escape"),
        ("a.json", r'{"rules": ["\ud83d"]}', r"\ud83d", "half of a character"),
        ("a.json", '{"rules": ["m.psl"]}', '"m.psl"', "without a list"),
        ("a.json", '{"rules": "1: ~A(X)"}', '"1: ~A(X)"', "Put rules in a list"),
        ("a.json", '{"rules": []}, "predicates": {}}', '"predicates"', "has ended"),
        ("a.json", '{"options": {"inference.relax": "maybe"}}', '"maybe"', "`true` or `false`"),
        ("a.json", '{"options": {"inference.relax.multiplier": -1}}', "-1", "above 0"),
        ("a.json", "[" * 100_000, "[", "nested more than 64"),
        ("a.yaml", "[" * 500, "[", "nested more than 64"),
        ("a.yaml", "rules: &a [*a]", "*a", "No complete anchor"),
        ("a.yaml", "rules:\n\t- x", "\t- x", "never with tabs"),
        ("a.yaml", "rules:\n- !A(X) .", "!A(X) .", "in quotes"),
        ("a.yaml", "rules: []\n---\nrules: []", "---", "second one"),
        ("a.data", "predicates:\n  A/1:", "A/1", "either `open`"),
    ],
    ids=lambda value: value[:30],
)
def test_errors(name, text, place, words):
    config = read(name, text)
    assert findings(config) == [("bad-config", "error", place)]
    assert words in config.diagnostics[0].message
    assert not config.complete


def test_bare_yaml_words_stay_as_written():
    config = read("a.yaml", "predicates: {A/2: {targets: [[no, 010], [y, 08], ['on', 1.50]]}}")
    assert rows_of(config) == [("no", "010"), ("y", "08"), ("on", "1.5")]
    assert [place for _, _, place in findings(config)] == ["no", "010"]


def test_files_that_linqs_refuses():
    assert findings(read("a.yml", "predicates: {}")) == [("linqs-differs", "warning", "predicates: {}")]
    assert findings(read("a.json", "{}", byte_order_mark=True)) == [("linqs-differs", "warning", "{}")]
    assert findings(read("a.yaml", "{}", byte_order_mark=True)) == []


def test_of_a_repeated_key_the_last_counts_and_the_first_is_reported():
    config = read("a.data", "predicates: {A/1: closed}\nobservations:\n  A: a.txt\n  A: b.txt")
    assert rows_of(config) == [FOLDER / "b.txt"]
    assert [(found.severity, found.location.line) for found in config.diagnostics] == [("warning", 2)]


def test_aliases_are_followed_up_to_a_limit():
    config = read("a.yaml", "predicates:\n  B/1: {targets: &rows [[a]]}\n  A/1: {targets: *rows}")
    assert rows_of(config) == [("a",)]
    assert findings(config) == [("linqs-differs", "warning", "*rows")]
    levels = [f"k{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]" for level in range(1, 30)]
    (error,) = read("a.data", "\n".join(["k0: &a0 [x]", *levels])).diagnostics
    assert "which is the limit" in error.message


def test_merge_keys_mean_what_they_do_to_a_yaml_library():
    text = """
        predicates: {A/1: open, B/1: open, C/1: open}
        observations: &first {A: a.txt, B: b.txt}
        truth: &second {<<: *first, B: other.txt, C: c.txt}
        targets:
          A: own.txt
          <<: [*second, *first]
        """
    config = read("a.data", text)
    assert findings(config) == []
    for partition, files in list(yaml.safe_load(dedent(text)).items())[1:]:
        sources = {key: predicate.sources_of(partition, "infer") for key, predicate in config.predicates.items()}
        assert {key: found[0].content.name for key, found in sources.items() if found} == files


def test_merge_keys_where_they_do_not_belong():
    config = read("a.yaml", "predicates:\n  A/1: {<<: {targets: [[a]]}}")
    assert (rows_of(config), findings(config)) == ([("a",)], [("linqs-differs", "warning", "<<")])
    assert findings(read("a.data", "predicates: {<<: open}")) == [("bad-config", "error", "<<")]


def test_a_spreadsheet_is_refused_by_name():
    assert "as CSV" in read("a.data", "predicates: {A/1: closed}\nobservations: {A: a.XLSX}").diagnostics[0].message


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.json", '{"predicates": {"A/2": {"function": "org.example.Alike"}}}', "Java function `Alike`"),
        ("a.json", '{"predicates": {"A/2": {"type": "DeepPredicate"}}}', "neural predicate"),
        ("a.data", "predicates: {A/2: [implementation: org.example.Alike]}", "Java function"),
    ],
)
def test_external_predicates_are_named(name, text, words):
    config = read(name, text)
    (found,) = config.diagnostics
    assert (found.code, found.severity, config.predicates["A"].external) == ("unsupported-feature", "warning", True)
    assert words in found.message


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(("a.json", typed) for typed in ['"B', '"B/1"', '"B/1":', '"B/1": {}', '"B/1": {"targets": [},', "B", "],"]),
        *(("a.yaml", typed) for typed in ["B", '"B/1: {}', "B/1: {targets: [", "B/1: {} x", "- B"]),
    ],
)
def test_a_half_typed_line_costs_no_other_line(name, typed):
    if name == "a.json":
        text = f'{{"predicates": {{\n  "A/1": {{}},\n  {typed}\n  "C/1": {{}}\n}},\n"rules": ["1: ~A(X)"]}}'
    else:
        text = f'predicates:\n  A/1: {{}}\n  {typed}\n  C/1: {{}}\nrules:\n  - "1: ~A(X)"\n'
    config = read(name, text)
    assert {"A", "C"} <= set(config.predicates)
    assert [rule.content.text for rule in config.rules] == ["1: ~A(X)"]
    assert [(found.code, found.location.line) for found in config.diagnostics] == [("bad-config", 2)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.json", '{"predicates": {"A/1": {}}, "comment": 1}', True),
        ("a.json", '{"predicates": {"A": {"arity": 1}}}', True),
        ("a.json", '{"rules": [], "predicates": {', True),
        ("a.data", "predicates:\n", True),
        ("a.json", '{"rules": {"semi": "error"}}', False),
        ("a.json", '{"kind": "Policy", "predicates": {"near": {"type": "x"}}}', False),
        ("a.json", '{"spec": {"predicates": {"A/1": {}}}}', False),
        ("a.yaml", "predicates:\n  - Path=/api", False),
        ("a.data", "5.1,3.5,setosa\n", False),
        ("a.txt", "predicates:\n  A/1: open", False),
    ],
)
def test_telling_configs_from_other_files(name, text, expected):
    assert is_psl_config(Source(Path(name), text)) == expected
