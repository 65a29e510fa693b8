import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from psl_lsp import Session, UsageError
from psl_lsp.explain.views import AtomQuery
from tests.fixtures import write_model

EXAMPLES = Path(__file__).parents[2] / "examples"


def everything_in(result):
    atoms = [view.atom for view in result.explainer.atoms(AtomQuery(), limit=1000).items]
    explanations = [asdict(result.explain(atom, per_group=100)) for atom in atoms]
    return result.summary, result.rules(), explanations, result.undecided(), result.run.effect.reach.tolist()


@pytest.mark.parametrize("model", ["book-club/model.psl", "weather/model.yaml"])
def test_a_run_reopens_whole_after_its_files_are_gone(tmp_path, monkeypatch, model):
    shutil.copytree((EXAMPLES / model).parent, folder := tmp_path / "model")
    session = Session(folder / Path(model).name)
    first, second, *_ = (view.atom for view in session.infer().explainer.atoms(AtomQuery(kind="targets")).items)
    session.fix(first, 0.4)
    results = {"decided": session.prefer(second), "trial": session.what_if(weights={1: 0.125})}
    for name, result in results.items():
        session.save(name, result)
    store = session.store_path
    for file in [file for file in folder.rglob("*") if file.is_file() and file != store]:
        file.unlink()
    monkeypatch.setattr("psl_lsp.api.run.solve", None)
    for name, result in results.items():
        assert everything_in(Session(store).open(name)) == everything_in(result)


def test_relaxed_constraints_duplicates_and_additions_are_saved(tmp_path):
    rules = "1: !Is(X)\n2: !Is(X)\nIs(+X) >= 1 .\n0.5: Is('a') = 0.25 // why\n"
    session = Session(write_model(tmp_path, rules, {}, {"Is/1": "a; b"}, {"inference.relax": True}))
    session.add(r'Is("<b>\t\"é")')
    session.save("it's; DROP TABLE runs", result := session.reject("Is(b)"))
    assert everything_in(session.open("it's; DROP TABLE runs")) == everything_in(result)


def test_saved_runs_are_listed_compared_and_deleted_but_never_replaced(tmp_path):
    session = Session(write_model(tmp_path, "1: Is(X) = 0.5 ^2", {}, {"Is/1": "a; b"}))
    session.save("before")
    write_model(tmp_path, "1: Is(X) = 0.25 ^2", {}, {"Is/1": "b; c"})
    session.save("after")
    with pytest.raises(UsageError, match="already"):
        session.save("before")
    moves = session.open("before").compare(session.open("after")).moves()
    assert [(atom, old and round(old, 6), new and round(new, 6)) for atom, old, new in moves] == [
        ('Is("a")', 0.5, None),
        ('Is("b")', 0.5, 0.25),
        ('Is("c")', None, 0.25),
    ]
    session.delete("before")
    assert [saved.name for saved in session.saved_runs()] == ["after"]
    with pytest.raises(UsageError, match="Did you mean `after`"):
        session.open("aftr")
    with pytest.raises(UsageError, match="one line"):
        session.save("two\nlines")
