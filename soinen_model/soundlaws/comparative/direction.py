"""What is known of sound change in general. Costs are negative natural logarithms of rough probabilities."""

from functools import lru_cache

from soinen_model.lexicon.chart import VOWELS
from soinen_model.lexicon.sounds import Sound, feature_distance, sound
from soinen_model.lexicon.words import GAP

UNCHANGED = 0.9
# What each use of a rare sound costs, for each unit of its `rarity`.
RARITY_IN_USE = 0.3
_CHANGE = 2.2
_PER_DISTANCE = 7.0
_AGAINST_THE_GRAIN = 1.2
_GAINING_A_PLACE = 12.0
_LOSS = 3.2
_LOSS_OF_WEAK_SOUND = 2.4
_INSERTION = 6.0
_SECONDARY_ARTICULATION = 3.0
_UNHEARD_OF = 8.0
_GLIDES = frozenset("jwʋɰɥ")
_SONOROUS = frozenset({*_GLIDES, *VOWELS})
_OBSTRUENTS = frozenset({"stop", "affricate", "fricative"})
# Each of these is in about half of the world's languages, or more.
_COMMONEST = frozenset({*"ptkbdɡmnŋɲslrwjhieaou", "t͡ʃ", "t̪", "d̪", "n̪"})


@lru_cache(maxsize=2**16)
def change_cost(proto: str, reflex: str) -> float:
    """Weakening is commoner than strengthening, and loss commoner than insertion."""
    old, new = sound(proto), sound(reflex)
    if proto == reflex:
        return UNCHANGED
    if proto == GAP:
        return _SECONDARY_ARTICULATION if is_secondary(reflex) else _INSERTION - _is_weak(new)
    if reflex == GAP:
        return _LOSS_OF_WEAK_SOUND if _is_weak(old) else _LOSS
    distance = _PER_DISTANCE * feature_distance(proto, reflex)
    if old.place == "glottal" != new.place:
        return _CHANGE + distance + _GAINING_A_PLACE
    # The one common kind of strengthening, and it often goes all the way to a stop.
    if old.plain in _GLIDES and new.manner in _OBSTRUENTS:
        return _CHANGE + distance / 2
    return _CHANGE + distance + _AGAINST_THE_GRAIN * _strengthens(old, new)


def initial_cost(proto: str, reflex: str) -> float:
    """What a change costs more if it is confined to the start of words. There glides harden, and seldom the reverse."""
    return 2 * _UNHEARD_OF * (sound(proto).manner in ("stop", "affricate") and sound(reflex).plain in _GLIDES)


def naturalness(proto: str, reflex: str) -> float:
    """From 1 for a slight weakening to 0 for a change between sounds that have little in common."""
    return min(1.0, max(0.0, (_UNHEARD_OF - change_cost(proto, reflex)) / (_UNHEARD_OF - _LOSS)))


def rarity(symbol: str) -> float:
    """The cost of having a sound in the proto-language, above that of the commonest sounds."""
    one = sound(symbol)
    if symbol == GAP or one.kind == "tone":
        return 0.0
    # A language with voiced obstruents has voiceless ones too.
    is_voiced = one.voicing == "voiced" and one.manner in _OBSTRUENTS
    return (one.plain not in _COMMONEST) + len(one.marks) + 0.5 * is_voiced + 3.0 * is_secondary(symbol)


def is_secondary(symbol: str) -> bool:
    """Whether this is a mark such as `ʲ`, written as a sound of its own."""
    return "secondary" in sound(symbol).marks


def _is_weak(one: Sound) -> bool:
    return one.place == "glottal" or "secondary" in one.marks or one.plain in ("j", "w", "ə")


def _strengthens(old: Sound, new: Sound) -> bool:
    if old.kind == new.kind == "vowel" or new.place == "glottal":
        return False
    # Among liquids and nasals, neither way is the easier one.
    is_mixed = not _SONOROUS.isdisjoint((old.plain, new.plain)) or _OBSTRUENTS.intersection((old.manner, new.manner))
    return bool(is_mixed) and new.sonority < old.sonority
