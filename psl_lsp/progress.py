"""How long work tells its caller where it stands."""

from typing import Protocol


class Progress(Protocol):
    """Receives the name of the current stage and the part of it that is done. May raise to cancel the work."""

    def __call__(self, stage: str, done: float, /) -> None: ...


def silent(stage: str, done: float, /) -> None:
    """The progress report of a caller who is not watching."""
