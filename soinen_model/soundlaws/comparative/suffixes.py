"""Endings such as that of the infinitive, with which a list cites hundreds of words. Each is one witness, not many."""

from collections import Counter
from collections.abc import Collection

from soinen_model.lexicon.sounds import sound

Word = tuple[str, ...]

_LENGTHS = (2, 3, 4)
_LEAST_WORDS, _LEAST_SHARE = 10, 0.06
_COMMONER_AT_THE_END = 5


def suffix_lengths(words: Collection[Word]) -> dict[Word, int]:
    """For each word of one language that has a suffix: an ending of many words that is far rarer inside words."""
    lengths: dict[Word, int] = {}
    for length in _LENGTHS:
        endings = {word: word[-length:] for word in words if _is_stem(word[:-length])}
        inside = Counter(word[start : start + length] for word in words for start in range(len(word) - length))
        places = inside.total()
        suffixes = {
            ending
            for ending, count in Counter(endings.values()).items()
            if count >= max(_LEAST_WORDS, _LEAST_SHARE * len(words))
            and count / len(words) > _COMMONER_AT_THE_END * (inside[ending] + 1) / places
        }
        lengths |= {word: length for word, ending in endings.items() if ending in suffixes}
    return lengths


def _is_stem(sounds: Word) -> bool:
    return len(sounds) > 1 and any(sound(symbol).kind == "vowel" for symbol in sounds)
