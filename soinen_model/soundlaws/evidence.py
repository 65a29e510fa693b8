"""From a word list to columns of sounds that have one origin."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from psl_lsp import Progress, silent
from soinen_model.lexicon.alignment import align
from soinen_model.lexicon.cognates import cognate_sets
from soinen_model.lexicon.scores import Scorer
from soinen_model.lexicon.words import GAP, AlignedSet, CognateSet, Member, WordList

Column = tuple[str | None, ...]
"""One sound or `GAP` for each language, or None where the language has no word in the set."""

Judgements = Mapping[tuple[str, str], bool]
"""Whether the form with the first id belongs to the cognate set of the second."""


@dataclass(frozen=True)
class Etymon:
    """An aligned set with at most one word for each language. A partial cognate may not reach a word's edges."""

    id: str
    members: tuple[Member | None, ...]
    columns: tuple[Column, ...]
    starts_word: bool
    ends_word: bool


@dataclass(frozen=True)
class Evidence:
    words: WordList
    judgements: Judgements
    languages: tuple[str, ...]
    etyma: tuple[Etymon, ...]


# Steering runs the phases again and again on the same words.
_latest: list[Evidence] = []


def gather_evidence(words: WordList, judgements: Judgements, progress: Progress) -> Evidence:
    known = [old for old in _latest if old.words == words and list(old.judgements.items()) == list(judgements.items())]
    etyma = known[0].etyma if known else etyma_of(words, judgements, progress=progress)
    _latest[:] = [Evidence(words, judgements, tuple(sorted(words.languages)), etyma)]
    return _latest[0]


def etyma_of(
    words: WordList, judgements: Judgements, scorer: Scorer | None = None, progress: Progress = silent
) -> tuple[Etymon, ...]:
    """Loans are no evidence, and neither is a set with only one language."""
    sets = (
        CognateSet(one.id, tuple(member for member in one.members if not member.form.loan))
        for one in judged(cognate_sets(words, progress, scorer=scorer), judgements)
    )
    aligned = align(words, [one for one in sets if len(one.languages) > 1], scorer, progress)
    return tuple(etymon_of(one, sorted(words.languages)) for one in aligned)


def judged(sets: Sequence[CognateSet], judgements: Judgements) -> list[CognateSet]:
    """The sets once each judgement, in turn, has moved its first form into or out of the set of its second."""
    members = {one.id: {member.form.id: member for member in one.members} for one in sets}
    for (moved, anchor), is_cognate in judgements.items():
        own, other = ([group for group in members.values() if form in group] for form in (moved, anchor))
        shared = [group for group in own if anchor in group]
        if not (own and other) or is_cognate == bool(shared):
            continue
        member = Member.whole(own[0][moved].form) if is_cognate else own[0][moved]
        for group in shared or own:
            del group[moved]
        (other[0] if is_cognate else members.setdefault(f"{moved} (set apart)", {}))[moved] = member
    return [CognateSet(name, tuple(group.values())) for name, group in members.items() if group]


def etymon_of(aligned: AlignedSet, languages: Sequence[str]) -> Etymon:
    """Of a language's synonyms, the one that is most like the set's other words stands for it."""
    tallies = [Counter(column) for column in aligned.columns]
    ranked = sorted(
        zip(aligned.members, aligned.rows, strict=True),
        key=lambda entry: (sum(tally[sound] for tally, sound in zip(tallies, entry[1], strict=True)), entry[1]),
    )
    members = {member.form.language: member for member, _ in ranked}
    rows: dict[str, Sequence[str | None]] = {member.form.language: row for member, row in ranked}
    columns = zip(*(rows.get(language, [None] * len(tallies)) for language in languages), strict=True)
    return Etymon(
        aligned.id,
        tuple(map(members.get, languages)),
        tuple(column for column in columns if set(column) - {GAP, None}),
        starts_word=2 * sum(member.positions[0] == 0 for member in members.values()) > len(members),
        ends_word=2 * sum(one.positions[-1] == len(one.form.sounds) - 1 for one in members.values()) > len(members),
    )
