"""Times what a user waits for in the fact viewer, in one process, and prints a Markdown table.

Usage: python benchmarks/steering.py [--repeat N] MODEL...

Each model's folder is copied first, so no store is left in it. A cell has the median and the slowest of N steps on
atoms and rules drawn with a fixed seed. Decisions include their write to the store.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psl_lsp

MANY = 5_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--repeat", type=int, default=9)
    arguments = parser.parse_args()
    columns = {}
    for model in arguments.models:
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(model.parent, Path(scratch, "model"), copy_function=shutil.copyfile)
            folder.chmod(0o700)
            columns[model.resolve().parent.name] = measure(folder / model.name, arguments.repeat)
    print(f"| Step | {' | '.join(columns)} |\n| --- |{' --: |' * len(columns)}")
    for step in dict.fromkeys(step for column in columns.values() for step in column):
        print(f"| {step} | {' | '.join(cell(column.get(step)) for column in columns.values())} |")


def measure(model: Path, repeat: int) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = defaultdict(list)

    def timed(step: str, action: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        started = time.perf_counter()
        result = action(*arguments, **options)
        seconds[step].append(time.perf_counter() - started)
        return result

    chance, session = random.Random(0), psl_lsp.Session(model)
    result = timed("First run, with imports", session.infer)
    facts = result.run.inference.facts
    targets = facts.target_atoms.tolist()
    atoms = [facts.text_of(chance.choice(targets)) for _ in range(repeat)]
    weights = {rule.rule.number + 1: rule.rule.weight for rule in result.rules() if rule.rule.weight}
    for atom in atoms:
        timed("Explanation", result.explainer.explain, atom)
    for atom in atoms:
        timed("Range", result.explainer.range_of, atom)
    for rule in chance.choices(list(weights), k=repeat):
        timed("Changed weight", session.what_if, weights={rule: weights[rule] * chance.choice([0.5, 2])})
    timed("Save a run, with imports", session.save, "first")
    timed("Reopen it", session.open, "first")
    for atom in map(facts.text_of, chance.choices(targets, k=20 * repeat)):
        if len(seconds["Decision"]) == repeat:
            break
        # Constraints leave many atoms no other value.
        with suppress(psl_lsp.InfeasibleError):
            timed("Decision", session.fix, atom, 1 - round(result.value(atom)))
            timed("What moved", lambda: session.moved().moves(limit=100))
            timed("Undo", session.undo)
    held = [facts.text_of(atom) for atom in chance.sample(targets[1:], min(MANY, len(targets) - 1))]
    timed(f"Up to {MANY:,} decisions at once", session.fix, held)
    timed("One more", session.prefer, facts.text_of(targets[0]))
    return seconds


def cell(seconds: list[float] | None) -> str:
    if not seconds:
        return ""
    slowest = f" ({1000 * max(seconds):,.0f})" if len(seconds) > 1 else ""
    return f"{1000 * statistics.median(seconds):,.0f}{slowest} ms"


if __name__ == "__main__":
    main()
