"""An invented family with known laws."""

import random

from soinen_model.lexicon.words import Form, WordList

LAWS = {"a": {}, "b": {"p": "h", "s": "r"}, "c": {"k": "ʃ", "u": "o"}, "d": {"t": "d"}}


def word_list(forms):
    return WordList(
        {form.language: form.language for form in forms}, {form.concept: "" for form in forms}, tuple(forms)
    )


def invented_family():
    """A fifth of the words is replaced. The others have the id of their concept's set in `spelling`."""
    chance, forms = random.Random(1), []

    def root():
        return [chance.choice(sounds) for sounds in ("ptkmnsl", "aiu") * 3]

    for concept in map(str, range(150)):
        inherited = root()
        for language, laws in LAWS.items():
            key = f"{language}{concept}"
            source, origin = (root(), key) if chance.random() < 0.2 else (inherited, concept)
            forms.append(Form(key, language, concept, tuple(laws.get(old, old) for old in source), origin))
    return word_list(forms)
