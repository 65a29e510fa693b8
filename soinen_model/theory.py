"""The theory that the models of one project share. Each run reads the parts of the others, and leaves its own."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from psl_lsp import (
    Diagnostic,
    Location,
    ModelError,
    Phase,
    Runner,
    UsageError,
    counted,
    project_files,
    read_source,
    replace_files,
)
from soinen_model.lexicon.words import CognateSet, Member, WordList

Atoms = Mapping[tuple[str, ...], float]
"""The values of one predicate's atoms, by their arguments."""

FOLDER = "theory"
MODELS = ("etymology", "loans", "morphology", "soundlaws")
PLAUSIBLE = 0.5


class Match(NamedTuple):
    """A sound of one language, and one of a language that sorts later."""

    first_language: str
    first_sound: str
    second_language: str
    second_sound: str


@dataclass(frozen=True)
class Theory:
    """Forms go by their ids. `found_loans` and `correspondences` are inferred, and the rest follows from decisions.

    A correspondence is listed at 0 only if the user has rejected it.

    Each entry of `loans` has one or two forms, at least one of which is a loan. `related` says whether the first form
    belongs to the cognate set of the second. `stems` has the number of sounds before a form's suffix.
    """

    found_loans: frozenset[str] = frozenset()
    correspondences: Mapping[Match, float] = field(default_factory=dict)
    loans: frozenset[tuple[str, ...]] = frozenset()
    native: frozenset[str] = frozenset()
    related: Mapping[tuple[str, str], bool] = field(default_factory=dict)
    stems: Mapping[str, int] = field(default_factory=dict)

    @property
    def known_loans(self) -> set[str]:
        return {forms[0] for forms in self.loans if len(forms) == 1}

    def joined(self, other: "Theory") -> "Theory":
        """Where the two judge the same pair of forms, `other` wins."""
        related = {pair: verdict for pair, verdict in self.related.items() if pair[::-1] not in other.related}
        return Theory(
            self.found_loans | other.found_loans,
            {**self.correspondences, **other.correspondences},
            self.loans | other.loans,
            self.native | other.native,
            {**related, **other.related},
            {**self.stems, **other.stems},
        )

    def with_loans_marked(self, words: WordList) -> WordList:
        """A decision outranks a finding and the list's own mark. Of a borrowed pair, either word may be the loan."""
        known = self.known_loans
        suspects = {form for forms in self.loans if known.isdisjoint(forms) for form in forms}
        marked = self.found_loans | suspects | {form.id for form in words.forms if form.loan}
        loans = known | (marked - self.native)
        forms = {form.id: replace(form, loan=form.id in loans) for form in words.forms}
        sets = (
            CognateSet(one.id, tuple(Member(forms[form.id], positions) for form, positions in one.members))
            for one in words.cognate_sets
        )
        return replace(words, forms=tuple(forms.values()), cognate_sets=tuple(sets))


def read_theory(runner: Runner, model: str) -> Theory:
    """What the other models have shared about the same word list. A run without a project depends on no other."""
    theory = Theory()
    if not project_files(runner.folder):
        return theory
    for path in (_path(runner, other) for other in MODELS if other != model):
        if path.exists():
            theory = theory.joined(_read(path, _word_list(runner)))
    return theory


def share(runner: Runner, model: str, own: Theory) -> None:
    """Replaces the model's part of the theory, and warns of decisions that another model contradicts."""
    if not project_files(runner.folder):
        return
    path, others = _path(runner, model), read_theory(runner, model)
    if not path.resolve().is_relative_to(runner.folder.resolve()):
        raise UsageError(f"`{path}` is a link that leads out of the project, so it is not written.")
    content = {
        "wordlist": _word_list(runner),
        "found_loans": sorted(own.found_loans),
        "correspondences": [[*match, belief] for match, belief in sorted(own.correspondences.items())],
        "loans": sorted(own.loans),
        "native": sorted(own.native),
        "related": [[*pair, verdict] for pair, verdict in own.related.items()],
        "stems": dict(sorted(own.stems.items())),
    }
    replace_files({path: json.dumps(content, ensure_ascii=False) + "\n"})
    if disputed := sorted(_disputed(own, others) | _disputed(others, own)):
        message = (
            f"Decisions in this model and in another disagree on {counted(len(disputed), 'form')}, such as "
            f"`{disputed[0]}`. Each model follows its own."
        )
        runner.warnings.append(Diagnostic("constraint-conflict", "warning", message, Location(path)))


def judgements(runner: Runner, phase: Phase, predicate: str, words: WordList) -> dict[tuple[str, str], bool]:
    """The user's cognacy judgements in one phase, as `Theory.related` has them."""
    decided = runner.decided(phase, predicate, ["add", "fix", "reject"])
    for absent in sorted(set[str]().union(*decided).difference(form.id for form in words.forms)):
        message = f"A cognacy judgement has no effect, because the chosen languages have no form `{absent}`."
        runner.warnings.append(Diagnostic("unknown-constant", "warning", message, Location(runner.options["wordlist"])))
    return {(moved, anchor): value >= PLAUSIBLE for (moved, anchor), value in decided.items() if value is not None}


def settled(
    runner: Runner, phase: Phase, predicate: str, atoms: Iterable[tuple[str, ...]]
) -> dict[tuple[str, ...], bool]:
    """Those of the atoms that the user holds at a value, singly or by a pattern, and whether that is a yes."""
    verdicts: dict[tuple[str, ...], bool] = {}
    listed = set(atoms)
    for kind, pattern, value in runner.decisions(phase, predicate):
        wanted = pattern.arguments
        covered = (
            listed & {tuple(map(str, wanted))}
            if pattern.is_atom
            else [atom for atom in listed if all(own in (None, part) for own, part in zip(wanted, atom, strict=True))]
        )
        for atom in sorted(covered):
            verdicts.pop(atom, None)
            if kind in ("add", "fix", "reject") and value is not None:
                verdicts[atom] = value >= PLAUSIBLE
    return verdicts


def _disputed(one: Theory, other: Theory) -> set[str]:
    loans = {forms[0] for forms in one.loans if other.native.issuperset(forms)}
    return loans | {
        min(pair)
        for pair, verdict in one.related.items()
        if other.related.get(pair, other.related.get(pair[::-1], verdict)) != verdict
    }


def _path(runner: Runner, model: str) -> Path:
    return runner.folder / FOLDER / f"{model}.json"


def _word_list(runner: Runner) -> str:
    """Relative, so that a project can move. A CLDF data set is the same by its folder and by its metadata."""
    path: Path = runner.options["wordlist"].resolve()
    path = path.parent if path.suffix.lower() == ".json" or path.name == "forms.csv" else path
    return Path(
        os.path.relpath(path, runner.folder.resolve()) if path.drive == runner.folder.drive else path
    ).as_posix()


def _read(path: Path, word_list: str) -> Theory:
    try:
        content: Any = json.loads(read_source(path).text)
        if content["wordlist"] != word_list:
            return Theory()
        return Theory(
            frozenset(map(str, content["found_loans"])),
            {Match(*map(str, match)): min(1, max(0, float(belief))) for *match, belief in content["correspondences"]},
            frozenset((str(first), *map(str, rest)) for first, *rest in content["loans"]),
            frozenset(map(str, content["native"])),
            {(str(first), str(second)): bool(verdict) for first, second, verdict in content["related"]},
            {form: int(length) for form, length in content["stems"].items()},
        )
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        message = f"This file is damaged. Delete it, and run `{path.stem}` again."
        raise ModelError([Diagnostic("bad-theory", "error", message, Location(path))]) from error
