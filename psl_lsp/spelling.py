"""What a misspelt word was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_WORD = 100


def nearest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    """The known word that is most like `word`, whatever the case of its letters, if any is close."""
    if len(word) > _LONGEST_WORD:
        return None
    spellings = {name.lower(): name for name in known}
    matches = get_close_matches(word.lower(), spellings, n=1, cutoff=likeness)
    return spellings[matches[0]] if matches else None
