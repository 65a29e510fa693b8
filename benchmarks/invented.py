"""Invented language families, whose sound laws are known. Shares no code with the model that it tests.

Each language applies its laws one after another, so that one can feed or bleed the next.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Word = tuple[str, ...]

VOWELS = "a e i o u"
STOPS = "p t k b d ɡ"
CONSONANTS = f"{STOPS} m n ŋ s z ʃ f v x h ʔ l r w j t͡ʃ t͡s d͡ʒ θ ð β ɣ"
ALL_VOWELS = f"{VOWELS} ə ɛ ɔ y ø æ"
REPLACED, MISSING = 0.1, 0.2


class Law(NamedTuple):
    """Sounds are separated by spaces, `-` is none and `#` the edge. An empty context always holds."""

    sources: str
    results: str
    left: str = ""
    right: str = ""
    next_vowel: str = ""

    def apply(self, word: Word) -> Word:
        padded = ("#", *word, "#")
        changes, result = dict(zip(self.sources.split(), self.results.split(), strict=True)), []
        for place, sound in enumerate(padded[1:], 1):
            if "-" in changes and self._holds(padded[place - 1], padded[place:]):
                result.append(changes["-"])
            applies = sound in changes and self._holds(padded[place - 1], padded[place + 1 :])
            result.append(changes[sound] if applies else sound)
        return tuple(sound for sound in result if sound not in "-#")

    def _holds(self, before: str, rest: Word) -> bool:
        vowel = next((sound for sound in rest if sound in ALL_VOWELS.split()), "#")
        found = (before, self.left), (rest[0], self.right), (vowel, self.next_vowel)
        return all(not context or sound in context.split() for sound, context in found)


V, C = ALL_VOWELS, CONSONANTS
LAWS = (
    # Weakening
    Law("p", "f"), Law("p", "h", "#"), Law("p t k", "b d ɡ", V, V), Law("t", "d", V, V), Law("b d ɡ", "β ð ɣ", V, V),
    Law("s", "h", "#"), Law("s", "r", V, V), Law("s", "z", V, V), Law("k", "x", "", "a o u"), Law("k", "ʔ"),
    Law("t k", "ʔ ʔ", "", "#"), Law("d", "r", V, V), Law("p t k", "b d ɡ", "m n ŋ"), Law("l", "w", "", f"{C} #"),
    # Palatalization and assimilation
    Law("k", "t͡ʃ", "", "i e"), Law("k ɡ", "t͡s d͡ʒ", "", "i e"), Law("t", "s", "", "i"), Law("s", "ʃ", "", "i"),
    Law("t", "t͡s", "", "i u"), Law("n", "ŋ", "", "#"), Law("n", "m", "", "p b"),
    # Strengthening
    Law("w", "b", "#"), Law("w", "v"), Law("j", "d͡ʒ", "#"), Law("b d ɡ", "p t k", "", "#"),
    # Mergers
    Law("l", "r"), Law("r", "l"), Law("e o", "i u"), Law("o", "a"), Law("m", "n", "", "#"), Law("b d ɡ", "p t k"),
    # Vowels
    Law("a", "e", next_vowel="i"), Law("u o", "y ø", next_vowel="i e"), Law("i u", "e o", next_vowel="a"),
    Law("a", "ə", "", "#"), Law("e o", "i u", "", "#"), Law("a", "o", "p b m w"), Law("u", "y"), Law("e o", "ɛ ɔ"),
    # Losses
    Law("h", "-"), Law("i u", "- -", C, "#"), Law("n m", "- -", "", "#"), Law("ɡ", "-", V, V), Law("w", "-", "", "o u"),
    Law("s", "-", "", "#"), Law("r", "-", "", f"{C} #"), Law("a e i o u", "- - - - -", C, "#"),
    # Insertions
    Law("-", "ʔ", "#", V), Law("-", "j", "#", "i e"), Law("-", "e", "#", "r"), Law("-", "ə", STOPS, "#"),
)  # fmt: skip


@dataclass(frozen=True)
class Family:
    """`words` has the word of each language for each concept that it has one for. `unseen` are further proto-forms."""

    laws: Mapping[str, Sequence[Law]]
    protos: Sequence[Word]
    words: Mapping[tuple[str, int], Word]
    unseen: Sequence[Word]

    def reflex(self, language: str, word: Word) -> Word:
        return _descend(word, self.laws[language])

    def write(self, path: Path) -> Path:
        """A plain table, without cognate sets."""
        rows = [f"{language}\tc{concept}\t{' '.join(word)}\n" for (language, concept), word in self.words.items()]
        path.write_text("".join(["language\tconcept\tsegments\n", *rows]), encoding="utf-8")
        return path


def invent(seed: int, languages: int = 4, size: int = 600) -> Family:
    """Each language draws four to seven laws. Nothing keeps two languages from drawing the same one."""
    chance = random.Random(seed)
    supply = _proto_forms(chance)
    protos = [next(supply) for _ in range(size)]
    laws = {f"L{number + 1}": chance.sample(LAWS, chance.randint(4, 7)) for number in range(languages)}
    words = {
        (language, concept): _descend(next(supply) if chance.random() < REPLACED else proto, own)
        for language, own in laws.items()
        for concept, proto in enumerate(protos)
        if chance.random() >= MISSING
    }
    return Family(laws, protos, words, [next(supply) for _ in range(size // 2)])


def _descend(word: Word, laws: Sequence[Law]) -> Word:
    for law in laws:
        word = law.apply(word) or word
    return word


def _proto_forms(chance: random.Random) -> Iterator[Word]:
    """Distinct words of two or three syllables, from an inventory with uneven frequencies."""
    onsets = [*"ptkmnslrwj", *"bdɡ" * (chance.random() < 0.6), *chance.sample("hŋfʃ", 2)]
    codas = [sound for sound in onsets if sound not in "hwj" and (sound in "nmsrltk" or chance.random() < 0.4)]
    weights = {sound: chance.uniform(1, 3) for sound in (*onsets, *VOWELS.split())}
    closed, seen = chance.uniform(0.1, 0.35), set()

    def draw(sounds: Sequence[str]) -> str:
        return chance.choices(sounds, [weights[sound] for sound in sounds])[0]

    while True:
        word = []
        for syllable in range(chance.choice((2, 2, 3))):
            word += [draw(onsets)] * bool(syllable or chance.random() < 0.85) + [draw(VOWELS.split())]
            word += [draw(codas)] * (chance.random() < closed)
        if tuple(word) not in seen:
            seen.add(tuple(word))
            yield tuple(word)
