"""What a law can see on each side of a sound of a proto-form, or of the space between two sounds."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from soinen_model.lexicon.classes import classes_of
from soinen_model.lexicon.sounds import sound
from soinen_model.soundlaws.notation import ANYTHING, EDGE, covering

FAR = "*"
ONSET, CODA, CLUSTER = "*onset", "*coda", "*cluster"
OPEN_SYLLABLE, CLOSED_SYLLABLE = "*open-syllable", "*closed-syllable"
STRESSED, UNSTRESSED = "*stressed", "*unstressed"
FIRST_SYLLABLE, LAST_SYLLABLE, FINAL_VOWEL = "*first-syllable", "*last-syllable", "*final-vowel"
LONG, SHORT = "*long", "*short"
VOICED_ONSET, VOICELESS_ONSET = "*voiced-onset", "*voiceless-onset"
STRUCTURES = (
    *(LONG, SHORT, ONSET, CODA, CLUSTER, OPEN_SYLLABLE, CLOSED_SYLLABLE),
    *(STRESSED, UNSTRESSED, FIRST_SYLLABLE, LAST_SYLLABLE, FINAL_VOWEL, VOICED_ONSET, VOICELESS_ONSET),
)
# Laws that look at another syllable often need these, which the hierarchy divides more finely.
WIDE_HEIGHTS = {"*high": ("close", "near-close"), "*low": ("open", "near-open")}


class Side(NamedTuple):
    """`vowel` is the nearest one on this side. Seen from a vowel, it is that of another syllable."""

    neighbour: str
    vowel: str = ""
    structures: tuple[str, ...] = ()


Sides = tuple[Side, Side]


@lru_cache(maxsize=2**14)
def around_sounds(word: tuple[str, ...], stressed: tuple[int, ...] = ()) -> Sequence[Sides]:
    """The left and right side of each sound. Tones are nobody's neighbours."""
    kinds = [sound(symbol).kind for symbol in word]
    segments = [place for place, kind in enumerate(kinds) if kind != "tone"]
    found = []
    for place in range(len(word)):
        before = [other for other in reversed(segments) if other < place]
        after = [other for other in segments if other > place]
        previous, following = (_nearest_vowel(kinds, place, way) for way in (before, after))
        left, right = _cluster(kinds, before), _cluster(kinds, after)
        is_long = word[place] in (word[other] for other in (*before[:1], *after[:1]))
        left += (LONG if is_long or "long" in sound(word[place]).marks else SHORT,)
        if kinds[place] == "consonant":
            right += (ONSET if previous is None or _is_onset(word, [place, *after]) else CODA,)
        elif kinds[place] == "vowel":
            rest = next((after[step:] for step, other in enumerate(after) if kinds[other] != "vowel"), [])
            right += (CLOSED_SYLLABLE if rest and not _is_onset(word, rest) else OPEN_SYLLABLE,)
            left += (FIRST_SYLLABLE,) * (previous is None)
            right += (LAST_SYLLABLE,) * (following is None)
        elif kinds[place] == "tone":
            start = max((other + 1 for other in range(place) if kinds[other] == "tone"), default=0)
            left += (VOICELESS_ONSET if sound(word[start]).voicing == "voiceless" else VOICED_ONSET,)
        right += (FINAL_VOWEL,) * (following == segments[-1] if segments else False)
        if stressed:
            left += _stress(place if kinds[place] == "vowel" else previous, stressed)
            right += _stress(following, stressed)
        found.append((_side(word, before, previous, left), _side(word, after, following, right)))
    return found


@lru_cache(maxsize=2**14)
def around_spaces(word: tuple[str, ...]) -> Sequence[Sides]:
    """The sides of the space before each sound, and of that after the last. An insertion sees only its neighbours."""
    lefts, rights = [Side(EDGE)], [Side(EDGE)]
    for sides, symbols in ((lefts, word), (rights, word[::-1])):
        for symbol in symbols:
            sides.append(sides[-1] if sound(symbol).kind == "tone" else Side(symbol))
    return list(zip(lefts, reversed(rights), strict=True))


def open_spaces(word: Sequence[str]) -> list[int]:
    """The spaces that can take an insertion. The one after a tone is the same as the one before it."""
    return [0, *(place + 1 for place, symbol in enumerate(word) if sound(symbol).kind != "tone")]


@lru_cache(maxsize=2**14)
def contexts_of(side: Side) -> frozenset[str]:
    """All contexts that hold on a side."""
    far = covering(side.vowel) - {ANYTHING, "sonorant"} if side.vowel else frozenset()
    wide = (name for name, heights in WIDE_HEIGHTS.items() if far.intersection(heights))
    return covering(side.neighbour).union((FAR + name for name in far), wide, side.structures)


def _side(word: Sequence[str], way: Sequence[int], vowel: int | None, structures: tuple[str, ...]) -> Side:
    return Side(word[way[0]] if way else EDGE, "" if vowel is None else word[vowel], structures)


def _nearest_vowel(kinds: Sequence[str], place: int, way: Sequence[int]) -> int | None:
    in_nucleus = kinds[place] == "vowel"
    for other in way:
        if kinds[other] != "vowel":
            in_nucleus = False
        elif not in_nucleus:
            return other
    return None


def _cluster(kinds: Sequence[str], way: Sequence[int]) -> tuple[str, ...]:
    return (CLUSTER,) if len(way) > 1 and kinds[way[0]] == kinds[way[1]] == "consonant" else ()


def _is_onset(word: Sequence[str], places: Sequence[int]) -> bool:
    """Whether the first of these sounds opens a syllable: alone, or as an obstruent with a liquid or a glide."""
    first, second, third = (classes_of(word[places[step]]) if step < len(places) else frozenset() for step in range(3))
    rises = "obstruent" in first and not second.isdisjoint(("liquid", "approximant"))
    return "vowel" in second or (rises and "vowel" in third)


def _stress(vowel: int | None, stressed: Collection[int]) -> tuple[str, ...]:
    return () if vowel is None else (STRESSED if vowel in stressed else UNSTRESSED,)
