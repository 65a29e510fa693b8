"""Remembering what was made of a piece of rule text, for as long as some `Excerpt` has that text.

So an edit costs one rule's work, and the versions that a rule passes through while someone types take no memory.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

_Function = TypeVar("_Function", bound=Callable[..., object])
_Arguments = tuple[Hashable, ...]

_leases: "WeakValueDictionary[Hashable, Lease]" = WeakValueDictionary()


def while_in_use(function: _Function) -> _Function:
    """Caches a function whose first argument is a rule or the text of an excerpt. It takes no keywords."""
    results: dict[_Arguments, object] = {}

    @wraps(function)
    def cached(*arguments: Hashable) -> object:
        if (result := results.get(arguments, results)) is results:
            result = function(*arguments)
            if lease := _leases.get(arguments[0]):
                results[arguments] = result
                lease.entries.append((results, arguments))
        return result

    return cast(_Function, cached)


def lease_on(text: str) -> "Lease":
    """The same one for all who hold it at a time."""
    return _leases.get(text) or Lease([text])


class Lease:
    """Keeps the results for a text and its rules. None of them refers back to it, so it ends with its last holder."""

    __slots__ = ("__weakref__", "entries", "subjects")

    def __init__(self, subjects: Iterable[Hashable]) -> None:
        self.entries: list[tuple[dict[_Arguments, object], _Arguments]] = []
        self.subjects: list[Hashable] = []
        self.cover(subjects)

    def cover(self, subjects: Iterable[Hashable]) -> None:
        for subject in subjects:
            self.subjects.append(subject)
            _leases[subject] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return Lease, (self.subjects,)

    def __del__(self) -> None:
        for results, arguments in self.entries:
            results.pop(arguments, None)
