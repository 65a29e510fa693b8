"""The hierarchy of sound classes in appendix B of Daneyko (2020)."""

from functools import lru_cache
from typing import NamedTuple

from soinen_model.lexicon import chart
from soinen_model.lexicon.sounds import sound
from soinen_model.lexicon.words import GAP

BASIC_LEVEL = 5


class Partition(NamedTuple):
    """One way to divide a class. No sound is in two of the parts."""

    level: int
    whole: str
    parts: tuple[str, ...]


_LABIALS = ("bilabial", "labio-dental", "labio-palatal", "labio-velar")
PARTITIONS = (
    Partition(1, "anything", ("vowel", "consonant")),
    Partition(1, "anything", ("obstruent", "sonorant")),
    Partition(2, "obstruent", ("stop", "fricative", "affricate")),
    Partition(2, "sonorant", ("nasal", "approximant", "trill", "tap", "vowel")),
    Partition(3, "vowel", ("unrounded", "rounded")),
    Partition(3, "vowel", chart.HEIGHTS),
    Partition(3, "vowel", chart.BACKNESSES),
    Partition(3, "consonant", ("voiced", "voiceless")),
    Partition(3, "consonant", chart.MANNERS),
    Partition(3, "consonant", ("labial", *(place for place in chart.PLACES if place not in _LABIALS))),
    Partition(3, "consonant", ("continuant", "occlusive")),
    Partition(3, "consonant", ("sibilant",)),
    Partition(3, "consonant", ("liquid",)),
    Partition(4, "labial", _LABIALS),
    Partition(4, "continuant", ("fricative", "approximant", "trill")),
    Partition(4, "occlusive", ("stop", "affricate", "nasal")),
    Partition(4, "liquid", ("rhotic", "lateral")),
)
LEVELS = {part: BASIC_LEVEL for partition in PARTITIONS for part in partition.parts} | {
    partition.whole: partition.level for partition in PARTITIONS
}


@lru_cache(maxsize=2**14)
def classes_of(symbol: str) -> frozenset[str]:
    """All classes of a sound. Tones and unknown symbols are only in `anything`, and the gap is in none."""
    if symbol == GAP:
        return frozenset()
    found = sound(symbol)
    basic = {found.voicing, found.place, found.manner, found.rounding, found.height, found.backness} - {""}
    groups = {"lateral": chart.LATERALS, "rhotic": chart.RHOTICS, "sibilant": chart.SIBILANTS}
    basic.update(name for name, letters in groups.items() if found.plain in letters)
    return frozenset({"anything"}).union(*map(superclasses, basic))


def superclasses(name: str) -> frozenset[str]:
    """A class and all that contain it."""
    wholes = {partition.whole for partition in PARTITIONS if name in partition.parts}
    return frozenset({name}).union(*map(superclasses, wholes))
