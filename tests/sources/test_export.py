import shutil

import pandas as pd
import pytest

import psl_lsp
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from tests.fixtures import write_files, write_model
from tests.linqs import needs_linqs, run_linqs
from tests.sources.orchard import BELIEFS, ROWS, RULES, TARGETS, write_config, write_sqlite

EVERYTHING = r"""
//- in/all.yaml
# /// @type Orchard: "a\tb", "room 0.5", '"q"', *
# /// @type Day
# /// @signature Seen(Orchard, Day)
# /// @targets Frost(Orchard)
rules:
  # /// @rule seen: Frost was seen in {O}.
  - "2: Seen(O, Order) -> Frost(O) ^2"
  - "1: 1 - 2 * Frost(O) <= Warm(O) ^2"
  - "1: Near(A, B) & Frost(A) -> Frost(B) ^2"
  - "1: !Frost(O) ^2"
  - "Frost(+O) <= 1.5 ."
options: {inference.relax: true, inference.relax.multiplier: 2}
predicates:
  Seen/2: {observations: [{database: "sqlite:///orchard.db", table: seen}]}
  Near/2: {observations: [near.parquet]}
  Warm/1: {observations: [warm.csv, ["a\tb", 0.1]]}
  Frost/1: {truth: [[mühle, 1], [elsewhere, 1]], evaluations: [DiscreteEvaluator]}
//- in/warm.csv
name,value
mühle,0.2
"room 0.5",0.3
"""


@pytest.fixture
def decided(tmp_path):
    config = write_files(tmp_path, EVERYTHING)
    write_sqlite(config.with_name("orchard.db"))
    pd.DataFrame({"a": ["mühle"], "b": ["room 0.5"]}).to_parquet(config.with_name("near.parquet"))
    session = psl_lsp.Session(config)
    session.fix('Frost("hill top")', 0.9)
    return session


def test_an_export_stands_alone(decided, tmp_path):
    exported = psl_lsp.export(decided.source, tmp_path / "out")
    shutil.rmtree(tmp_path / "in")
    again = psl_lsp.infer(exported.config)
    assert again.beliefs("Frost") == pytest.approx(decided.current.beliefs("Frost"), abs=1e-6)
    assert again.summary["metrics"]["Frost"] == pytest.approx(decided.current.summary["metrics"]["Frost"], abs=1e-6)
    assert (exported.differences, exported.decisions) == ([], 1)
    assert {found.code for found in psl_lsp.check(exported.config)} <= {"truth-without-target"}
    assert "/// @rule seen: Frost was seen in {O}.\n2: Seen(O, OrderId)" in (tmp_path / "out/model.psl").read_text()


@needs_linqs
def test_linqs_runs_an_export_to_the_same_optimum(decided, tmp_path):
    atoms = run_linqs(psl_lsp.export(decided.source, tmp_path / "out").config)[1]["atoms"]
    beliefs = {tuple(atom["arguments"]): atom["value"] for atom in atoms}
    assert beliefs == pytest.approx(decided.current.beliefs("Frost"), abs=0.01)


def test_an_export_of_decisions_writes_out_what_linqs_cannot_read(decided, tmp_path):
    config = decided.export(tmp_path / "out")
    for name in ("orchard.db", "near.parquet", "warm.csv"):
        (tmp_path / "in" / name).unlink()
    assert psl_lsp.infer(config).beliefs("Frost") == pytest.approx(decided.current.beliefs("Frost"), abs=1e-6)


SPLITS = """
//- m.yaml
rules: ["1: Seen(X) -> Is(X) ^2"]
learn: {rules: ["1: !Is(X) ^2"], options: {gradientdescent.numsteps: 2}}
infer: {rules: ["3: !Is(X) ^2"]}
predicates:
  Seen/1: {observations: {all: [[a]], learn: [[b, 0.5]]}}
  Is/1: {targets: {learn: [[a], [b]], infer: [[a]]}, truth: {learn: [[a, 1], [b, 0]]}}
"""


def test_each_split_keeps_its_rules_options_and_data(tmp_path):
    config = write_files(tmp_path, SPLITS)
    exported = psl_lsp.export(config, tmp_path / "out").config

    def digest(path, split):
        facts = load_facts(model := load_model(path, split=split))
        tables = {key: repr((t.arguments, t.values, t.truth)) for key, t in facts.tables.items()}
        steps = model.config.option("gradientdescent.numsteps", split)
        return [rule.text for rule in model.statements], facts.constants, tables, steps and steps.value

    for split in ("learn", "infer"):
        assert digest(exported, split) == digest(config, split)


@needs_linqs
def test_linqs_learns_and_infers_from_an_export(tmp_path):
    _, output = run_linqs(psl_lsp.export(write_files(tmp_path, SPLITS), tmp_path / "out").config)
    assert [atom["arguments"] for atom in output["atoms"]] == [["a"]]


def test_data_from_python_is_exported(tmp_path):
    rules = write_files(tmp_path / "in", "\n".join(RULES))
    exported = psl_lsp.export(rules, tmp_path / "out", observations={"Seen": ROWS}, targets={"Frost": TARGETS})
    assert psl_lsp.infer(exported.config).beliefs("Frost") == BELIEFS


def test_a_difference_without_a_safe_fix_is_named_even_if_suppressed(tmp_path):
    rules = "// psl-lsp: ignore-file[linqs-differs]\n1: Rating(+R, B) / |R| = Good(B)"
    model = write_model(tmp_path / "in", rules, {"Rating/2": "ann emma 0.8; bob kim 0.4"}, {"Good/1": "emma; kim"})
    [difference] = psl_lsp.export(model, tmp_path / "out").differences
    assert (difference.location.path, "LINQS makes it 2" in difference.message) == (tmp_path / "out/model.psl", True)


def test_an_export_replaces_only_an_export(tmp_path):
    config, other = write_config(tmp_path, *ROWS), write_files(tmp_path / "other", "1: !Mine(X)")
    with pytest.raises(psl_lsp.UsageError, match="is not from an export"):
        psl_lsp.export(config, other.parent)
    assert (list(other.parent.iterdir()), other.read_text()) == ([other], "1: !Mine(X)")
    exported = psl_lsp.export(config, tmp_path / "out").config
    assert psl_lsp.export(config, tmp_path / "out").config == exported
    with pytest.raises(psl_lsp.UsageError, match="Beside the model"):
        psl_lsp.export(exported, tmp_path / "out")
