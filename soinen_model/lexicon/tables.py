"""Square tables with a number for each two sounds, and their text form."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from psl_lsp import read_source, replace_files
from soinen_model.lexicon.layout import Floats
from soinen_model.lexicon.sounds import sound
from soinen_model.lexicon.words import GAP

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True, eq=False)
class SoundTable:
    """The sounds are plain ones, without marks, and the first is `GAP`."""

    sounds: tuple[str, ...]
    values: Floats

    @classmethod
    def read(cls, path: Path) -> Self:
        header, *rows = (line.split("\t") for line in read_source(path).text.splitlines() if not line.startswith("#"))
        return cls(tuple(header[1:]), np.array([row[1:] for row in rows], np.float64))

    def write(self, path: Path, comments: Sequence[str]) -> None:
        lines = [*(f"# {' '.join(comment.split())}" for comment in comments), "\t".join(["sound", *self.sounds])]
        for name, row in zip(self.sounds, self.values.round(2) + 0.0, strict=True):
            lines.append("\t".join([name, *(f"{value:g}" for value in row)]))
        replace_files({path: "\n".join(lines) + "\n"})

    def place(self, symbol: str) -> int:
        """The row and column for a sound, or -1."""
        return self._places.get(symbol if symbol == GAP else sound(symbol).plain, -1)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.sounds)}
