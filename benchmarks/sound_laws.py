"""Times SoInEn beside its peers on one word list, and prints Markdown tables.

Usage: python benchmarks/sound_laws.py [--segments COLUMN] [--repeat N] [--no-peers] WORDLIST

The first table runs the three phases of the thesis on psl-lsp and on the LINQS jar, from the same files. The second
goes from unsegmented words to laws, beside LingPy's LexStat and alignment and LingRex's CoPaR, which end at
correspondences. LingPy is timed without its imports and without reading the list. All else is a whole process.
"""

import argparse
import csv
import json
import sys
import tempfile
import time
from pathlib import Path

from inference import measure, median_of, print_row, score, time_linqs, time_ours

SOINEN = str(Path(sys.executable).with_name("soinen"))
PHASES = ("inventory", "contexts", "laws")
PERMUTATIONS = 10_000
# A pipeline solves all its phases in one process, and so pays for starting only once.
IN_ONE_PROCESS = "import sys, psl_lsp\nfor config in sys.argv[1:]: assert psl_lsp.infer(config).status == 'optimal'"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wordlist", type=Path)
    parser.add_argument("--segments", help="the column with the transcription, for the first table")
    parser.add_argument("--repeat", type=int, default=5, help="take the median of up to this many runs")
    parser.add_argument("--no-peers", action="store_true", help="time psl-lsp and SoInEn alone")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        configs = generate_phases(arguments.wordlist, arguments.segments, Path(scratch, "project"))
        compare_phases(configs, Path(scratch), arguments.repeat, with_peer=not arguments.no_peers)
        print()
        compare_whole_runs(arguments.wordlist, Path(scratch), arguments.repeat, with_peer=not arguments.no_peers)


def generate_phases(wordlist: Path, segments: str | None, folder: Path) -> list[Path]:
    measure([SOINEN, "init", str(wordlist), str(folder), "--preset", "thesis", "--segments", segments or ""])
    measure([SOINEN, "laws", str(folder)])
    configs = [folder / "phases" / f"{phase}.json" for phase in PHASES]
    for config in configs:
        # `time_linqs` reads plain JSON.
        lines = config.read_text(encoding="utf-8").splitlines()
        config.write_text("\n".join(line for line in lines if not line.startswith("//")), encoding="utf-8")
    return configs


def compare_phases(configs: list[Path], scratch: Path, repeat: int, *, with_peer: bool) -> None:
    ours = [time_ours(config, scratch / config.stem, repeat) for config in configs]
    together = median_of([sys.executable, "-c", IN_ONE_PROCESS, *map(str, configs)], repeat).seconds
    theirs = [time_linqs(config, scratch / config.stem, repeat).seconds for config in configs if with_peer]
    header = ["Phase", "Targets", "Ground rules", "Objective", "Time"]
    print_header(header + ["LINQS objective", "LINQS time", "Speed-up"] * with_peer)
    for number, (config, own) in enumerate(zip(configs, ours, strict=True)):
        summary = json.loads(own.output)
        cells = [config.stem, f"{summary['targets']:,}", f"{summary['ground_rules']:,}", f"{summary['objective']:.6g}"]
        if with_peer:
            objective, _ = score(config, scratch / config.stem / "linqs")
            print_row([*cells, seconds(own.seconds), f"{objective:.6g}", *against(theirs[number], own.seconds)])
        else:
            print_row([*cells, seconds(own.seconds)])
    print_row(
        ["all, in one process", "", "", "", seconds(together), *["", *against(sum(theirs), together)] * with_peer]
    )


def compare_whole_runs(wordlist: Path, scratch: Path, repeat: int, *, with_peer: bool) -> None:
    from soinen_model.lexicon.reading import read_word_list
    from soinen_model.soundlaws.pipeline import PRESETS

    words = read_word_list(wordlist)
    raw = scratch / "raw.tsv"
    with raw.open("w", encoding="utf-8", newline="") as stream:
        rows = ((form.language, form.concept, "".join(form.sounds)) for form in words.forms)
        csv.writer(stream, "excel-tab").writerows([("language", "concept", "ipa"), *rows])
    timings = {}
    for preset in PRESETS:
        command = [SOINEN, "laws", str(raw), "--preset", preset, "--output", str(scratch / preset)]
        # The first run after an installation compiles the aligner.
        measure(command)
        timings[preset] = median_of(command, repeat).seconds
    theirs = time_lingpy(wordlist) if with_peer else 0
    print_header(["Preset", "Words to laws"] + ["LingPy, to correspondences", "Speed-up"] * with_peer)
    for preset, own in timings.items():
        print_row([preset, seconds(own), *against(theirs, own) * with_peer])


def time_lingpy(wordlist: Path) -> float:
    from cognates import lingpy_alignments
    from lingrex.copar import CoPaR
    from lingrex.util import add_structure

    from soinen_model.lexicon.reading import read_word_list

    words = read_word_list(wordlist)
    started = time.perf_counter()
    alignments = lingpy_alignments(words, PERMUTATIONS)
    add_structure(alignments, model="cv", structure="structure")
    patterns = CoPaR(alignments, ref="cogid", minrefs=2, structure="structure", transcription="ipa")
    patterns.get_sites()
    patterns.cluster_sites()
    patterns.sites_to_pattern()
    return time.perf_counter() - started


def print_header(cells: list[str]) -> None:
    print_row(cells)
    print_row(["---", *["--:"] * (len(cells) - 1)])


def against(theirs: float, ours: float) -> list[str]:
    return [seconds(theirs), f"{theirs / ours:.1f}×"]


def seconds(time: float) -> str:
    return f"{time:.2f} s"


if __name__ == "__main__":
    main()
