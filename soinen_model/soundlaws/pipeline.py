"""SoInEn as psl-lsp sees it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from psl_lsp import Diagnostic, Location, Options, Phase, Pipeline, PipelineOption, Runner, UsageError
from soinen_model.lexicon.reading import read_word_list
from soinen_model.lexicon.words import WordList
from soinen_model.soundlaws import thesis
from soinen_model.soundlaws.evidence import Judgements
from soinen_model.soundlaws.report import Report
from soinen_model.soundlaws.tables import write_tables


class Preset(NamedTuple):
    """One model. Its first phase keeps the user's cognacy judgements, as `Pcog`."""

    phases: Sequence[Phase]
    infer: Callable[[Runner, WordList, Judgements], Report]


PRESETS = {"thesis": Preset(thesis.PHASES, thesis.infer)}
DEFAULT_PRESET = "thesis"


def read_words(options: Options) -> WordList:
    return read_word_list(
        options["wordlist"],
        languages=options.get("languages", ()),
        segments=options.get("segments"),
        profile=options.get("profile"),
    )


def _preset(options: Options) -> Preset:
    return PRESETS[options.get("preset", DEFAULT_PRESET)]


def _run(runner: Runner) -> Report:
    runner.progress("Reading the word list", 0)
    words, preset = read_words(runner.options), _preset(runner.options)
    runner.warnings += words.warnings
    if len(words.languages) < 2:
        raise UsageError("Sound laws come from comparing languages, so two or more are needed.")
    return preset.infer(runner, words, _judgements(runner, preset.phases[0], words))


def _judgements(runner: Runner, phase: Phase, words: WordList) -> Judgements:
    decided = runner.decided(phase, "Pcog", ["add", "fix", "reject"])
    for absent in sorted(set[str]().union(*decided).difference(form.id for form in words.forms)):
        message = f"A cognacy judgement has no effect, because the chosen languages have no form `{absent}`."
        runner.warnings.append(Diagnostic("unknown-constant", "warning", message, Location(runner.options["wordlist"])))
    return {(moved, anchor): value >= 0.5 for (moved, anchor), value in decided.items() if value is not None}


PIPELINE = Pipeline(
    name="soundlaws",
    title="SoInEn",
    options=[
        PipelineOption("wordlist", "path", "A CLDF data set, a LingPy table or a spreadsheet.", required=True),
        PipelineOption("languages", "texts", "The languages to compare, by id or name. By default, all."),
        PipelineOption("segments", "text", "The column with the transcription."),
        PipelineOption("profile", "path", "An orthography profile, or a folder with one for each language."),
        PipelineOption("preset", "text", "The model to use.", choices=tuple(PRESETS)),
    ],
    phases=lambda options: _preset(options).phases,
    run=_run,
    write=write_tables,
)
