"""How plausible it is that one sound changes into another (Daneyko 2020, section 4.2.6)."""

from functools import cache, lru_cache

from soinen_model.lexicon.sounds import canonical, feature_distance, sound
from soinen_model.lexicon.tables import DATA, SoundTable
from soinen_model.lexicon.words import GAP

TRANSITIONS_FILE = "sound-transitions.tsv"
_OTHER_MARKS = 0.9
_FARTHEST_STAND_IN = 0.3


class TransitionMatrix(SoundTable):
    """Rows are the older sounds."""

    def belief(self, source: str, target: str) -> float:
        """From 0 to 1, for any two symbols. `GAP` as the source is an insertion, and as the target a loss.

        Sounds with marks count as their plain sounds. The nearest sound stands in for one that the matrix lacks.
        """
        (row, row_fit), (column, column_fit) = _stand_in(self, source), _stand_in(self, target)
        if not (row_fit and column_fit):
            return 1.0 if canonical(source) == canonical(target) else 0.5 * (1 - feature_distance(source, target))
        if canonical(source) == canonical(target):
            return float(self.values[row, row])
        same_marks = sound(source).marks == sound(target).marks or GAP in (source, target)
        return float(self.values[row, column]) * row_fit * column_fit * (1.0 if same_marks else _OTHER_MARKS)


@cache
def general_transitions() -> TransitionMatrix:
    return TransitionMatrix.read(DATA / TRANSITIONS_FILE)


@lru_cache(maxsize=2**14)
def _stand_in(matrix: TransitionMatrix, symbol: str) -> tuple[int, float]:
    """The place of the nearest sound in the matrix, and how well that fits, from 0 to 1."""
    if (place := matrix.place(symbol)) >= 0:
        return place, 1.0
    plain = sound(symbol).plain
    distance, place = min((feature_distance(plain, known), place) for place, known in enumerate(matrix.sounds))
    return place, 1 - distance if distance <= _FARTHEST_STAND_IN else 0.0
