"""SoInEn as psl-lsp sees it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from psl_lsp import Diagnostic, Location, Options, Phase, Pipeline, PipelineOption, Runner, UsageError, counted
from soinen_model.lexicon.words import WordList
from soinen_model.options import WORD_LIST_OPTIONS, words_for
from soinen_model.soundlaws import comparative, thesis
from soinen_model.soundlaws.evidence import Judgements
from soinen_model.soundlaws.exports import export_texts
from soinen_model.soundlaws.report import Report
from soinen_model.soundlaws.tables import write_tables
from soinen_model.theory import Match, Theory, judgements, read_theory, settled, share


class Preset(NamedTuple):
    """One model. Its first phase keeps the user's cognacy judgements, as `Pcog`."""

    phases: Sequence[Phase]
    infer: Callable[[Runner, WordList, Judgements], Report]


PRESETS = {"comparative": Preset(comparative.PHASES, comparative.infer), "thesis": Preset(thesis.PHASES, thesis.infer)}
DEFAULT_PRESET = "comparative"


def _preset(options: Options) -> Preset:
    return PRESETS[options.get("preset", DEFAULT_PRESET)]


def _run(runner: Runner) -> Report:
    theory, preset = read_theory(runner, PIPELINE.name), _preset(runner.options)
    words = theory.with_loans_marked(words_for(runner))
    runner.warnings += _suspected_loans(runner, theory, words)
    if "ancestor" in runner.options and preset is not PRESETS["comparative"]:
        raise UsageError("Only the preset `comparative` can start from an attested ancestor.")
    if len(words.languages) + ("ancestor" in runner.options) < 2:
        raise UsageError("Sound laws come from comparing languages, so two or more are needed.")
    own = Theory(related=judgements(runner, preset.phases[0], "Pcog", words))
    report = preset.infer(runner, words, theory.joined(own).related)
    share(runner, PIPELINE.name, own.joined(Theory(correspondences=_matches(runner, preset.phases[0], report))))
    runner.warnings += _stray_laws(runner, preset.phases[-1], words)
    undecided = {phase: set(runner.results[phase].undecided()) for phase in {law["phase"] for law in report["laws"]}}
    for law in report["laws"]:
        law["undecided"] = law["atom"] in undecided[law["phase"]]
    return report


def _write(report: Report, folder: Path) -> None:
    write_tables(report, folder, export_texts(report, folder))


def _suspected_loans(runner: Runner, theory: Theory, words: WordList) -> Iterator[Diagnostic]:
    """Found loans are often wrong, so they must not leave the evidence unnoticed."""
    unconfirmed = theory.found_loans - theory.known_loans
    if suspects := [form.id for form in words.forms if form.loan and form.id in unconfirmed]:
        message = (
            f"Left out because another model of the project suspects a loan: {counted(len(suspects), 'word')}, such as "
            f"`{suspects[0]}`. To keep a word, reject the loan in that model."
        )
        yield Diagnostic("words-left-out", "warning", message, Location(runner.options["wordlist"]))


def _stray_laws(runner: Runner, phase: Phase, words: WordList) -> Iterator[Diagnostic]:
    """Any atom can be added, so a misspelt language would go unnoticed."""
    for language in sorted({law[1] for law in runner.decided(phase, "Plaw", ["add"])}.difference(words.all_languages)):
        message = f"An added law has no effect, because no language has the id `{language}`."
        yield Diagnostic("unknown-constant", "warning", message, Location(runner.options["wordlist"]))


def _matches(runner: Runner, phase: Phase, report: Report) -> dict[Match, float]:
    """Each correspondence with both sounds adds to the belief in a match. A belief of 0 is the user's decision."""
    languages = [language["id"] for language in report["languages"]]
    decided = settled(runner, phase, "Pcor", [(one["id"],) for one in report["correspondences"]])
    beliefs: dict[Match, float] = {}
    for one in report["correspondences"]:
        if one["belief"] > 0 or (one["id"],) in decided:
            for first, second in combinations(sorted(zip(languages, one["sounds"], strict=True)), 2):
                match = Match(*first, *second)
                beliefs[match] = 1 - (1 - beliefs.get(match, 0)) * (1 - decided.get((one["id"],), one["belief"]))
    return beliefs


PIPELINE = Pipeline(
    name="soundlaws",
    title="SoInEn",
    options=[
        *WORD_LIST_OPTIONS,
        PipelineOption("preset", "text", "The model to use.", choices=tuple(PRESETS)),
        PipelineOption("ancestor", "text", "A language of the list that the others descend from, if there is one."),
    ],
    phases=lambda options: _preset(options).phases,
    run=_run,
    write=_write,
)
