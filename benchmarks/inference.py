"""Times `psl-lsp infer` beside the LINQS jar, as whole processes, and prints a Markdown table.

Usage: python benchmarks/inference.py [--repeat N] [--no-linqs] CONFIG...

Both engines read the same config and write their beliefs to files. LINQS reports its objective with normalised weights,
so the table gives instead what its beliefs cost under the weights as written, and how far they break a constraint.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

# A slow run is repeated only while the runs together stay below this.
SECONDS_FOR_REPEATS = 20


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("configs", nargs="+", type=Path, help="JSON configs without comments")
    parser.add_argument("--repeat", type=int, default=5, help="take the median of up to this many runs")
    parser.add_argument("--no-linqs", action="store_true", help="time psl-lsp alone")
    arguments = parser.parse_args()
    configs = [config.resolve() for config in arguments.configs]
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(len(configs))]
        # A child's peak memory counts from its parent's, so everything is timed before this process loads any model.
        timings = [
            (
                time_ours(config, folder, arguments.repeat),
                None if arguments.no_linqs else time_linqs(config, folder, arguments.repeat),
            )
            for config, folder in zip(configs, folders, strict=True)
        ]
        header = ["Model", "Ground rules", "Status", "Objective", "Time", "Memory"]
        if not arguments.no_linqs:
            header += ["LINQS objective", "LINQS violation", "LINQS time", "LINQS memory", "Speed-up"]
        print_row(header)
        print_row(["---", *["--:"] * (len(header) - 1)])
        for config, folder, (ours, linqs) in zip(configs, folders, timings, strict=True):
            summary = json.loads(ours.output)
            cells = [config.parent.name, f"{summary['ground_rules']:,}", summary["status"]]
            cells += [f"{summary['objective']:.7g}", *resources(ours)]
            if linqs:
                objective, violation = score(config, folder / "linqs")
                cells += [f"{objective:.7g}", f"{violation:.1g}", *resources(linqs)]
                cells.append(f"{linqs.seconds / ours.seconds:.1f}×")
            print_row(cells)


def time_ours(config: Path, folder: Path, repeat: int) -> Measurement:
    program = Path(sys.executable).with_name("psl-lsp")
    command = [str(program), "infer", str(config), "--json", "--output", str(folder / "ours")]
    # The first run after an installation compiles the solver.
    measure(command)
    return median_of(command, repeat)


def time_linqs(config: Path, folder: Path, repeat: int) -> Measurement:
    package = find_spec("pslpython")
    if package is None or package.origin is None:
        sys.exit("The LINQS jar comes with pslpython, which is not installed.")
    # The jar takes no flags, so it gets a copy of the config, among links to what lies beside the original.
    mirror = folder / "model"
    mirror.mkdir(parents=True)
    for entry in config.parent.iterdir():
        if entry != config:
            (mirror / entry.name).symlink_to(entry)
    content = json.loads(config.read_text(encoding="utf-8"))
    content.setdefault("options", {})["runtime.inference.output.results.dir"] = str(folder / "linqs")
    (mirror / config.name).write_text(json.dumps(content), encoding="utf-8")
    jar = Path(package.origin).with_name("psl-runtime.jar")
    return median_of(["java", "-jar", str(jar), str(mirror / config.name)], repeat)


def median_of(command: list[str], repeat: int) -> Measurement:
    runs = [measure(command)]
    while len(runs) < repeat and sum(run.seconds for run in runs) + runs[0].seconds < SECONDS_FOR_REPEATS:
        runs.append(measure(command))
    seconds, megabytes, outputs = zip(*runs, strict=True)
    return Measurement(statistics.median(seconds), statistics.median(megabytes), outputs[0])


def measure(command: list[str]) -> Measurement:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        first_line = output.readline()
        if process.returncode and '"stopped"' not in first_line:
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
    return Measurement(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), first_line)


def score(config: Path, folder: Path) -> tuple[float, float]:
    """The objective of the beliefs in a folder, and their worst violation of a constraint."""
    import numpy as np

    import psl_lsp

    inference = psl_lsp.infer(config).run.inference
    facts, problem = inference.facts, inference.problem
    beliefs = np.full(problem.atom_count, np.nan)
    for path in folder.glob("*.txt"):
        for line in path.read_text(encoding="utf-8").splitlines():
            *constants, value = line.split("\t")
            beliefs[facts.target_numbers[facts.find(path.stem, constants)]] = float(value)
    distances = problem.distances(problem.excesses(beliefs))
    return float(problem.costs(distances).sum()), float(distances[problem.hard].max(initial=0))


def resources(measurement: Measurement) -> list[str]:
    return [f"{measurement.seconds:.2f} s", f"{measurement.megabytes:,.0f} MB"]


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
