"""What a misspelt word was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches
from heapq import nlargest

_LONGEST_WORD = 100
_MOST_COMPARED = 50


def nearest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    """The known word that is most like `word`, whatever the case of its letters, if any is close."""
    if len(word) > _LONGEST_WORD:
        return None
    spellings = {name.lower(): name for name in known}
    word = word.lower()
    pairs = {word[at : at + 2] for at in range(len(word) - 1)}
    # Counting shared pairs of letters is far cheaper than the real comparison.
    likely = nlargest(_MOST_COMPARED, spellings, key=lambda name: (sum(map(name.__contains__, pairs)), -len(name)))
    matches = get_close_matches(word, likely, n=1, cutoff=likeness)
    return spellings[matches[0]] if matches else None
