import json
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

import psl_lsp
from psl_lsp import Session, UsageError
from tests.fixtures import write_files

RULES = ["2: Seen(X) -> Is(X) ^2", "1: !Is(X) ^2", "3: Next(X, Y) & Is(X) -> Is(Y) ^2", "Is(+X) <= 2.5 ."]
DATA = "//- seen.txt\na\t1\nc\t0.6\ne\t0.9\n//- is.txt\na\nb\nc\nd\ne\n"
PREDICATES = {
    "Seen/1": {"observations": ["seen.txt"]},
    "Next/2": {"observations": [["a", "b"], ["d", "e"]]},
    "Is/1": {"targets": ["is.txt"]},
}
RULE_FILE = "//- model.psl\n" + "\n".join(RULES) + "\n"
RELAXED = {"inference.relax": True, "inference.relax.multiplier": 2}
MODELS = {
    "data file": RULE_FILE
    + "//- model.data\npredicates: {Seen/1: closed, Next/2: closed, Is/1: open}\n"
    + "observations: {Seen: seen.txt, Next: next.txt}\ntargets: {Is: is.txt}\n//- next.txt\na\tb\nd\te\n",
    "inline and relaxed": f"//- m.json\n{json.dumps({'rules': RULES, 'predicates': PREDICATES, 'options': RELAXED})}\n",
}


@pytest.fixture(params=MODELS)
def exported(request, tmp_path):
    """The beliefs under one decision of each kind, and the exported config, after the folder has moved."""
    session = Session(write_files(tmp_path / "old", MODELS[request.param] + DATA))
    session.fix("Is(a)", 0.95)
    session.prefer("Is(d)", 0.8)
    session.reject("Is(e)")
    session.fix("Seen(c)", 0.9)
    session.add(['Is("f")', r'Is("a\tb")'])
    result = session.add("Next(c, f)", 0.99)
    config = session.export(tmp_path / "old/decided")
    session.store_path.unlink()
    return result.beliefs("Is"), (tmp_path / "old").rename(tmp_path / "new") / "decided" / config.name


def test_the_exported_model_has_the_same_optimum_without_the_store(exported):
    beliefs, config = exported
    assert psl_lsp.infer(config).beliefs("Is") == pytest.approx(beliefs, abs=1e-6)


@pytest.mark.skipif(not (shutil.which("java") and find_spec("pslpython")), reason="LINQS needs Java and pslpython")
def test_linqs_finds_the_same_optimum(exported):
    beliefs, config = exported
    jar = Path(find_spec("pslpython").origin).with_name("psl-runtime.jar")
    log = subprocess.run(["java", "-jar", jar, config], capture_output=True, text=True, check=True, timeout=120).stdout
    atoms = json.loads(log[log.rindex("\n{\n") :])["atoms"]
    assert {tuple(atom["arguments"]): atom["value"] for atom in atoms} == pytest.approx(beliefs, abs=0.01)


def test_an_export_never_comes_between_the_rules_and_their_config(tmp_path):
    session = Session(write_files(tmp_path / "model", MODELS["data file"] + DATA))
    session.reject("Is(a)")
    for folder in (tmp_path / "model", tmp_path):
        with pytest.raises(UsageError, match="Choose a new folder"):
            session.export(folder)
    session.export(tmp_path / "model/decided")
    assert psl_lsp.infer(tmp_path / "model/model.psl").summary["decisions"] == 1


def test_predicates_whose_file_names_would_clash_keep_their_own_rows(tmp_path):
    predicates = {"Is/1": {"targets": [["a"]]}, "IS_added/1": {"targets": ["b.csv"]}}
    config = json.dumps({"rules": ["Is(X) = 0.25 .", "IS_added(X) = 0.5 ."], "predicates": predicates})
    session = Session(write_files(tmp_path, f"//- m.json\n{config}\n//- b.csv\nb\n"))
    session.add("Is(c)")
    exported = session.export(tmp_path / "out")
    names = [path.name.upper() for path in exported.parent.glob("*.txt")]
    assert len(set(names)) == len(names) == 2
    assert list(psl_lsp.infer(exported).beliefs("IS_added")) == [("b",)]
