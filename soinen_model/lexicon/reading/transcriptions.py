"""Finds the sounds of each entry, and reports what stands in the way."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from psl_lsp import Diagnostic, counted
from soinen_model.lexicon.reading.entries import Entry, Listing, quoted, warning
from soinen_model.lexicon.reading.profiles import Profile
from soinen_model.lexicon.segments import Segmented, has_tie, read_tokens, segment, tokenize
from soinen_model.lexicon.sounds import canonical, sound
from soinen_model.lexicon.words import MAX_SOUNDS_IN_WORD

_MOST_SYMBOLS_REPORTED = 100
# Punctuation is no sound, so these would pass as other words than were meant.
_UNCLEAR = {
    "a `?` for a sound, as in a table that was not saved as UTF-8": re.compile(r"\w\?+\w|\w \?+ \w"),
    "a remark or a second form": re.compile(r"\w (?:\(|\[)\w|\w[,;] ?\w"),
}


def transcribe(
    listing: Listing, languages: set[str], profiles: Mapping[str, Profile]
) -> tuple[dict[str, Segmented], list[Diagnostic]]:
    """The sounds of the words of some languages, by id. Words without usable sounds are left out, with a warning."""
    by_language = defaultdict(list)
    for entry in sorted(listing.entries, key=lambda entry: entry.id):
        by_language[entry.language].append(entry)
    uses_ties = any(has_tie(entry.ipa or entry.spelling) for entry in listing.entries)
    has_transcriptions = any(entry.segments or entry.ipa for entry in listing.entries)
    words, warnings = {}, []
    unknown: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for language in sorted(languages):
        entries, profile, name = by_language[language], profiles.get(language), quoted(listing.languages[language])
        is_transcribed = any(entry.segments or entry.ipa for entry in entries)
        if has_transcriptions and not is_transcribed and not profile:
            message = f"{name} has no transcriptions, so its spelling is read as IPA."
            warnings.append(warning("spelling-as-ipa", listing.path, message, entries[0].line))
        texts = [entry.ipa if is_transcribed else entry.spelling for entry in entries]
        is_spaced = _has_spaces_between_sounds(texts)
        left_out = defaultdict(list)
        for entry, text in zip(entries, texts, strict=True):
            missing: list[str] = []
            if not (entry.segments or profile) and (doubt := _doubt(text)):
                left_out[doubt].append(entry)
                continue
            if entry.segments or (is_spaced and _may_be_segmented(text)):
                tokens = (entry.segments or text).split()
            elif profile and not (entry.ipa and entry.spelling):
                tokens, missing = profile.convert(entry.spelling or entry.ipa)
            else:
                tokens = tokenize(_without_initial_capital(text), uses_ties=uses_ties)
            word = read_tokens(tokens)
            if not 0 < len(word.sounds) <= MAX_SOUNDS_IN_WORD:
                left_out[f"more than {MAX_SOUNDS_IN_WORD} sounds" if word.sounds else "no transcription"].append(entry)
                continue
            words[entry.id] = word
            for symbol in {*missing, *(symbol for symbol in word.sounds if sound(symbol).kind == "unknown")}:
                unknown[symbol, "in the orthography profile" if symbol in missing else "IPA"].append(entry)
        for reason, lost in left_out.items():
            message = (
                f"Left out for having {reason}: {counted(len(lost), 'word')} of {name}, such as {_shown(lost[0])}."
            )
            warnings.append(warning("words-left-out", listing.path, message, lost[0].line))
    return _spelled_alike(words), [*warnings, *_unknown_symbols(unknown, listing.path)]


def _doubt(text: str) -> str | None:
    return next((reason for reason, pattern in _UNCLEAR.items() if pattern.search(text)), None)


def _has_spaces_between_sounds(texts: list[str]) -> bool:
    """Spaces part either sounds or words. Between them lies one letter in the first case, and several in the other."""
    if not any(" " in text for text in texts):
        return False
    pieces = [piece.rpartition("/")[2] for text in texts for piece in text.split()][:2000]
    short = sum(len(read_tokens(tokenize(piece, uses_ties=False)).sounds) <= 1 for piece in pieces)
    return short > 0.6 * len(pieces)


def _may_be_segmented(text: str) -> bool:
    """Without a space, a word must be one sound, and no sound is both vowel and consonant."""
    return " " in text or len({sound(symbol).kind for symbol in segment(text)}) == 1


def _without_initial_capital(text: str) -> str:
    """Spreadsheets capitalise a cell as it is typed. A capital elsewhere may be a cover symbol, and is reported."""
    return text[0].lower() + text[1:] if text[1:].islower() and text[0].isupper() else text


def _spelled_alike(words: dict[str, Segmented]) -> dict[str, Segmented]:
    """Gives each sound the spelling that is commonest in the list."""
    counts = Counter(symbol for word in words.values() for symbol in word.sounds)
    usual = {canonical(symbol): symbol for symbol in sorted(counts, key=lambda symbol: (counts[symbol], symbol))}
    spellings = {symbol: usual[canonical(symbol)] for symbol in counts}
    return {key: word._replace(sounds=tuple(map(spellings.__getitem__, word.sounds))) for key, word in words.items()}


def _unknown_symbols(unknown: Mapping[tuple[str, str], list[Entry]], path: Path) -> Iterator[Diagnostic]:
    ranked = sorted(unknown.items(), key=lambda item: (-len(item[1]), item[0]))
    for (symbol, expected), (first, *others) in ranked[:_MOST_SYMBOLS_REPORTED]:
        code_points = " ".join(f"U+{ord(character):04X}" for character in symbol[:4])
        more = f" and {counted(len(others), 'other word')}" if others else ""
        place = f"{_shown(first)} of {quoted(first.language)}{more}"
        message = f"{quoted(symbol)} ({code_points}) in {place} is not {expected}. It counts as a sound of its own."
        yield warning("unknown-symbol", path, message, first.line)
    if rest := ranked[_MOST_SYMBOLS_REPORTED:]:
        message = (
            f"The list has {counted(len(rest), 'more unknown symbol')}. Convert spellings with an orthography profile."
        )
        yield warning("unknown-symbol", path, message)


def _shown(entry: Entry) -> str:
    return quoted(entry.segments or entry.ipa or entry.spelling or entry.id)
