"""Scores `soinen loans` against the experts' loan marks, beside edit distance.

    python benchmarks/loans.py ../shared/wordlists

A pair that the model lists counts as borrowed if either of its forms is marked. The model never reads the marks.
The baseline calls a pair borrowed if its words are similar enough, by the threshold that is best on the first list.
"""

import csv
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import rankdata

import psl_lsp
from soinen_model.options import read_words

LISTS = ("kessler", "uralex", "iecor-germanic")
HEADER = "| List | Cases | Marked | Method | Precision | Recall | F1 | AUC |\n|---|---|---|---|---|---|---|---|"


def main(folder):
    print(HEADER)
    threshold, notes = None, []
    for name in LISTS:
        report, forms, seconds = run("loans", word_list_options(folder / name))
        pairs = [(forms[pair["form_1"]], forms[pair["form_2"]]) for pair in report["pairs"]]
        marked = np.array([first.loan or second.loan for first, second in pairs])
        beliefs = np.array([pair["belief"] for pair in report["pairs"]])
        likeness = np.array([edit_similarity(first.sounds, second.sounds) for first, second in pairs])
        if threshold is None:
            threshold = max(np.unique(likeness), key=lambda value: scores(marked, likeness >= value)[2])
        show(name, marked, "soinen loans", beliefs > 0.5, beliefs)
        show(name, marked, f"Edit similarity from {threshold:.2f}", likeness >= threshold, likeness)
        found = {loan["form"] for loan in report["loans"]}
        hits, marks = sum(forms[form].loan for form in found), sum(form.loan for form in forms.values())
        notes.append(
            f"{name}: {len(found)} of {len(forms):,} forms found to be loans, {hits} of them among the {marks:,} marked"
        )
        print(f"{name}: {seconds:.1f} s of CPU time", file=sys.stderr)
    print("", *notes, sep="\n")


def word_list_options(folder):
    """A list without segments is cut down to the languages that mostly have IPA."""
    with (folder / "forms.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    balance = {}
    for row in rows if "Segments" not in rows[0] else ():
        balance[row["Language_ID"]] = balance.get(row["Language_ID"], 0) + (1 if row["IPA"] else -1)
    return {"wordlist": folder, "languages": [language for language, surplus in balance.items() if surplus > 1]}


def run(model, options):
    start = time.process_time()
    with TemporaryDirectory() as scratch:
        project = psl_lsp.Project.unsaved(scratch, psl_lsp.find_pipeline(model), options)
        report = project.run().report
    seconds = time.process_time() - start
    return report, {form.id: form for form in read_words(project.options).forms}, seconds


def show(name, marked, method, found, ranking):
    positives, negatives = marked.sum(), (~marked).sum()
    area = (rankdata(ranking)[marked].sum() - positives * (positives + 1) / 2) / (positives * negatives)
    figures = " | ".join(f"{figure:.2f}" for figure in (*scores(marked, found), area))
    print(f"| `{name}` | {len(marked):,} | {positives:,} | {method} | {figures} |", flush=True)


def scores(marked, found):
    hits = (marked & found).sum()
    return hits / max(found.sum(), 1), hits / marked.sum(), 2 * hits / (found.sum() + marked.sum())


def edit_similarity(first, second):
    costs = list(range(len(second) + 1))
    for row, one in enumerate(first, 1):
        before, costs = costs, [row]
        for column, other in enumerate(second):
            costs.append(min(before[column] + (one != other), before[column + 1] + 1, costs[-1] + 1))
    return 1 - costs[-1] / max(len(first), len(second))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
