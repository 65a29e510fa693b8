"""The constants of the model, and laws as linguists write them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from soinen_model.lexicon.classes import LEVELS, classes_of, superclasses
from soinen_model.lexicon.words import GAP

PROTO = "ProtoLang"
EDGE = "#"
ANYTHING = "anything"
ELSEWHERE = "elsewhere"
UNKNOWN = "unknown"

_ABBREVIATIONS = {ANYTHING: "", "vowel": "V", "consonant": "C"}
_REFLEX = re.compile(r"(.+?):(\S+)(?: |$)")


def correspondence_id(languages: Sequence[str], sounds: Sequence[str]) -> str:
    """Like `kan:h tam:p`. It names the languages, so that a decision on it never passes to another one's sounds."""
    return " ".join(f"{language}:{sound}" for language, sound in zip(languages, sounds, strict=True))


def reflexes_in(correspondence: str) -> dict[str, str]:
    return dict(_REFLEX.findall(correspondence))


def law_text(proto: str, reflex: str, left: str, right: str) -> str:
    change = " > ".join("∅" if sound == GAP else sound for sound in (proto, reflex))
    if ELSEWHERE in (left, right):
        return f"{change} / elsewhere"
    sides = [_ABBREVIATIONS.get(side, f"[{side}]" if side in LEVELS else side) for side in (left, right)]
    return f"{change} / {' _ '.join(sides).strip()}" if any(sides) else change


@lru_cache(maxsize=2**12)
def covering(context: str) -> frozenset[str]:
    """A sound, a class or the edge of the word, and all contexts that include it."""
    if context in LEVELS:
        return superclasses(context)
    if context in (UNKNOWN, ELSEWHERE):
        return frozenset()
    return frozenset({EDGE, ANYTHING}) if context == EDGE else classes_of(context) | {context}
