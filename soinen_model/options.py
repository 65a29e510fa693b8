"""The options with which every model reads its word list."""

from collections.abc import Mapping

from psl_lsp import Options, PipelineOption, Runner
from soinen_model.lexicon.reading import read_word_list, word_list_files
from soinen_model.lexicon.words import WordList


def read_words(options: Options) -> WordList:
    return read_word_list(
        options["wordlist"],
        languages=options.get("languages", ()),
        segments=options.get("segments"),
        profile=options.get("profile"),
        ancestors=[options["ancestor"]] if "ancestor" in options else (),
    )


def words_for(runner: Runner) -> WordList:
    runner.progress("Reading the word list", 0)
    words = read_words(runner.options)
    runner.warnings += words.warnings
    return words


def _languages(options: Options) -> Mapping[str, str]:
    return read_words({**options, "languages": ()}).all_languages


WORD_LIST_OPTIONS = (
    PipelineOption(
        "wordlist", "path", "A CLDF data set, a LingPy table or a spreadsheet.", required=True, files=word_list_files
    ),
    PipelineOption(
        "languages", "texts", "The languages to compare, by id or name. By default, all.", offered=_languages
    ),
    PipelineOption("segments", "text", "The column with the transcription."),
    PipelineOption(
        "profile",
        "path",
        "An orthography profile, or a folder with one for each language.",
        files=lambda path: sorted(path.glob("*")),
    ),
)
