"""From the entries of a file to a word list, with its ancestors set apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from psl_lsp import Diagnostic, UsageError, counted
from soinen_model.lexicon.reading.entries import (
    MAX_FORMS,
    Entry,
    Judgement,
    Listing,
    at_line,
    choices,
    ids_by_name,
    name_key,
    quoted,
    refusal,
    tidy,
    warning,
)
from soinen_model.lexicon.reading.profiles import Profile
from soinen_model.lexicon.reading.transcriptions import transcribe
from soinen_model.lexicon.segments import Segmented
from soinen_model.lexicon.words import CognateSet, Form, Member, WordList

_PROTO_NAME = re.compile(r"\*|proto", re.IGNORECASE)


def assemble(
    listing: Listing, languages: Sequence[str], ancestors: Sequence[str], profiles: Mapping[str, Profile]
) -> WordList:
    _check_entries(listing)
    named_ancestors = _find_languages(ancestors, listing)
    protos = named_ancestors | _proto_languages(listing)
    daughters = _find_languages(languages, listing) - named_ancestors if languages else set(listing.languages) - protos
    if not daughters:
        raise UsageError(f"`{listing.path.name}` has only proto-languages. Select those that are to be compared.")
    protos -= daughters
    # Ancestors are read apart, so that not even their way to spell a sound reaches the evidence.
    words = _word_list(listing, daughters, profiles)
    if not words.forms:
        reasons = "".join(f" {found.message}" for found in words.warnings[:1])
        raise refusal(listing.path, f"No word of this list has any sounds.{reasons}")
    return replace(
        words,
        ancestors=_word_list(listing, protos, profiles) if protos else None,
        automatic_cognates=listing.automatic_cognates,
        all_languages={key: name for key, name in sorted(listing.languages.items()) if key not in protos},
    )


def _check_entries(listing: Listing) -> None:
    if not listing.entries:
        raise refusal(listing.path, "The list has no words.")
    if len(listing.entries) > MAX_FORMS:
        raise refusal(listing.path, f"The list has more words than the limit of {MAX_FORMS:,}.")
    lines: dict[str, int] = {}
    for entry in listing.entries:
        if not (entry.id and entry.language and entry.concept):
            lacking = "id" if not entry.id else "concept" if entry.language else "language"
            raise refusal(listing.path, f"This row has a word but no {lacking}. Fill in the cell.", entry.line)
        if entry.id in lines:
            message = f"The id {quoted(entry.id)} is already used on line {lines[entry.id]}."
            raise refusal(listing.path, message, entry.line)
        lines[entry.id] = entry.line


def _find_languages(wanted: Sequence[str], listing: Listing) -> set[str]:
    known, found = ids_by_name(dict(sorted(listing.languages.items()))), set()
    for name in map(tidy, wanted):
        if name_key(name) not in known:
            raise UsageError(f"The word list has no language {quoted(name)}. {choices(name, listing.languages)}")
        found.add(name if name in listing.languages else known[name_key(name)])
    return found


def _proto_languages(listing: Listing) -> set[str]:
    """Those that are marked or named as such, and those in which most words have a star."""
    stars: Counter[str] = Counter()
    for entry in listing.entries:
        stars[entry.language] += 1 if "*" in (entry.spelling[:1], entry.ipa[:1], entry.segments[:1]) else -1
    return {
        key
        for key, name in listing.languages.items()
        if key in listing.proto_languages or stars[key] > 0 or _PROTO_NAME.match(key) or _PROTO_NAME.match(name)
    }


def _word_list(listing: Listing, languages: set[str], profiles: Mapping[str, Profile]) -> WordList:
    words, warnings = transcribe(listing, languages, profiles)
    entries = sorted(
        (entry for entry in listing.entries if entry.id in words), key=lambda entry: (entry.language, entry.id)
    )
    forms, unmatched = [], []
    members: defaultdict[str, dict[Member, None]] = defaultdict(dict)
    for entry in entries:
        word = words[entry.id]
        form = Form(
            entry.id,
            entry.language,
            entry.concept,
            word.sounds,
            entry.label or entry.spelling or _as_one_word(entry.ipa or entry.segments, word),
            word.stressed,
            word.boundaries,
            entry.loan,
            at_line(listing.path, entry.line),
        )
        forms.append(form)
        for judgement in sorted(entry.judgements, key=lambda one: (one.morphemes, [part.start for part in one.tokens])):
            if positions := _positions(judgement, word):
                members[judgement.cognate_set][Member(form, positions)] = None
            else:
                unmatched.append(entry)
    return WordList(
        {key: listing.languages[key] for key in sorted({form.language for form in forms})},
        {key: listing.concepts[key] for key in sorted({form.concept for form in forms})},
        tuple(sorted(forms, key=lambda form: form.id)),
        tuple(CognateSet(key, tuple(members[key])) for key in sorted(members)),
        warnings=(*listing.warnings, *warnings, *_unmatched(unmatched, listing)),
    )


def _as_one_word(text: str, word: Segmented) -> str:
    """Spaces between sounds are not shown, but those between words are."""
    return text.replace(" ", "") if text.count(" ") + 1 >= len(word.sounds) else text


def _positions(judgement: Judgement, word: Segmented) -> tuple[int, ...]:
    positions = range(len(word.sounds))
    if judgement.tokens:
        return tuple(place for place in positions if any(word.origins[place] in part for part in judgement.tokens))
    if judgement.morphemes:
        return tuple(
            place for place in positions if sum(start <= place for start in word.boundaries) in judgement.morphemes
        )
    return tuple(positions)


def _unmatched(entries: list[Entry], listing: Listing) -> list[Diagnostic]:
    if not entries:
        return []
    count = counted(len(entries), "cognate judgement")
    message = f"Left out for naming a part that the word lacks: {count}, such as one of {quoted(entries[0].id)}."
    return [warning("words-left-out", listing.path, message, entries[0].line)]
