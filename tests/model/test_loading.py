import json
import subprocess
import sys

import pytest

from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.files import read_source
from psl_lsp.model.loading import dependencies, load_model
from psl_lsp.model.model import EngineOptions
from psl_lsp.settings import save_choice
from psl_lsp.source import Source
from tests.fixtures import write_files


def lay_out(folder, names):
    """`a.json>m.psl` is a config that names a rule file, and `a.json>` one with inline rules."""
    (folder / ".git").mkdir(exist_ok=True)
    for entry in names.split():
        name, names_rules, rules = entry.partition(">")
        config = {"predicates": {"A/1": "open" if name.endswith(".data") else {}}}
        if names_rules:
            config["rules"] = rules or ["2: ~A(X)"]
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("1: ~A(X)" if name.endswith(".psl") else json.dumps(config))
    return folder / names.split()[0]


def write_config(folder, **config):
    (folder / "c.json").write_text(json.dumps({"rules": ["1: ~A(X)"], "predicates": {"A/1": {}}} | config))
    return folder / "c.json"


def findings(model):
    return [(found.code, found.severity) for found in model.diagnostics]


@pytest.mark.parametrize(
    ("names", "split", "chosen", "candidates"),
    [
        ("m.psl m.data c.json>m.psl", "infer", "c.json", ""),
        ("x/m.psl x/m.data c.yaml>x/m.psl", "infer", "c.yaml", ""),
        ("m.psl m.data m-eval.data", "infer", "m.data", ""),
        ("x/m.psl m.data x/other.data", "infer", "m.data", ""),
        ("m.psl m-eval.data m-learn.data z.data", "infer", "m-eval.data", ""),
        ("m.psl m-eval.data m-learn.data", "learn", "m-learn.data", ""),
        ("m.psl m-test.data m-learn.data", "infer", "m-test.data", ""),
        ("m.psl z.json b.json>other.psl c.json>", "infer", "z.json", ""),
        ("m.psl m-eval-1.data m-eval-2.data m-learn.data", "infer", None, "m-eval-1.data m-eval-2.data"),
        ("m.psl a.json>m.psl b.json>m.psl m.data", "infer", None, "a.json b.json"),
        ("m.psl a.data b.json", "infer", None, "a.data b.json"),
        ("x/m.psl other.data", "infer", None, "other.data"),
        ("m.psl m.json>", "infer", None, ""),
    ],
)
def test_finding_the_config(tmp_path, names, split, chosen, candidates):
    model = load_model(lay_out(tmp_path, names), split=split)
    assert (model.config and model.config.source.path.name) == chosen
    assert [path.name for path in model.candidates] == candidates.split()
    assert [statement.text for statement in model.statements] == ["1: ~A(X)"]


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("m.data m.psl z.psl", ["m.psl"]),
        ("m-big-eval.data m.psl m-big.psl m-learned.psl", ["m-big.psl"]),
        ("input.data rules.psl", ["rules.psl"]),
        ("input.data a.psl b.psl", []),
    ],
)
def test_finding_the_rule_file(tmp_path, names, chosen):
    model = load_model(lay_out(tmp_path, names))
    assert [document.source.path.name for document in model.documents] == chosen
    assert findings(model) == ([] if chosen else [("missing-file", "warning")])


def test_a_saved_choice_decides_both_ways(tmp_path):
    rules = lay_out(tmp_path, "m.psl n.psl m.data b.data")
    save_choice(rules, tmp_path / "b.data", tmp_path)
    assert load_model(rules).config.source.path.name == "b.data"
    assert load_model(tmp_path / "b.data").documents[0].source.path == rules
    (tmp_path / "b.data").unlink()
    assert load_model(rules).config.source.path.name == "m.data"


def test_a_given_rule_file_takes_the_place_of_the_configs_rules(tmp_path):
    rules = lay_out(tmp_path, "m.psl c.json>")
    assert [statement.text for statement in load_model(rules, data=tmp_path / "c.json").statements] == ["1: ~A(X)"]


def test_unsaved_text_is_used(tmp_path):
    rules = lay_out(tmp_path, "m.psl m.data c.json>other.psl")
    buffers = {rules: "3: ~B(X)", tmp_path / "c.json": '{"rules": "m.psl", "predicates": {"B/1": {}}}'}
    model = load_model(rules, read=lambda path: Source(path, buffers[path]) if path in buffers else read_source(path))
    assert (list(model.predicates), model.statements[0].text) == (["B"], "3: ~B(X)")
    assert list(load_model(rules).predicates) == ["A"]


def test_splits_add_their_rules_and_options(tmp_path):
    path = write_config(
        tmp_path,
        options={"inference.relax": True, "inference.relax.multiplier": 5, "admmreasoner.stepsize": 2},
        learn={"rules": ["2: ~A(X) ^2"]},
        infer={"rules": "extra.psl", "options": {"inference.relax.multiplier": "7", "pam.throw": "false"}},
    )
    (tmp_path / "extra.psl").write_text("A(X) <= 1 .")
    infer, learn = load_model(path), load_model(path, split="learn")
    assert {statement.text for statement in infer.statements} == {"1: ~A(X)", "A(X) <= 1 ."}
    assert {statement.text for statement in learn.statements} == {"1: ~A(X)", "2: ~A(X) ^2"}
    assert infer.options == EngineOptions(relax=True, relax_multiplier=7, drop_missing_targets=True)
    assert learn.options == EngineOptions(relax=True, relax_multiplier=5)
    assert (findings(infer), findings(learn)) == ([("unlearned-weights", "hint")], [])


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"predicates": {"A/1": {"targets": ["none.txt"]}}}, [("missing-file", "warning")]),
        ({"predicates": {"A/1": {"targets": ["."]}}}, [("missing-file", "warning")]),
        ({"predicates": {"A/1": {"truth": ["none.txt"]}}}, [("missing-file", "hint")]),
        ({"predicates": {"A/1": {"targets": {"validation": ["x" * 5000]}}}}, [("missing-file", "hint")]),
        ({"rules": "none.psl"}, [("missing-file", "error")]),
        ({"rules": ["1: ~A(X) 2: ~A(X) ^2"]}, [("linqs-differs", "warning")]),
        ({"options": {"inference.skip": True}}, [("unsupported-feature", "warning")]),
        ({"options": {"runtime.learn": False}, "learn": {"options": {"a": 1}}}, []),
    ],
)
def test_findings_of_loading(tmp_path, config, expected):
    assert findings(load_model(write_config(tmp_path, **config))) == expected


def test_comments_of_a_config_document_its_rules(tmp_path):
    path = write_files(
        tmp_path,
        """
        //- c.yaml
        rules:
          # /// @rule prior: Few things are A.
          - "1: ~A(X) # not the config's"
        predicates: {A/1: {}}
        """,
    )
    model = load_model(path)
    assert model.docs.rules[model.statements[0]].name == "prior"
    assert len(model.documents[0].comments) == 2


def test_dependencies_include_files_that_do_not_exist_yet(tmp_path):
    path = write_config(tmp_path, rules="m.psl", predicates={"A/1": {"targets": ["a.txt", ["x"]]}})
    (tmp_path / "psl-lsp.toml").touch()
    assert dependencies(load_model(path)) == {tmp_path / name for name in ("c.json", "m.psl", "a.txt", "psl-lsp.toml")}


def test_only_the_path_itself_raises(tmp_path):
    rules = lay_out(tmp_path, "m.psl c.json")
    with pytest.raises(ModelError):
        load_model(tmp_path / "none.psl")
    with pytest.raises(UsageError):
        load_model(tmp_path / "m.txt")
    with pytest.raises(UsageError):
        load_model(tmp_path / "c.json", data=tmp_path / "c.json")
    assert findings(load_model(rules, data=tmp_path / "none.json")) == [("unreadable-file", "error")]


def test_loading_a_json_model_imports_nothing_heavy(tmp_path):
    rules = lay_out(tmp_path, "m.psl c.json>m.psl")
    (tmp_path / "compose.yaml").write_text("services: {}")
    code = (
        "import sys, pathlib; from psl_lsp.model.loading import load_model; load_model(pathlib.Path(sys.argv[1]));"
        "print({'numpy', 'yaml', 'tomlkit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, rules], text=True).strip() == "set()"
