"""A pipeline in two phases, which the tests install for the server. Its rules lie beside it."""

import subprocess
import sys
import time
from pathlib import Path

from psl_lsp import Diagnostic, Location, Phase, Pipeline, PipelineOption

GUESS = Phase("guess", "Guessing", Path(__file__).with_name("guess.psl"), {"Hint": 1, "Good": 1}, {"Good": "XGood"})
PICK = Phase("pick", "Picking", Path(__file__).with_name("pick.psl"), {"Good": 1, "Picked": 1})


def read_hints(options):
    return {name: float(value) for name, value in map(str.split, options["hints"].read_text().splitlines())}


def run(runner):
    if (runner.folder / "hold").exists():
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    while (runner.folder / "hold").exists():
        runner.progress("Waiting", 0)
        time.sleep(0.01)
    hints = read_hints(runner.options)
    given = {(name,): hints[name] for name in runner.options.get("names", hints)}
    if "idle" in hints:
        runner.warnings.append(Diagnostic("unknown-constant", "warning", "Idle.", Location(runner.options["hints"])))
    good = runner.solve(GUESS, {"Hint": given}, {"Good": given})["Good"]
    picked = runner.solve(PICK, {"Good": good}, {"Picked": good})["Picked"]
    return [[name, value] for (name,), value in sorted(picked.items())]


PIPELINE = Pipeline(
    "toy",
    "Toy",
    [
        PipelineOption("hints", "path", "Some hints.", required=True, files=lambda path: [path.with_suffix(".notes")]),
        PipelineOption("names", "texts", "Whom to judge.", offered=lambda o: {n: n.upper() for n in read_hints(o)}),
    ],
    lambda _: [GUESS, PICK],
    run,
    lambda report, folder: None,
)
