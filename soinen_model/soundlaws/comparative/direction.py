"""What is known of sound change in general. Costs are negative natural logarithms of rough probabilities."""

from functools import lru_cache

from soinen_model.lexicon.chart import VOWELS
from soinen_model.lexicon.sounds import Sound, feature_distance, sound
from soinen_model.lexicon.words import GAP

UNCHANGED = 0.9
_CHANGE = 2.2
_PER_DISTANCE = 7.0
_AGAINST_THE_GRAIN = 1.2
_GAINING_A_PLACE = 4.0
_LOSS = 3.2
_LOSS_OF_WEAK_SOUND = 2.4
_INSERTION = 6.0
_UNHEARD_OF = 8.0
_SONOROUS = frozenset({*"jwʋɰɥ", *VOWELS})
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
        return _INSERTION - _is_weak(new)
    if reflex == GAP:
        return _LOSS_OF_WEAK_SOUND if _is_weak(old) else _LOSS
    cost = _CHANGE + _PER_DISTANCE * feature_distance(proto, reflex)
    if old.place == "glottal" != new.place:
        return cost + _GAINING_A_PLACE
    return cost + _AGAINST_THE_GRAIN * _strengthens(old, new)


def naturalness(proto: str, reflex: str) -> float:
    """From 1 for a slight weakening to 0 for a change between sounds that have little in common."""
    return min(1.0, max(0.0, (_UNHEARD_OF - change_cost(proto, reflex)) / (_UNHEARD_OF - _LOSS)))


def rarity(symbol: str) -> float:
    """The cost of having a sound in the proto-language, above that of the commonest sounds."""
    one = sound(symbol)
    if symbol == GAP or one.kind == "tone":
        return 0.0
    return 1.0 * (one.plain not in _COMMONEST) + 1.0 * len(one.marks) + 3.0 * ("secondary" in one.marks)


def _is_weak(one: Sound) -> bool:
    return one.place == "glottal" or "secondary" in one.marks or one.plain in ("j", "w", "ə")


def _strengthens(old: Sound, new: Sound) -> bool:
    if old.kind == new.kind == "vowel":
        return old.plain == "ə" != new.plain
    if new.place == "glottal":
        return False
    # Among liquids and nasals, neither way is the easier one.
    is_mixed = not _SONOROUS.isdisjoint((old.plain, new.plain)) or _OBSTRUENTS.intersection((old.manner, new.manner))
    return bool(is_mixed) and new.sonority < old.sonority
