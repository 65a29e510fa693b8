"""Compares `psl-lsp learn` with the default learner of LINQS, and prints a Markdown table.

Usage: python benchmarks/learning.py [--seed N] [--method NAME] [--no-linqs] [MODEL...]

Each model is generated with all weights at 1, and with two independent samples: one to learn from, and one that is held
out. Times are those of whole processes that only learn. Both sets of weights are scored by the same exact inference on
the held-out sample, which neither learner sees.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from importlib.util import find_spec
from itertools import combinations, permutations
from pathlib import Path
from typing import NamedTuple

from inference import measure, median_of, print_row

import psl_lsp

Data = dict[tuple[str, str], list[list[object]]]
"""Rows, by predicate and partition."""


class Task(NamedTuple):
    rules: list[str]
    sample: Callable[[random.Random, Data], None]
    predicate: str
    evaluator: str
    metric: str


def topics(chance: random.Random, data: Data) -> None:
    """Papers mostly cite their own field. Sharing a printer says nothing, and a title little."""
    fields = [chance.randrange(4) for _ in range(2000)]
    for paper, field in enumerate(fields):
        for source, skill in (("Text/2", 0.55), ("Title/2", 0.15)):
            data[source, "observations"].append([paper, field if chance.random() < skill else chance.randrange(4)])
        if chance.random() < 0.3:
            data["Field/2", "observations"] += [[paper, one, int(one == field)] for one in range(4)]
        else:
            data["Field/2", "targets"] += [[paper, one] for one in range(4)]
            data["Field/2", "truth"] += [[paper, one, int(one == field)] for one in range(4)]
    for one, other in combinations(range(len(fields)), 2):
        for link, odds in (("Cites/2", 0.005 if fields[one] == fields[other] else 0.0005), ("Printer/2", 0.001)):
            if chance.random() < odds:
                data[link, "observations"] += [[one, other], [other, one]]


def friends(chance: random.Random, data: Data) -> None:
    """People know those of their own circle, which their club tells better than their street."""
    circles = [chance.randrange(4) for _ in range(52)]
    for person, circle in enumerate(circles):
        for source, skill in (("Club/2", 0.8), ("Street/2", 0.2)):
            data[source, "observations"].append([person, circle if chance.random() < skill else chance.randrange(4)])
    for one, other in combinations(range(len(circles)), 2):
        knows = int(chance.random() < (0.8 if circles[one] == circles[other] else 0.05))
        is_hidden = chance.random() < 0.5
        for pair in permutations((one, other)):
            data["Knows/2", "truth" if is_hidden else "observations"].append([*pair, knows])
            data["Knows/2", "targets"] += [list(pair)] * is_hidden


def ratings(chance: random.Random, data: Data) -> None:
    """A rating follows the film's latent quality, and less so the viewer's mood. The adverts are noise."""
    films, viewers = [chance.random() for _ in range(200)], [chance.random() for _ in range(700)]
    data["Good/1", "targets"] = [[film] for film in range(len(films))]
    data["Advert/1", "observations"] = [[film, round(chance.random(), 3)] for film in range(len(films))]
    for viewer, mood in enumerate(viewers):
        data["Mood/1", "observations"].append([viewer, round(mood, 3)])
        for film in chance.sample(range(len(films)), 16):
            rating = round(min(max(0.7 * films[film] + 0.3 * mood + chance.gauss(0, 0.08), 0), 1), 3)
            is_hidden = chance.random() < 0.5
            data["Rates/2", "truth" if is_hidden else "observations"].append([viewer, film, rating])
            data["Rates/2", "targets"] += [[viewer, film]] * is_hidden


TASKS = {
    "topics": Task(
        [
            "1: Text(P, F) -> Field(P, F) ^2",
            "1: Title(P, F) -> Field(P, F) ^2",
            "1: Cites(P, Q) & Field(P, F) -> Field(Q, F) ^2",
            "1: Printer(P, Q) & Field(P, F) -> Field(Q, F) ^2",
            "1: !Field(P, F) ^2",
            "Field(P, +F) = 1 .",
        ],
        *(topics, "Field/2", "CategoricalEvaluator", "categorical_accuracy"),
    ),
    "friends": Task(
        [
            "1: Club(A, C) & Club(B, C) & (A != B) -> Knows(A, B) ^2",
            "1: Street(A, S) & Street(B, S) & (A != B) -> Knows(A, B) ^2",
            "1: Knows(A, B) & Knows(B, C) & (A != C) -> Knows(A, C) ^2",
            "1: Knows(A, B) -> Knows(B, A) ^2",
            "1: !Knows(A, B) ^2",
        ],
        *(friends, "Knows/2", "AUCEvaluator", "auroc"),
    ),
    "ratings": Task(
        [
            "1: Rates(V, F) = Good(F) ^2",
            "1: Rates(V, F) = Mood(V) ^2",
            "1: Rates(V, F) = Advert(F) ^2",
            "1: Good(F) = 0.5 ^2",
            "1: !Rates(V, F) ^2",
        ],
        *(ratings, "Rates/2", "ContinuousEvaluator", "mse"),
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", default=list(TASKS), help=", ".join(TASKS))
    parser.add_argument("--seed", type=int, default=0, help="of the generated data")
    parser.add_argument("--method", help="of psl-lsp, if not its default")
    parser.add_argument("--no-linqs", action="store_true", help="run psl-lsp alone")
    arguments = parser.parse_args()
    header = ["Model", "Held-out metric", "As written", "psl-lsp", "Time"]
    header += ["LINQS", "LINQS time", "Speed-up"] * (not arguments.no_linqs)
    print_row(header)
    print_row(["---", "---", *["--:"] * (len(header) - 2)])
    for name in arguments.models:
        with tempfile.TemporaryDirectory() as scratch:
            task, folder, chance = TASKS[name], Path(scratch), random.Random(arguments.seed)
            (folder / "model.psl").write_text("\n".join(task.rules) + "\n", encoding="utf-8")
            options = {"runtime.learn": True, "runtime.learn.output.model.path": str(folder / "linqs.psl")}
            config = write_sample(task, folder / "learn.json", chance, options | {"random.seed": 0})
            held_out = write_sample(task, folder / "held-out.json", chance, {})
            command = [str(Path(sys.executable).with_name("psl-lsp")), "learn", str(config)]
            command += ["--output", str(folder / "ours.psl"), *["--method", arguments.method] * bool(arguments.method)]
            # The first run after an installation compiles the solver.
            measure(command)
            ours = median_of(command, 3).seconds
            cells = [name, task.metric, *(score(task, folder / rules, held_out) for rules in ("model.psl", "ours.psl"))]
            cells.append(f"{ours:.2f} s")
            if not arguments.no_linqs:
                theirs = measure(["java", "-jar", str(jar()), str(config)]).seconds
                cells += [score(task, folder / "linqs.psl", held_out), f"{theirs:.1f} s", f"{theirs / ours:.1f}×"]
            print_row(cells)


def write_sample(task: Task, config: Path, chance: random.Random, options: dict[str, object]) -> Path:
    data: Data = defaultdict(list)
    task.sample(chance, data)
    predicates: dict[str, dict[str, list[str]]] = defaultdict(dict, {task.predicate: {"evaluations": [task.evaluator]}})
    for (predicate, partition), rows in data.items():
        file = config.with_name(f"{config.stem}-{predicate[:-2]}-{partition}.txt")
        file.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
        predicates[predicate][partition] = [file.name]
    config.write_text(json.dumps({"rules": "model.psl", "predicates": predicates, "options": options}), "utf-8")
    return config


def score(task: Task, rules: Path, held_out: Path) -> str:
    return f"{psl_lsp.infer(rules, data=held_out).metrics[task.predicate[:-2]][task.metric]:.4f}"


def jar() -> Path:
    package = find_spec("pslpython")
    if package is None or package.origin is None:
        sys.exit("The LINQS jar comes with pslpython, which is not installed.")
    return Path(package.origin).with_name("psl-runtime.jar")


if __name__ == "__main__":
    main()
