"""The loan model as psl-lsp sees it. Its beliefs rest on neither the loan marks nor the cognate sets of the list."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from psl_lsp import Phase, Pipeline, PipelineOption, Runner, UsageError, atom_text
from soinen_model.lexicon.words import WordList
from soinen_model.loanwords.correspondences import read_correspondences
from soinen_model.loanwords.distribution import distributions
from soinen_model.loanwords.pairs import Pair, likeness, regularity, similar_pairs
from soinen_model.loanwords.report import Claim, Correspondence, Loan, PairVerdict, Report, write_tables
from soinen_model.options import WORD_LIST_OPTIONS, words_for
from soinen_model.theory import PLAUSIBLE, Atoms, Match, Theory, read_theory, settled, share

_VERDICTS = ("Related", "InheritedPair", "BorrowedPair")
_FAINT = 0.05
PHASE = Phase(
    name="loans",
    title="Inherited or borrowed",
    rules=Path(__file__).with_name("loans.psl"),
    predicates={
        **dict.fromkeys(("Loan", "Alike", "Regular", "Studied", "JudgedNative"), 1),
        **dict.fromkeys((*_VERDICTS, "Similar", "Substantial", "Kin", "Isolated", "Widespread"), 2),
        **dict.fromkeys(("JudgedRelated", "JudgedApart"), 2),
        "Aligned": 4,
    },
)
_Claim = TypeVar("_Claim", bound=Claim)


def _run(runner: Runner) -> Report:
    words, theory = words_for(runner), read_theory(runner, PHASE.name)
    if len(words.languages) < 2:
        raise UsageError("Loans are found by comparing languages, so two or more are needed.")
    given: dict[Match, float] = {}
    if path := runner.options.get("correspondences"):
        given, warnings = read_correspondences(path, words)
        runner.warnings += warnings
    wanted = {*theory.related, *(atom for name in _VERDICTS for atom in runner.decided(PHASE, name))}
    pairs = similar_pairs(words, given, theory.stems, wanted, runner.progress)
    regular = _regular(regularity(pairs), theory.correspondences, given)
    forms = {(form.id,) for form in words.forms}
    paired = {(form,) for pair in pairs for form in pair.ids}
    own = settled(runner, PHASE, "Loan", forms)
    foreign = {(form,): 0.0 for form in theory.native} | {(form,): 1.0 for form in theory.known_loans}
    known: dict[tuple[str, ...], float] = {form: value for form, value in foreign.items() if form in forms}
    native: Atoms = {form: 1.0 for form, is_loan in {**known, **own}.items() if not is_loan}
    beliefs = runner.solve(
        PHASE,
        {**_observations(words, pairs, regular, given, theory), "Loan": known, "JudgedNative": native},
        {**{name: [pair.ids for pair in pairs] for name in _VERDICTS}, "Loan": (paired | own.keys()) - known.keys()},
        _names(words, regular),
    )
    report = _report(words, pairs, _as_decided(runner, regular), beliefs)
    found = frozenset(loan["form"] for loan in report["loans"] if (loan["form"],) not in known) - _vouched_for(words)
    share(runner, PHASE.name, Theory(found_loans=found).joined(_decided(runner, pairs, own, beliefs)))
    return report


def _vouched_for(words: WordList) -> set[str]:
    """A linguist who marks loans, and has given a word cognates but no mark, knows better than this model."""
    if words.automatic_cognates or not any(form.loan for form in words.forms):
        return set()
    return {member.form.id for one in words.cognate_sets if len(one.languages) > 1 for member in one.members}


def _regular(
    counted: Mapping[Match, float], inferred: Mapping[Match, float], given: Mapping[Match, float]
) -> dict[Match, float]:
    """A table is the whole truth about its pairs of languages. The sound-law model adds to our own count."""
    covered = {match[::2] for match in given}
    beliefs = {
        match: given.get(match, 0.0) if match[::2] in covered else max(belief, inferred.get(match, 0.0))
        for match, belief in counted.items()
    }
    return beliefs | {match: 0.0 for match in counted if inferred.get(match) == 0}


def _as_decided(runner: Runner, regular: Mapping[Match, float]) -> dict[Match, float]:
    """Those with any belief. A rejected one stays too, so that the decision can be taken back in the report."""
    atoms: dict[tuple[str, ...], Match] = {(_match_id(match),): match for match in regular}
    result = runner.results[PHASE.name]
    return {match: belief for match, belief in regular.items() if belief > 0} | {
        atoms[atom]: result.value(atom_text("Regular", atom)) for atom in settled(runner, PHASE, "Regular", atoms)
    }


def _observations(
    words: WordList, pairs: Sequence[Pair], regular: Mapping[Match, float], given: Iterable[Match], theory: Theory
) -> dict[str, Atoms]:
    judged = {pair.ids: theory.related.get(pair.ids, theory.related.get(pair.ids[::-1])) for pair in pairs}
    studied = {(pair.first.language, pair.second.language): pair.coverage for pair in pairs}
    studied |= {match[::2]: 1.0 for match in given}
    spread = distributions(pairs, words.forms)
    return {
        "Similar": {pair.ids: pair.similarity for pair in pairs},
        "Substantial": {pair.ids: pair.substance for pair in pairs},
        "Isolated": {ids: one.isolated for ids, one in spread.items() if one.isolated > _FAINT},
        "Widespread": {ids: one.widespread for ids, one in spread.items() if one.widespread > _FAINT},
        "Kin": {pair.ids: pair.kinship for pair in pairs},
        "Aligned": {
            (*pair.ids, str(place), _match_id(match)): 1.0 for pair in pairs for place, match in pair.matches.items()
        },
        "Alike": {(_match_id(match),): likeness(match) for match in regular},
        "Regular": {(_match_id(match),): belief for match, belief in regular.items()},
        "Studied": {(_match_id(match),): studied[match[::2]] for match in regular},
        "JudgedRelated": {ids: 1.0 for ids, verdict in judged.items() if verdict},
        "JudgedApart": {ids: 1.0 for ids, verdict in judged.items() if verdict is False},
    }


def _decided(
    runner: Runner, pairs: Sequence[Pair], forms: Mapping[tuple[str, ...], bool], beliefs: Mapping[str, Atoms]
) -> Theory:
    """What the user's decisions here mean for the other models. To rule out one way may leave only the other."""
    ids = [pair.ids for pair in pairs]
    related, inherited, borrowed = (settled(runner, PHASE, name, ids) for name in _VERDICTS)
    ways = [pair for pair in ids if pair in inherited or pair in borrowed]
    inheritances, borrowings = ([pair for pair in ways if beliefs[name][pair] > PLAUSIBLE] for name in _VERDICTS[1:])
    affirmed = [pair for pair in ways if inherited.get(pair) or borrowed.get(pair)]
    return Theory(
        loans=frozenset([*borrowings, *(form for form, is_loan in forms.items() if is_loan)]),
        native=frozenset().union(*inheritances, *(form for form, is_loan in forms.items() if not is_loan)),
        related=dict.fromkeys(affirmed, True) | {pair: related[pair] for pair in ids if pair in related},
    )


def _match_id(match: Match) -> str:
    return "{} {} ~ {} {}".format(*match)


def _names(words: WordList, matches: Iterable[Match]) -> dict[str, str]:
    languages = words.languages
    return {form.id: f"{languages[form.language]} ‹{form.spelling}›" for form in words.forms} | {
        _match_id(match): f"{languages[one]} [{first}] and {languages[other]} [{second}]"
        for match in matches
        for one, first, other, second in [match]
    }


def _report(
    words: WordList, pairs: Sequence[Pair], regular: Mapping[Match, float], beliefs: Mapping[str, Atoms]
) -> Report:
    verdicts = (
        PairVerdict(
            concept=words.concepts[pair.first.concept],
            word_1=pair.first.spelling,
            word_2=pair.second.spelling,
            language_1=words.languages[pair.first.language],
            language_2=words.languages[pair.second.language],
            inherited=beliefs["InheritedPair"][pair.ids],
            matches=[f"{match.first_sound}:{match.second_sound}" for match in pair.matches.values()],
            form_1=pair.first.id,
            form_2=pair.second.id,
            **_claim("BorrowedPair", pair.ids, beliefs["BorrowedPair"][pair.ids]),
        )
        for pair in pairs
    )
    loans = (
        Loan(
            word=form.spelling,
            language=words.languages[form.language],
            concept=words.concepts[form.concept],
            form=form.id,
            **_claim("Loan", (form.id,), belief),
        )
        for form in words.forms
        if (belief := beliefs["Loan"].get((form.id,), 0)) > PLAUSIBLE
    )
    correspondences = (
        Correspondence(
            language_1=words.languages[match.first_language],
            sound_1=match.first_sound,
            language_2=words.languages[match.second_language],
            sound_2=match.second_sound,
            **_claim("Regular", (_match_id(match),), belief),
        )
        for match, belief in regular.items()
    )
    return Report(pairs=_ranked(verdicts), loans=_ranked(loans), correspondences=_ranked(correspondences))


def _claim(predicate: str, arguments: tuple[str, ...], belief: float) -> Claim:
    return Claim(belief=round(belief, 6), phase=PHASE.name, atom=atom_text(predicate, arguments))


def _ranked(claims: Iterable[_Claim]) -> list[_Claim]:
    return sorted(claims, key=lambda claim: (-claim["belief"], claim["atom"]))


PIPELINE = Pipeline(
    name="loans",
    title="Loanwords",
    options=[
        *WORD_LIST_OPTIONS,
        PipelineOption("correspondences", "path", "A table of regular sound correspondences. By default, inferred."),
    ],
    phases=lambda _: [PHASE],
    run=_run,
    write=write_tables,
)
