"""Proto-tones as numbered categories.

Pitches drift freely, so comparison shows which words had the same tone, but seldom what it sounded like.
"""

from collections import Counter
from collections.abc import Collection

import numpy as np

from soinen_model.lexicon.sounds import sound
from soinen_model.soundlaws.comparative.analysis import Analysis
from soinen_model.soundlaws.comparative.columns import MISSING

_CATEGORIES = "¹²³⁴⁵⁶⁷⁸⁹"
_KEPT = 0.75


def tone_categories(symbols: Collection[str]) -> str:
    """The names that the proto-tones of a list with these sounds may need."""
    return _CATEGORIES if any(sound(symbol).kind == "tone" for symbol in symbols) else ""


def with_numbered_tones(analysis: Analysis) -> Analysis:
    """The commonest tone comes first. Tones keep their pitches if the languages mostly agree on them."""
    alphabet, protos = analysis.columns.alphabet, analysis.sites.protos
    tonal = alphabet.kinds[protos] == "tone"
    cells = analysis.evidence[tonal]
    agree = (cells == protos[tonal, None]).sum() >= _KEPT * (cells != MISSING).sum()
    if agree or analysis.columns.attested is not None:
        return analysis
    names = np.arange(len(alphabet.sounds))
    for (tone, _), category in zip(Counter(protos[tonal].tolist()).most_common(), _CATEGORIES, strict=False):
        names[tone] = alphabet.numbers[category]
    return analysis.with_protos(names[protos]).refitted(analysis.evidence)
