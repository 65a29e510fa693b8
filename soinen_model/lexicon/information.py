"""How much each sound of a word tells, given its neighbours (Dellert 2018). Common endings tell little."""

import numpy as np

from soinen_model.lexicon.layout import Floats, Indices

# As many sightings of a context as this are added, with the sounds in the proportions of the whole language.
_SMOOTHING = 10.0


def information(sounds: Indices, lengths: Indices) -> Floats:
    """A weight for each sound of one language's words, 1 on average. The words are given end to end."""
    # Two edge marks, the sound 0, stand before and after every word.
    places = np.arange(len(sounds)) + 2 * np.repeat(np.arange(1, len(lengths) + 1), lengths)
    text = np.zeros(len(sounds) + 2 * len(lengths) + 2, np.int64)
    text[places] = sounds
    base = int(sounds.max()) + 1
    with_sound, with_any = np.zeros(len(sounds)), np.zeros(len(sounds))
    for left, right in ((-2, -1), (-1, 1), (1, 2)):
        contexts = text[places + left] * base + text[places + right]
        with_any += _frequencies(contexts)
        with_sound += _frequencies(contexts * base + sounds)
    share = _frequencies(sounds) / (len(sounds) + 1)
    # The root narrows the spread, which is mostly noise in a short list.
    weights: Floats = np.sqrt(-np.log((with_sound + _SMOOTHING * share) / (with_any + _SMOOTHING)))
    # Summed in sorted order, the mean does not depend on the order of the words.
    return weights / float(np.sort(weights).mean())


def _frequencies(keys: Indices) -> Indices:
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse]
