"""SoInEn as psl-lsp sees it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from psl_lsp import Diagnostic, Location, Options, Phase, Pipeline, PipelineOption, Runner, UsageError
from soinen_model.lexicon.words import WordList
from soinen_model.options import WORD_LIST_OPTIONS, words_for
from soinen_model.soundlaws import comparative, thesis
from soinen_model.soundlaws.evidence import Judgements
from soinen_model.soundlaws.report import Report
from soinen_model.soundlaws.tables import write_tables
from soinen_model.theory import Match, Theory, judgements, read_theory, share


class Preset(NamedTuple):
    """One model. Its first phase keeps the user's cognacy judgements, as `Pcog`."""

    phases: Sequence[Phase]
    infer: Callable[[Runner, WordList, Judgements], Report]


PRESETS = {"comparative": Preset(comparative.PHASES, comparative.infer), "thesis": Preset(thesis.PHASES, thesis.infer)}
DEFAULT_PRESET = "thesis"


def _preset(options: Options) -> Preset:
    return PRESETS[options.get("preset", DEFAULT_PRESET)]


def _run(runner: Runner) -> Report:
    theory, preset = read_theory(runner, PIPELINE.name), _preset(runner.options)
    words = theory.with_loans_marked(words_for(runner))
    if len(words.languages) < 2:
        raise UsageError("Sound laws come from comparing languages, so two or more are needed.")
    own = Theory(related=judgements(runner, preset.phases[0], "Pcog", words))
    report = preset.infer(runner, words, theory.joined(own).related)
    share(runner, PIPELINE.name, own.joined(Theory(correspondences=_matches(report))))
    runner.warnings += _stray_laws(runner, preset.phases[-1], words)
    undecided = {phase: set(runner.results[phase].undecided()) for phase in {law["phase"] for law in report["laws"]}}
    for law in report["laws"]:
        law["undecided"] = law["atom"] in undecided[law["phase"]]
    return report


def _stray_laws(runner: Runner, phase: Phase, words: WordList) -> Iterator[Diagnostic]:
    """Any atom can be added, so a misspelt language would go unnoticed."""
    for language in sorted({law[1] for law in runner.decided(phase, "Plaw", ["add"])}.difference(words.all_languages)):
        message = f"An added law has no effect, because no language has the id `{language}`."
        yield Diagnostic("unknown-constant", "warning", message, Location(runner.options["wordlist"]))


def _matches(report: Report) -> dict[Match, float]:
    """Two sounds are as regular as the best correspondence that has both."""
    languages = [language["id"] for language in report["languages"]]
    return {
        Match(*first, *second): one["belief"]
        for one in sorted(report["correspondences"], key=lambda one: one["belief"])
        if one["belief"] > 0
        for first, second in combinations(sorted(zip(languages, one["sounds"], strict=True)), 2)
    }


PIPELINE = Pipeline(
    name="soundlaws",
    title="SoInEn",
    options=[
        *WORD_LIST_OPTIONS,
        PipelineOption("preset", "text", "The model to use.", choices=tuple(PRESETS)),
    ],
    phases=lambda options: _preset(options).phases,
    run=_run,
    write=write_tables,
)
