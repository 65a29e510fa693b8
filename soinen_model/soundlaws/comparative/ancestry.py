"""An attested ancestor, which is compared with its daughters like one more language."""

from collections import defaultdict
from dataclasses import replace

from psl_lsp import UsageError
from soinen_model.lexicon.sounds import canonical
from soinen_model.lexicon.words import CognateSet, Member, WordList


def with_ancestor(words: WordList, name: str) -> tuple[WordList, str]:
    """The list with one of its `ancestors` among the languages, and the id of that one."""
    older, wanted = words.ancestors, name.strip().casefold()
    ids = [key for key, own in older.languages.items() if wanted in (key.casefold(), own.casefold())] if older else []
    if not older or not ids:
        raise UsageError(f"The word list has no words of the ancestor `{name}`.")
    # Ancestors are read apart, so one may spell a sound in another way, which is no change.
    spellings = {canonical(symbol): symbol for form in words.forms for symbol in form.sounds}
    forms = {
        form.id: replace(form, sounds=tuple(spellings.get(canonical(symbol), symbol) for symbol in form.sounds))
        for form in older.forms
        if form.language == ids[0]
    }
    members = defaultdict(list, {one.id: list(one.members) for one in words.cognate_sets})
    for one in older.cognate_sets:
        members[one.id] += [Member(forms[form.id], positions) for form, positions in one.members if form.id in forms]
    sets = (
        CognateSet(key, tuple(sorted(own, key=lambda one: one.form.language))) for key, own in members.items() if own
    )
    merged = replace(
        words,
        languages={**words.languages, ids[0]: older.languages[ids[0]]},
        concepts={**older.concepts, **words.concepts},
        forms=(*words.forms, *forms.values()),
        cognate_sets=tuple(sets),
    )
    return merged, ids[0]
