"""Proto-sounds, laws and their scores on the terminal."""

import shlex
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

import psl_lsp
from psl_lsp import counted, printable
from soinen_model.cli.display import SHOWN_BELIEF, as_typed, show_table, show_warnings
from soinen_model.soundlaws.notation import ELSEWHERE

if TYPE_CHECKING:
    from soinen_model.soundlaws.evaluation import Scores
    from soinen_model.soundlaws.report import Law, Report

_NOTABLE = 0.01
_EXAMPLES = 2
_WIDTH = 100
_SHARES = {
    "precision": "Precision",
    "weighted_precision": "Norm. precision",
    "recall": "Recall",
    "weighted_recall": "Norm. recall",
    "weighted_f1": "Norm. F1",
    "reachable_recall": "Recall*",
    "weighted_reachable_recall": "Norm. recall*",
}
_BELIEFS = {
    "gold_belief": "Found GS belief",
    "other_belief": "Non-GS belief",
    "top_other_belief": "Top n non-GS belief",
    "rival_belief": "Alt. rec. belief",
}


def show_report(report: "Report") -> None:
    sets = counted(len(report["alignments"]), "cognate set")
    click.secho(f"Proto-inventory, from {sets} in {len(report['languages'])} languages", bold=True)
    for kind in ("consonant", "vowel", "tone", "unknown"):
        sounds = [one for one in report["inventory"] if one["kind"] == kind and one["sound"] in report["established"]]
        line = "  ".join(f"*{printable(one['sound'])}\0{one['belief']:.2f}" for one in sounds)
        for part in textwrap.wrap(line, _WIDTH, break_on_hyphens=False):
            click.echo("  " + part.replace("\0", " "))
    if not report["alignments"]:
        click.echo("  No two languages have words in one cognate set, so there is nothing to compare.")
        return
    if not report["established"]:
        click.echo("  No correspondence is frequent enough. More words, or fewer languages, would help.")
        return
    changes = _changes(report)
    for language in report["languages"]:
        click.secho(f"\n{printable(language['name'])}", bold=True)
        rows = [
            [law["text"], _belief_text(law, total), ", ".join(law["examples"][:_EXAMPLES])]
            for law, total in changes
            if law["language"] == language["id"]
        ]
        show_table(rows or [["No changes found."]], "<<<")
    if any(total - law["belief"] >= _NOTABLE for law, total in changes):
        click.echo("\nIn brackets: the belief in a change over all its contexts, if it is spread over several.")
    if any(law.get("undecided") for law, _ in changes):
        click.echo("A belief with `?` is undecided: other values, or other contexts, fit the rules just as well.")


def show_scores(scores: "Mapping[str, Scores]") -> None:
    click.secho("\nAgainst the gold standard", bold=True)
    rows = [["", *scores]]
    for labels, style in ((_SHARES, ".2%"), (_BELIEFS, ".3f")):
        for field, label in labels.items():
            values = (getattr(column, field) for column in scores.values())
            rows.append([label, *("" if value is None else format(value, style) for value in values)])
    show_table(rows, "<" + ">" * len(scores))


def show_notes(outcome: "psl_lsp.Outcome[Report]", folder: Path | None) -> None:
    """What goes to standard error. `folder` is where the run is kept."""
    show_warnings(outcome)
    if folder is None:
        click.echo("\nWith `--output DIR`, the tables are saved and each law can be explained.", err=True)
    elif changes := _changes(outcome.report):
        law, _ = changes[0]
        call = shlex.join(["soinen", "explain", as_typed(folder), law["language"], law["text"]])
        click.echo(f"\nTo see why a law is believed: {printable(call)}", err=True)


def _changes(report: "Report") -> "list[tuple[Law, float]]":
    """Each likely change with its total belief: in its best context, and in any other that is likely by itself."""
    variants: dict[tuple[str, str, str], list[Law]] = defaultdict(list)
    for law in report["laws"]:
        # A sound that stays in one context is an exemption from a change.
        if law["proto"] != law["reflex"] or law["left"] != ELSEWHERE:
            variants[law["language"], law["proto"], law["reflex"]].append(law)
    shown = []
    for best, *others in variants.values():
        likely = [law for law in others if law["belief"] > SHOWN_BELIEF]
        total = min(1.0, sum(law["belief"] for law in (best, *others) if law not in likely))
        if total >= SHOWN_BELIEF:
            shown += [(best, total), *((law, law["belief"]) for law in likely)]
    return sorted(shown, key=lambda entry: -round(entry[1], 2))


def _belief_text(law: "Law", total: float) -> str:
    doubt = "?" if law.get("undecided") else ""
    return f"{law['belief']:.2f}{doubt}" + (f" ({total:.2f})" if total - law["belief"] >= _NOTABLE else "")
