"""The phonetic features of any IPA segment."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from soinen_model.lexicon import chart

# How far back in the mouth each of chart.PLACES lies. Places that languages often confuse are close together.
_DEPTHS = dict(zip(chart.PLACES, (0, 0.5, 2.5, 3, 3.7, 3.8, 4, 4.6, 4.6, 6, 6, 6.6, 7.6, 7.8, 8), strict=True))
_OPENINGS = {"stop": 0, "affricate": 1, "fricative": 2, "nasal": 3, "trill": 4, "tap": 4.3, "approximant": 5}
_RUN_OF_MARKS = re.compile(f"[{''.join(chart.MARKS)}]{{2,}}")
_GLIDES = {"j": "i", "ɥ": "y", "w": "u", "ʋ": "u", "ɰ": "ɯ"}
_LETTERS = {features: letter for letter, features in reversed(chart.CONSONANTS.items())}


@dataclass(frozen=True)
class Sound:
    """Features that do not apply are empty. A diphthong has those of its main vowel, and the mark `diphthong`.

    `plain` is the letter of the chart that is left without `marks`, such as `t͡ʃ` for `tʃʰː`.
    """

    symbol: str
    kind: Literal["consonant", "vowel", "tone", "unknown"]
    plain: str
    voicing: str = ""
    place: str = ""
    manner: str = ""
    rounding: str = ""
    height: str = ""
    backness: str = ""
    marks: frozenset[str] = frozenset()

    @property
    def sonority(self) -> float:
        """From 0 for a voiceless stop to 1 for an open vowel. Weakening moves a consonant up this scale."""
        if self.kind == "vowel":
            return 0.8 + 0.2 * chart.HEIGHTS.index(self.height) / 6
        if self.kind == "consonant":
            opening = _OPENINGS[self.manner] - 0.5 * (self.manner == "approximant" and self.plain not in _GLIDES)
            return (opening + 0.7 * (self.voicing == "voiced") + 0.5 * (self.place == "glottal")) / 8
        return 0.0


@lru_cache(maxsize=2**14)
def sound(symbol: str) -> Sound:
    """Never fails: a symbol that is not IPA is of the kind `unknown`."""
    spelled = canonical(symbol)
    if spelled and not spelled.strip(chart.TONE_LETTERS):
        return Sound(symbol, "tone", spelled)
    if spelled in chart.SECONDARY:
        return replace(sound(chart.SECONDARY[spelled]), symbol=symbol, plain=spelled, marks=frozenset({"secondary"}))
    marks = {chart.MARKS[character] for character in spelled if character in chart.MARKS}
    letters = [character for character in spelled if character not in chart.MARKS]
    marks.update(chart.MARKED_LETTERS[letter][1] for letter in letters if letter in chart.MARKED_LETTERS)
    letters = [chart.MARKED_LETTERS.get(letter, (letter,))[0] for letter in letters]
    if not letters or not all(letter in chart.VOWELS or letter in chart.CONSONANTS for letter in letters):
        return Sound(symbol, "unknown", spelled)
    if vowels := [letter for letter in letters if letter in chart.VOWELS]:
        if len(letters) > 1:
            marks = marks - {"non-syllabic"} | {"diphthong"}
        main = next((vowel for vowel in vowels if not re.search(f"{vowel}\\W*\u032f", spelled)), vowels[0])
        rounding, height, backness = chart.VOWELS[main]
        return Sound(symbol, "vowel", main, rounding=rounding, height=height, backness=backness, marks=frozenset(marks))
    return _consonant(symbol, letters, marks)


@lru_cache(maxsize=2**14)
def canonical(symbol: str) -> str:
    """Equal for all ways to type one segment, such as `ʧʲː` and `t͡ʃːʲ`. A key, not for display."""
    decomposed = unicodedata.normalize("NFD", symbol).translate(chart.RESPELLINGS)
    untied = decomposed.replace("c\u0327", "ç").replace(chart.TIE, "")
    return _RUN_OF_MARKS.sub(lambda run: "".join(sorted(run[0])), untied)


def feature_distance(first: str, second: str) -> float:
    """From 0 for one sound to 1 for sounds with nothing in common."""
    one, other = sound(first), sound(second)
    if canonical(first) == canonical(second):
        return 0.0
    marks = 0.04 * min(len(one.marks ^ other.marks), 3)
    return min(1.0, max(0.02, _plain_distance(one, other) + marks))


def _consonant(symbol: str, letters: list[str], marks: set[str]) -> Sound:
    if len(letters) > 1 and chart.CONSONANTS[letters[0]][2] == "nasal" and "".join(letters) != "ŋm":
        letters = letters[1:]
        marks.add("nasal")
    plain = chart.TIE.join(letters)
    if plain not in chart.CONSONANTS:
        plain = letters[0]
        (voicing, _, manner), (_, place, release) = chart.CONSONANTS[plain], chart.CONSONANTS[letters[-1]]
        if len(set(letters)) == 1:
            marks.add("long")
        elif (manner, release) == ("stop", "fricative") and (voicing, place, "affricate") in _LETTERS:
            plain = _LETTERS[voicing, place, "affricate"]
        else:
            marks.add("cluster")
    if "dental" in marks and plain + "\u032a" in chart.CONSONANTS:
        plain += "\u032a"
        marks.remove("dental")
    voicing, place, manner = chart.CONSONANTS[plain]
    voicing = "voiceless" if "devoiced" in marks else "voiced" if "voiced" in marks else voicing
    return Sound(
        symbol, "consonant", plain, voicing, "dental" if "dental" in marks else place, manner, marks=frozenset(marks)
    )


def _plain_distance(one: Sound, other: Sound) -> float:
    if one.kind == other.kind == "vowel":
        height = abs(chart.HEIGHTS.index(one.height) - chart.HEIGHTS.index(other.height))
        backness = abs(chart.BACKNESSES.index(one.backness) - chart.BACKNESSES.index(other.backness))
        return 0.05 * height + 0.04 * backness + 0.08 * (one.rounding != other.rounding)
    if one.kind == other.kind == "consonant":
        return _consonant_distance(one, other)
    if {one.kind, other.kind} == {"vowel", "consonant"}:
        vowel, consonant = (one, other) if one.kind == "vowel" else (other, one)
        glide = _GLIDES.get(chart.SECONDARY.get(consonant.plain, consonant.plain))
        return 0.3 + _plain_distance(vowel, sound(glide)) if glide else 1.0
    return 0.3 if one.kind == other.kind == "tone" else 1.0


def _consonant_distance(one: Sound, other: Sound) -> float:
    depth = abs(_DEPTHS[one.place] - _DEPTHS[other.place])
    if {one.place, other.place} & {"labio-velar", "labio-palatal"}:
        depth = min(depth, 0.7 + min(_DEPTHS[one.place], _DEPTHS[other.place]))
    place = min(0.4, 0.14 * depth)
    if "glottal" in (one.place, other.place):
        # Any consonant can lose its place in the mouth.
        place = min(place, 0.25)
    manner = min(0.3, 0.1 * abs(_OPENINGS[one.manner] - _OPENINGS[other.manner]))
    nasality = 0.15 * ((one.manner == "nasal") != (other.manner == "nasal"))
    groups = sum(
        (one.plain in group) != (other.plain in group) for group in (chart.LATERALS, chart.RHOTICS, chart.SIBILANTS)
    )
    return place + manner + nasality + 0.06 * groups + 0.1 * (one.voicing != other.voicing)
