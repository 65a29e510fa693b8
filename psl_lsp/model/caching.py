"""Remembering what was made of a file's text, for as long as that text is the latest."""

from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path
from typing import TypeVar

from psl_lsp.source import Source

_Result = TypeVar("_Result")


def cached_per_file(files: int) -> Callable[[Callable[[Source], _Result]], Callable[[Source], _Result]]:
    """Unlike `lru_cache`, this does not fill up with the versions that a file passes through while someone types."""

    def decorate(function: Callable[[Source], _Result]) -> Callable[[Source], _Result]:
        @lru_cache(maxsize=files)
        def slot_of(path: Path) -> list[tuple[Source, _Result]]:
            return []

        @wraps(function)
        def cached(source: Source) -> _Result:
            slot = slot_of(source.path)
            for known, result in slot:
                if known == source:
                    return result
            result = function(source)
            slot[:] = [(source, result)]
            return result

        return cached

    return decorate
