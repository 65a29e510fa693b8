import json

import pytest

import psl_lsp
from psl_lsp import InfeasibleError, ModelError, Phase, Pipeline, PipelineOption, Project, UsageError
from psl_lsp.api.pipelines import project_file
from psl_lsp.engine import solver
from tests.fixtures import write_files

RULES = """
    //- rules/guess.psl
    /// @predicate Good(X): {X} is good
    1: Hint(X) & XGood(X) -> Good(X)
    0.1: ~Good(X)
    Good(X) <= Cap(X) .
    //- rules/pick.psl
    1: Good(X) -> Picked(X) ^2
    1: ~Picked(X) ^2
    //- hints.txt
    a 0.8
    b 0.4
"""


@pytest.fixture
def pipeline(tmp_path, monkeypatch):
    write_files(tmp_path, RULES)
    guess = Phase(
        "guess", "Guessing", tmp_path / "rules/guess.psl", {"Hint": 1, "Cap": 1, "Good": 1}, {"Good": "XGood"}
    )
    pick = Phase("pick", "Picking", tmp_path / "rules/pick.psl", {"Good": 1, "Picked": 1})

    def run(runner):
        rows = [line.rsplit(" ", 1) for line in runner.options["hints"].read_text().split("\n") if line]
        hints = {(name,): float(value) for name, value in rows}
        caps = dict.fromkeys(hints, 0.9) | {atom: 1 for atom in runner.decided(guess, "Good") if atom != ("b",)}
        good = runner.solve(guess, {"Hint": hints, "Cap": caps}, {"Good": hints}, {"a": "Ann"})["Good"]
        kept = {atom: value for atom, value in good.items() if value > 0.5}
        picked = runner.solve(pick, {"Good": kept}, {"Picked": kept})["Picked"]
        return {name: value for (name,), value in picked.items()}

    options = [PipelineOption("hints", "path", "Some hints.", required=True), PipelineOption("tags", "texts", "Tags.")]
    toy = Pipeline("toy", "Toy", options, lambda _: [guess, pick], run, write_report)
    monkeypatch.setattr(
        project_file, "find_pipeline", lambda name: toy if name == "toy" else psl_lsp.find_pipeline(name)
    )
    return toy


def write_report(report, folder):
    (folder / "report.json").write_text(json.dumps(report))


@pytest.fixture
def project(pipeline, tmp_path):
    return Project.create(tmp_path / "project", pipeline, {"hints": tmp_path / "hints.txt"})


def test_each_phase_is_an_ordinary_model(project):
    stages = []
    assert Project.open(project.folder).run(lambda stage, _: stages.append(stage)).report == {"a": 0.4}
    assert json.loads((project.folder / "report.json").read_text()) == {"a": 0.4}
    assert {"Phase 1 of 2: Guessing", "Phase 2 of 2: Picking"} <= set(stages)
    rules = project.folder / "phases/guess.psl"
    assert psl_lsp.check(project.folder) == []
    assert "Ann is good" in psl_lsp.infer(rules).explain('Good("a")').sentence
    assert Project.holding(rules).file == project.file
    assert Project.holding(rules.with_name("other.psl")) is None


def test_a_run_that_stops_between_two_phases_leaves_a_warning_until_the_next(project, tmp_path):
    def cancel(stage, _):
        if stage.startswith("Phase 2"):
            raise KeyboardInterrupt

    project.run()
    (tmp_path / "hints.txt").write_text("a 0.7\n")
    with pytest.raises(KeyboardInterrupt):
        project.run(cancel)
    assert (project.folder / "MIXED-RESULTS.txt").exists()
    project.run()
    assert not (project.folder / "MIXED-RESULTS.txt").exists()


def test_edited_rules_and_decisions_reach_the_later_phases(project):
    project.run()
    rules = project.phases["pick"].rules
    rules.write_text(rules.read_text().replace("1: Good", "3: Good"))
    psl_lsp.Session(project.phases["guess"].rules).fix('Good("b")', 0.6)
    assert project.run().report == {"a": 0.6, "b": 0.45}


def test_an_addition_holds_also_when_the_data_gains_its_atom(project, tmp_path):
    assert project.decide("guess", "add", 'Good("c")', 1).report == {"a": 0.4, "c": 0.5}
    assert psl_lsp.infer(project.phases["guess"].rules).value('XGood("c")') == 1
    (tmp_path / "hints.txt").write_text("c 0.6\na 0.8\n")
    assert Project.open(project.file).run().report == {"a": 0.4, "c": 0.5}
    assert [found for found in psl_lsp.check(project.folder) if found.severity == "error"] == []
    assert project.decide("guess", "remove", 'Good("c")').report == {"a": 0.4, "c": 0.3}


def test_a_phase_is_generated_with_the_decision_in_view(project):
    project.run()
    with pytest.raises(InfeasibleError):
        project.session("guess").fix('Good("a")', 1)
    assert project.decide("guess", "fix", 'Good("a")', 1).report == {"a": 0.5}


def test_a_refused_decision_leaves_no_trace(project):
    project.run()
    before = {path: path.read_bytes() for path in project.folder.rglob("*.txt")}
    with pytest.raises(InfeasibleError):
        project.decide("guess", "fix", ['Good("a")', 'Good("b")'], 1)
    assert project.session("guess").decisions == ()
    assert {path: path.read_bytes() for path in before} == before


def test_constants_that_no_data_file_can_hold(project, tmp_path):
    (tmp_path / "hints.txt").write_text(" x\ty 0.8\n")
    assert project.run().report == {" x\ty": 0.4}


def test_options_are_saved_beside_the_users_comments(project):
    project.file.write_text(project.file.read_text() + "# mine\n")
    project.configure({"tags": ["x", "y"]})
    assert Project.open(project.file).options["tags"] == ("x", "y")
    assert "# mine" in project.file.read_text()
    assert 'hints = "../hints.txt"' in project.file.read_text()


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ('pipeline = "toy"\nhints = "h"\ntag = ["a"]', 2, "Did you mean `tags`?"),
        ('pipeline = "toy"\nhints = 3', 1, "must be a path"),
        ('pipeline = "toy"', 0, "`hints` is missing"),
        ('\npipeline = "os:system"', 1, "No installed package has the pipeline"),
        ('pipeline = "toy"\nhints = ', 1, "not valid TOML"),
    ],
)
def test_a_fault_in_the_project_file_has_its_line(project, text, line, message):
    project.file.write_text(text)
    with pytest.raises(ModelError) as raised:
        project.run()
    [found] = raised.value.diagnostics
    assert (found.location.line, message in found.message) == (line, True)


def test_nothing_of_the_users_is_replaced(project, pipeline, tmp_path):
    with pytest.raises(UsageError, match="exists already"):
        Project.create(project.folder, pipeline, project.options)
    project.phases["guess"].config.write_text("{}")
    with pytest.raises(UsageError, match="not from an earlier run"):
        project.run()
    project.phases["guess"].config.unlink()
    (project.folder / "phases/guess").symlink_to(tmp_path / "rules")
    with pytest.raises(UsageError, match="leads out of the project"):
        project.run()


def test_a_phase_of_any_size_is_solved_exactly_by_every_command(project, monkeypatch):
    monkeypatch.setattr(solver, "EXACT_ROWS", -1)
    monkeypatch.delattr(solver, "_solve_iteratively")
    assert project.run().report == {"a": 0.4}
    assert psl_lsp.infer(project.phases["pick"].rules).value('Picked("a")') == pytest.approx(0.4, abs=1e-9)
