"""The splits that are worth weighing, and what the word list says about their parts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from soinen_model.lexicon.words import Form

Sounds = tuple[str, ...]

MAX_SUFFIX = 10
_FEWEST_WORDS = 2
# An ending that this many words have beyond chance is as likely as not to be frequent.
_TELLING_SURPLUS = 2.0


class Cut(NamedTuple):
    """A form, and the number of its sounds that would be the stem."""

    form: Form
    place: int

    @property
    def stem(self) -> Sounds:
        return self.form.sounds[: self.place]

    @property
    def ending(self) -> Sounds:
        return self.form.sounds[self.place :]

    @property
    def atom(self) -> tuple[str, str, str]:
        language = self.form.language
        return self.form.id, stem_id(language, self.stem), ending_id(language, self.ending)


class Endings:
    """The endings of one language's words. A word with several meanings counts once."""

    def __init__(self, forms: Iterable[Form]) -> None:
        words = {form.sounds: form for form in forms}
        self._before: dict[Sounds, Counter[str]] = defaultdict(Counter)
        for form in words.values():
            self._before[()][form.sounds[-1]] += 1
            for cut in all_cuts(form):
                self._before[cut.ending][cut.stem[-1]] += 1
        self._sounds = Counter(sound for sounds in words for sound in sounds)
        self._total = self._sounds.total()

    def recurs(self, ending: Sounds) -> bool:
        return self._count(ending) >= _FEWEST_WORDS

    def frequency(self, ending: Sounds) -> float:
        """Chance would put the first sound before the rest as often as it occurs anywhere."""
        expected = self._count(ending[1:]) * self._sounds[ending[0]] / max(self._total, 1)
        surplus = max(0.0, self._count(ending) - expected - 1)
        return surplus / (surplus + _TELLING_SURPLUS)

    def predictability(self, ending: Sounds) -> float:
        """The chance that two words with the ending agree in the sound before it (after Harris 1955)."""
        count = self._count(ending)
        return sum(seen * (seen - 1) for seen in self._before[ending].values()) / max(count * (count - 1), 1)

    def _count(self, ending: Sounds) -> int:
        return self._before[ending].total()


def all_cuts(form: Form) -> list[Cut]:
    """A suffix lies within the last word of a phrase, and within the last morpheme that the list marks."""
    start = form.boundaries[-1] + (" " in form.spelling) if form.boundaries else 1
    return [Cut(form, place) for place in range(max(start, len(form.sounds) - MAX_SUFFIX), len(form.sounds))]


def candidate_cuts(
    forms: Sequence[Form], endings: Mapping[str, Endings], wanted: Collection[tuple[str, ...]]
) -> list[Cut]:
    """Those whose ending recurs, and those that the user has `wanted`, by the atom of the split or of its suffix."""
    return [
        cut
        for form in forms
        for cut in all_cuts(form)
        if endings[form.language].recurs(cut.ending) or (wanted and (cut.atom in wanted or cut.atom[2:] in wanted))
    ]


def stem_id(language: str, sounds: Sounds) -> str:
    return f"{language}:{''.join(sounds)}-"


def ending_id(language: str, sounds: Sounds) -> str:
    return f"{language}:-{''.join(sounds)}"


def length_class(sounds: Sounds) -> str:
    return str(len(sounds)) if len(sounds) < 3 else "3 to 5" if len(sounds) < 6 else "6 or more"
