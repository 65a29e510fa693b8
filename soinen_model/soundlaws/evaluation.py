"""Scores a run against a gold standard, with the measures of tables 5.2 and 5.3 of Daneyko (2020)."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

from psl_lsp import UsageError, listed
from soinen_model.lexicon.classes import LEVELS
from soinen_model.lexicon.reading.entries import name_key
from soinen_model.lexicon.sounds import canonical
from soinen_model.soundlaws.gold import Gold, GoldLaw, unstarred
from soinen_model.soundlaws.notation import ELSEWHERE, covering
from soinen_model.soundlaws.report import Report

_Item = TypeVar("_Item")


class Scores(NamedTuple):
    """Each is from 0 to 1, or None if there is nothing to average or divide by.

    A `weighted` measure counts each atom by its belief. A `reachable` one leaves out the gold items for which an
    earlier step gave no chance: correspondences that are not in the data, and laws whose proto-sound was not found.
    """

    precision: float | None
    weighted_precision: float | None
    recall: float | None
    weighted_recall: float | None
    weighted_f1: float | None
    reachable_recall: float | None
    weighted_reachable_recall: float | None
    gold_belief: float | None
    other_belief: float | None
    top_other_belief: float | None
    rival_belief: float | None = None


def evaluate(report: Report, gold: Gold) -> dict[str, Scores]:
    """By the headings of the thesis: `+` is loose matching of contexts, `ID` no change and `NID` a real one."""
    languages = _gold_names(report, gold)
    names = list(languages.values())
    inventory = {canonical(one["sound"]): one["belief"] for one in report["inventory"]}
    laws = {
        GoldLaw(
            languages[law["language"]],
            canonical(law["proto"]),
            canonical(law["reflex"]),
            *(side if side in LEVELS else canonical(side) for side in unstarred(law["left"], law["right"])),
        ): law["belief"]
        for law in report["laws"]
    }
    established = set(map(canonical, report["established"]))
    wanted = [*(law for law in gold.changes if law.language in names), *gold.identities(names)]

    def score(kinds: Collection[bool], groups: Mapping[str, frozenset[str]] | None) -> Scores:
        found = {law: belief for law, belief in laws.items() if (law.proto == law.reflex) in kinds}
        return _law_scores(found, [law for law in wanted if (law.proto == law.reflex) in kinds], established, groups)

    return {
        "Pinv": _set_scores(inventory, gold.inventory, reachable=0),
        "Prec": _reconstruction_scores(report, gold.reconstructions(names)),
        "Plaw": score([True, False], None),
        "Plaw+": score([True, False], gold.groups),
        "ID Plaw": score([True], None),
        "NID Plaw": score([False], None),
        "NID Plaw+": score([False], gold.groups),
    }


def _gold_names(report: Report, gold: Gold) -> dict[str, str]:
    """What the gold standard calls each language: its id or its name."""
    used = {law.language for law in gold.changes}
    names = {
        one["id"]: name_key(one["name" if name_key(one["name"]) in used else "id"]) for one in report["all_languages"]
    }
    if strangers := sorted(used.difference(names.values())):
        raise UsageError(f"The gold standard has laws for {listed(strangers)}, which the word list does not have.")
    return {one["id"]: names[one["id"]] for one in report["languages"]}


def _reconstruction_scores(report: Report, gold: set[tuple[tuple[str, ...], str]]) -> Scores:
    sounds = {one["id"]: tuple(map(canonical, one["sounds"])) for one in report["correspondences"]}
    found = {
        (sounds[one["correspondence"]], canonical(one["proto"])): one["belief"]
        for one in report["reconstructions"]
        if one["correspondence"] in sounds
    }
    attested, expected = set(sounds.values()), {correspondence for correspondence, _ in gold}
    rivals = [belief for item, belief in found.items() if item[0] in expected and item not in gold]
    scores = _set_scores(found, gold, reachable=sum(correspondence in attested for correspondence, _ in gold))
    return scores._replace(rival_belief=_mean(rivals))


def _set_scores(found: Mapping[_Item, float], gold: Collection[_Item], reachable: int) -> Scores:
    right = [belief for item, belief in found.items() if item in gold]
    return _scores(right, [belief for item, belief in found.items() if item not in gold], len(gold), reachable)


def _law_scores(
    found: Mapping[GoldLaw, float],
    gold: Sequence[GoldLaw],
    established: Collection[str],
    groups: Mapping[str, frozenset[str]] | None,
) -> Scores:
    """With `groups`, contexts match loosely. A law satisfies one gold law or set at most, and the strongest counts."""
    tasks: dict[object, list[GoldLaw]] = defaultdict(list)
    for law in gold:
        plain = GoldLaw(*law[:3], *unstarred(law.left, law.right))
        tasks[(law.language, law.set) if law.set else law].append(plain)
    laws, by_change = list(found), defaultdict(list)
    for number, law in enumerate(laws):
        by_change[law[:3]].append(number)
    gains = np.zeros((len(tasks), len(laws)))
    for task, options in enumerate(tasks.values()):
        for option in options:
            for number in by_change[option[:3]]:
                if laws[number] == option or (groups is not None and _is_near(laws[number], option, groups)):
                    gains[task, number] = 1e-6 + found[laws[number]]
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    matched = {laws[number] for task, number in pairs if gains[task, number]}
    # A second law of a set that is satisfied earns nothing, but it is not wrong.
    harmless = matched.union(*tasks.values())
    return _scores(
        [belief for law, belief in found.items() if law in matched],
        [belief for law, belief in found.items() if law not in harmless],
        len(tasks),
        sum(any(law.proto in established for law in options) for options in tasks.values()),
    )


def _is_near(law: GoldLaw, gold: GoldLaw, groups: Mapping[str, frozenset[str]]) -> bool:
    """Whether each side is the gold one, a part of it, or a class that includes it."""
    for side, wanted in ((law.left, gold.left), (law.right, gold.right)):
        members = groups.get(wanted, {wanted})
        if side == ELSEWHERE or not (covering(side) & members or all(side in covering(one) for one in members)):
            return False
    return True


def _scores(right: list[float], wrong: list[float], wanted: int, reachable: int) -> Scores:
    earned = sum(right)
    return Scores(
        precision=_share(len(right), len(right) + len(wrong)),
        weighted_precision=_share(earned, earned + sum(wrong)),
        recall=_share(len(right), wanted),
        weighted_recall=_share(earned, wanted),
        weighted_f1=_share(2 * earned, earned + sum(wrong) + wanted),
        reachable_recall=_share(len(right), reachable),
        weighted_reachable_recall=_share(earned, reachable),
        gold_belief=_mean(right),
        other_belief=_mean(wrong),
        top_other_belief=_mean(sorted(wrong, reverse=True)[: len(right)]),
    )


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _mean(beliefs: Sequence[float]) -> float | None:
    return fmean(beliefs) if beliefs else None
