"""Caches that go when their object does."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast
from weakref import WeakMethod

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def cached(method: Callable[Arguments, Answer], size: int | None) -> Callable[Arguments, Answer]:
    """Holds a bound method weakly. A cycle would keep a whole run's arrays until some later garbage collection."""
    weak = WeakMethod(method)

    @lru_cache(maxsize=size)
    def call(*arguments: Hashable) -> Answer:
        return cast(Callable[..., Answer], weak())(*arguments)

    return cast(Callable[Arguments, Answer], call)
