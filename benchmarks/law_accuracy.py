"""How right the sound laws and proto-forms are: `python benchmarks/law_accuracy.py WORDLISTS`.

WORDLISTS is a folder with the CLDF lists `nel-dravidian`, `nel-samoyedic` and `proto-*`, and with `gold/FAMILY.tsv`.
Each measure is taken for each preset, and once more after each language's words were shuffled across concepts.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from invented import invent

from psl_lsp import Project
from soinen_model.lexicon.reading import read_word_list
from soinen_model.lexicon.segments import read_tokens
from soinen_model.lexicon.sounds import canonical, sound
from soinen_model.lexicon.words import GAP, WordList
from soinen_model.soundlaws.comparative.iteration import shuffled
from soinen_model.soundlaws.derivation import BELIEVED, derive, read_grammars
from soinen_model.soundlaws.evaluation import evaluate
from soinen_model.soundlaws.evidence import etyma_of
from soinen_model.soundlaws.gold import read_gold
from soinen_model.soundlaws.pipeline import PIPELINE, PRESETS
from soinen_model.soundlaws.report import Report
from soinen_model.soundlaws.tables import LAWS

RUNS = (("comparative", False), ("thesis", False), ("comparative", True))
# The model shuffles with the seed 0 for its own test of significance.
CONTROL_SEED = 1
FIRST_UNSEEN_SEED = 1000

Line = tuple[str, list[str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path)
    parser.add_argument("--gold", nargs="*", default=["dravidian", "samoyedic"], metavar="FAMILY")
    parser.add_argument("--proto", nargs="*", default=["purus", "burmish", "polynesian", "bai", "lalo", "romance"])
    parser.add_argument("--seeds", nargs="*", type=int, default=range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + 10))
    parser.add_argument("--alone", action="store_true", help="leave out the thesis and the control")
    arguments = parser.parse_args()
    runs = RUNS[: 1 if arguments.alone else None]
    names = [preset + ", shuffled" * control for preset, control in runs]
    print(f"| Measure | {' | '.join(names)} |\n|---|{'--:|' * len(runs)}")
    parts = (
        *(gold_lines(arguments.lists, family, runs) for family in arguments.gold),
        invented_lines(arguments.seeds, runs),
        *(proto_lines(arguments.lists / f"proto-{family}", runs) for family in arguments.proto),
    )
    for part in parts:
        for measure, cells in part:
            print(f"| {measure} | {' | '.join(cells)} |", flush=True)


def gold_lines(lists: Path, family: str, runs: Sequence[tuple[str, bool]]) -> Iterator[Line]:
    words = read_word_list(lists / f"nel-{family}", segments="Simple_Segments")
    reports = [run(words, *settings)[0] for settings in runs]
    scores = [evaluate(report, read_gold(lists / "gold" / f"{family}.tsv")) for report in reports]
    shares = ([100 * (own[name].weighted_f1 or 0) for name in ("NID Plaw+", "NID Plaw")] for own in scores)
    yield f"{family}: F1 on real changes, loose / exact", [f"{loose:.1f} / {exact:.1f}" for loose, exact in shares]
    yield f"{family}: changes believed", [str(changes_believed(report)) for report in reports]


def invented_lines(seeds: Sequence[int], runs: Sequence[tuple[str, bool]]) -> Iterator[Line]:
    shares, counts = defaultdict(list), Counter()
    for family in map(invent, seeds):
        with TemporaryDirectory() as folder:
            words = read_word_list(family.write(Path(folder, "words.tsv")))
        truths = {(name, word): family.reflex(name, word) for name in family.laws for word in family.unseen}
        changed = {key: truth for key, truth in truths.items() if truth != key[1]}
        for settings in runs:
            report, grammars = run(words, *settings)
            derived = (derive(grammars.get(name, {}), read_tokens(word)) for name, word in changed)
            shares[settings].append(
                fmean(tuple(own) == truth for own, truth in zip(derived, changed.values(), strict=True))
            )
            counts[settings] += changes_believed(report)
    if seeds:
        cells = [f"{fmean(own):.1%} ({min(own):.0%} to {max(own):.0%})" for own in shares.values()]
        yield f"{len(seeds)} invented families: changed unseen words derived exactly", cells
        yield f"{len(seeds)} invented families: changes believed", [str(counts[settings]) for settings in runs]


def proto_lines(path: Path, runs: Sequence[tuple[str, bool]]) -> Iterator[Line]:
    words = read_word_list(path)
    votes = {one.id: list(map(majority, one.columns)) for one in etyma_of(words, {})}
    experts = {one.id: one.members[0].sounds for one in words.ancestors.cognate_sets if one.id in votes}
    results = [{one["id"]: one["proto"] for one in run(words, *settings)[0]["alignments"]} for settings in runs]

    def line(title: str, ignored: str) -> Line:
        baseline, *means = (
            fmean(distance(found.get(name, ()), truth, ignored) for name, truth in experts.items())
            for found in (votes, *results)
        )
        cells = [f"{mean:.3f} ({mean / baseline - 1:+.0%})" for mean in means]
        return f"{path.name}: {title}; majority vote {baseline:.3f}", cells

    yield line(f"edit distance in {len(experts)} sets", ignored="")
    # Whether a proto-tone has the number that the expert gave it is largely luck.
    if any(sound(symbol).kind == "tone" for truth in experts.values() for symbol in truth):
        yield line("the same without tones", ignored="tone")


def run(words: WordList, preset: str, control: bool) -> tuple[Report, dict]:
    """The report, and the laws as `soinen derive` reads them."""
    words = shuffled(words, CONTROL_SEED) if control else words
    pipeline = replace(PIPELINE, run=lambda runner: PRESETS[preset].infer(runner, words, {}))
    with TemporaryDirectory() as folder:
        report = Project(Path(folder), pipeline, {"preset": preset}).run().report
        return report, read_grammars(Path(folder, LAWS))


def changes_believed(report: Report) -> int:
    return sum(law["proto"] != law["reflex"] and law["belief"] >= BELIEVED for law in report["laws"])


def majority(column: Sequence[str | None]) -> str:
    """The gap can win, but loses a tie."""
    votes = Counter(filter(None, column))
    return max(sorted(votes), key=lambda symbol: (votes[symbol], symbol != GAP))


def distance(found: Sequence[str], truth: Sequence[str], ignored: str = "") -> int:
    """`ignored` is a kind of sound."""
    found, truth = ([one for one in word if one != GAP and sound(one).kind != ignored] for word in (found, truth))
    row = list(range(len(truth) + 1))
    for symbol in map(canonical, found):
        above, row = row, [row[0] + 1]
        for place, other in enumerate(truth):
            row.append(min(row[-1] + 1, above[place + 1] + 1, above[place] + (symbol != canonical(other))))
    return row[-1]


if __name__ == "__main__":
    main()
