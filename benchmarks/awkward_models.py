"""Writes seeded models whose shapes are hard on a grounder or a solver. LINQS runs them too.

Usage: python benchmarks/awkward_models.py FOLDER [--seed N] [--scale X] [NAME...]
"""

import argparse
import json
import random
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, permutations
from pathlib import Path
from typing import NamedTuple

Rows = Iterable[Sequence[object]]


class Model(NamedTuple):
    rules: list[str]
    observations: dict[str, Rows]
    targets: dict[str, Rows]


def hub(rng: random.Random, scale: float) -> Model:
    """Every page links to one, which so has a quarter of all ground rules."""
    pages, topics = range(int(20_000 * scale)), range(3)
    links = {(page, 0) for page in pages[1:]} | set(_random_pairs(rng, len(pages), len(pages)))
    rules = [
        "2: Guess(P, T) -> About(P, T) ^2",
        "1: Links(P, Q) & About(P, T) -> About(Q, T) ^2",
        "0.3: Links(P, Q) & About(Q, T) -> About(P, T)",
        "About(P, +T) = 1 .",
    ]
    about = [(page, topic) for page in pages for topic in topics]
    return Model(rules, {"Links/2": sorted(links), "Guess/2": _valued(rng, about)}, {"About/2": about})


def wide_weights(rng: random.Random, scale: float) -> Model:
    """Weights from 0.001 to 10,000, linear and squared, in one component."""
    hosts = [(host,) for host in range(int(30_000 * scale))]
    weights = [10**power for power in range(-3, 5)]
    rules = ["10: Alarm(H) -> Infected(H) ^2", "100: Clean(H) -> !Infected(H)", "0.01: !Infected(H)"]
    rules += [
        f"{weight}: Infected(G) & Route{number}(G, H) -> Infected(H){' ^2' * (number % 2)}"
        for number, weight in enumerate(weights)
    ]
    observations: dict[str, Rows] = {
        f"Route{number}/2": _valued(rng, _random_pairs(rng, len(hosts), len(hosts)), skew=0.3)
        for number in range(len(weights))
    }
    observations["Alarm/1"] = _valued(rng, rng.sample(hosts, len(hosts) // 3))
    observations["Clean/1"] = _valued(rng, rng.sample(hosts, len(hosts) // 10))
    return Model(rules, observations, {"Infected/1": hosts})


def many_rules(rng: random.Random, scale: float) -> Model:
    """A thousand mined rules over a knowledge graph."""
    things, relations = int(60 * scale), range(30)
    paths = rng.sample(list(permutations(relations, 3)), 1000 - len(relations) * 2)
    rules = [f"{rng.uniform(0.1, 2):.2f}: Seen{a}(X, Y) & Holds{b}(Y, Z) -> Holds{c}(X, Z) ^2" for a, b, c in paths]
    rules += [f"5: Seen{one}(X, Y) -> Holds{one}(X, Y) ^2" for one in relations]
    rules += [f"1: !Holds{one}(X, Y) ^2" for one in relations]
    pairs = [(x, y) for x in range(things) for y in range(x // 20 * 20, min(x // 20 * 20 + 20, things))]
    seen: dict[str, Rows] = {f"Seen{one}/2": _valued(rng, rng.sample(pairs, things // 3)) for one in relations}
    return Model(rules, seen, {f"Holds{one}/2": pairs for one in relations})


def time_series(rng: random.Random, scale: float) -> Model:
    """One long chain, in which wear can only grow."""
    days = range(int(100_000 * scale))
    readings = [(day, round(min(1, max(0, rng.gauss(day / len(days), 0.2))), 3)) for day in days]
    rules = ["1: Worn(D) = Reading(D) ^2", "Worn(D) & Next(D, E) -> Worn(E) ."]
    return Model(rules, {"Reading/1": readings, "Next/2": pairwise(days)}, {"Worn/1": [(day,) for day in days]})


def image(rng: random.Random, scale: float) -> Model:
    """Denoising on a grid, with linear rules."""
    side = int(250 * scale**0.5)
    pixels = range(side * side)
    shades = [(pixel // side // 40 + pixel % side // 30) % 2 * 0.6 + 0.2 for pixel in pixels]
    seen = [(pixel, round(min(1, max(0, rng.gauss(shades[pixel], 0.3))), 3)) for pixel in pixels]
    beside = [(pixel, pixel + 1) for pixel in pixels if (pixel + 1) % side]
    beside += [(pixel, pixel + side) for pixel in pixels[:-side]]
    rules = ["1: Dark(P) = Seen(P)", "0.8: Beside(P, Q) & Dark(P) -> Dark(Q)", "0.8: Beside(P, Q) & Dark(Q) -> Dark(P)"]
    return Model(rules, {"Seen/1": seen, "Beside/2": beside}, {"Dark/1": [(pixel,) for pixel in pixels]})


def matching(rng: random.Random, scale: float) -> Model:
    """Two catalogues, matched one to one by hard sums."""
    count = int(5000 * scale)
    pairs = sorted({(a, (a + rng.randrange(200)) % count) for a in range(count) for _ in range(40)})
    rules = ["1: Alike(A, B) -> Same(A, B)", "0.1: !Same(A, B)", "Same(A, +B) <= 1 .", "Same(+A, B) <= 1 ."]
    return Model(rules, {"Alike/2": _valued(rng, pairs, skew=4)}, {"Same/2": pairs})


def duplicates(rng: random.Random, scale: float) -> Model:
    """Entity resolution in which symmetry and transitivity are hard."""
    blocks = [range(start, start + 30) for start in range(0, int(450 * scale), 30)]
    person = {record: rng.randrange(8) for block in blocks for record in block}
    pairs = [pair for block in blocks for pair in permutations(block, 2)]
    alike = [(a, b, round(rng.betavariate(*(4, 2) if person[a] == person[b] else (1, 3)), 3)) for a, b in pairs]
    rules = [
        "5: Alike(A, B) -> Same(A, B) ^2",
        "1: !Same(A, B)",
        "Same(A, B) = Same(B, A) .",
        "Same(A, B) & Same(B, C) & (A != C) -> Same(A, C) .",
    ]
    return Model(rules, {"Alike/2": alike}, {"Same/2": pairs})


def budget(rng: random.Random, scale: float) -> Model:
    """One hard sum over all atoms."""
    people = [(person,) for person in range(int(50_000 * scale))]
    rules = [
        "1: Keen(P) -> Invited(P)",
        "0.4: Invited(P) & Friend(P, Q) -> Invited(Q) ^2",
        "Invited(+P) / |P| <= 0.1 .",
    ]
    observations = {"Keen/1": _valued(rng, people), "Friend/2": _random_pairs(rng, len(people), 4 * len(people))}
    return Model(rules, observations, {"Invited/1": people})


SHAPES: dict[str, Callable[[random.Random, float], Model]] = {
    shape.__name__.replace("_", "-"): shape
    for shape in (hub, wide_weights, many_rules, time_series, image, matching, duplicates, budget)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(SHAPES)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of ground rules")
    arguments = parser.parse_intermixed_args()
    for name in arguments.names or SHAPES:
        write(SHAPES[name](random.Random(arguments.seed), arguments.scale), arguments.folder / name)


def write(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    predicates = {}
    for role, tables in (("observations", model.observations), ("targets", model.targets)):
        for predicate, rows in tables.items():
            name = f"{predicate.split('/')[0].lower()}.txt"
            (folder / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
            predicates[predicate] = {role: [name]}
    (folder / "model.psl").write_text("\n".join(model.rules) + "\n", encoding="utf-8")
    config = json.dumps({"rules": "model.psl", "predicates": predicates}, indent=2)
    (folder / "config.json").write_text(config, encoding="utf-8")


def _random_pairs(rng: random.Random, size: int, count: int) -> list[tuple[int, int]]:
    return sorted({(a, b) for _ in range(count) if (a := rng.randrange(size)) != (b := rng.randrange(size))})


def _valued(rng: random.Random, rows: Rows, skew: float = 1) -> Rows:
    return [(*row, round(rng.random() ** skew, 3)) for row in rows]


if __name__ == "__main__":
    main()
