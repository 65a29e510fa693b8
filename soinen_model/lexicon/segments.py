"""From a transcription to sounds, with stress and boundaries set apart."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from soinen_model.lexicon import chart
from soinen_model.lexicon.sounds import sound

_BOUNDARIES = frozenset("+_#=|‖◦·")
_SILENT = frozenset({*".,;*?!‿()[]↗↘ꜛꜜ→←∅Ø", ""})
_HYPHENS = frozenset("-‐‑–—")
_STRESS_MARKS = "ˈˌ'"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))

_MARKS = f"[\u0300-\u035b\u035d-\u0360\u0362-\u036f{''.join(chart.MARKS)}:ˁ’]*"
_LETTER = f"[^\\s{_STRESS_MARKS}{re.escape(''.join(sorted(_BOUNDARIES | _SILENT | _HYPHENS)))}]"
_SEGMENT = f"[ⁿᵐᵑᶮᶯʰˀ]?{{}}{_LETTER}{_MARKS}(?:[\u0361\u035c]{_LETTER}{_MARKS})*"
_TIED, _UNTIED = (
    re.compile(f"[{chart.TONE_LETTERS}]+|{_SEGMENT.format(onset)}|.", re.DOTALL)
    for onset in ("", "(?:[tʈ](?=[sʃɕʂɬ])|[dɖ](?=[zʒʑʐɮ]))?")
)
# After an obstruent inside a word, a typed apostrophe marks an ejective. Elsewhere it marks stress.
_EJECTIVE = re.compile("(?<=[ptʈckqsʃɕɬχʷ])'")


class Segmented(NamedTuple):
    """`origins` has the index of the token that each sound came from. For the other fields see `Form`."""

    sounds: tuple[str, ...]
    stressed: tuple[int, ...]
    boundaries: tuple[int, ...]
    origins: tuple[int, ...]


def segment(text: str) -> tuple[str, ...]:
    """The sounds of a word in raw IPA."""
    return read_tokens(tokenize(text, uses_ties=has_tie(text))).sounds


def tokenize(text: str, *, uses_ties: bool) -> list[str]:
    """Cuts raw IPA into sounds, stress marks and boundaries. Where nobody writes tie bars, `tʃ` is one sound."""
    text = _EJECTIVE.sub("ʼ", unicodedata.normalize("NFD", text.translate(_INVISIBLE)))
    tokens = (_TIED if uses_ties else _UNTIED).findall(text)
    return ["+" if token.isspace() or token in _HYPHENS else token for token in tokens]


def has_tie(text: str) -> bool:
    return "\u0361" in text or "\u035c" in text


def read_tokens(tokens: Sequence[str]) -> Segmented:
    sounds: list[str] = []
    stressed, boundaries, origins = [], [], []
    awaits_stress = awaits_boundary = False
    for index, token in enumerate(tokens):
        symbol, has_stress = _read_token(token)
        awaits_stress |= has_stress
        if symbol in _BOUNDARIES:
            awaits_boundary = bool(sounds)
        elif symbol in ("ː", "ˑ") and sounds:
            sounds[-1] += symbol
        elif symbol not in _SILENT and symbol not in _HYPHENS:
            if awaits_boundary:
                boundaries.append(len(sounds))
                awaits_boundary = False
            if awaits_stress and (sound(symbol).kind == "vowel" or "syllabic" in sound(symbol).marks):
                stressed.append(len(sounds))
                awaits_stress = False
            sounds.append(symbol)
            origins.append(index)
    return Segmented(tuple(sounds), tuple(stressed), tuple(boundaries), tuple(origins))


@lru_cache(maxsize=2**14)
def _read_token(token: str) -> tuple[str, bool]:
    """The symbol, and whether the token has a mark of main stress. LingPy writes `spelling/sound`."""
    token = token.translate(_INVISIBLE).rpartition("/")[2]
    symbol = token.lstrip(_STRESS_MARKS + "*").replace("'", "ʼ").replace("ˈ", "").replace("ˌ", "").replace(":", "ː")
    return unicodedata.normalize("NFC", symbol), "ˈ" in token or token.startswith("'")
