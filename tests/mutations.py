"""Damage for texts that the readers are tested with."""

PIECES = [
    *"{}[]():,;.\"'\\#&*!|>-+^@?%=/ \t\n\r\0\x1c\x85\xa0\u0301\u2028\ufeff😀²٣",
    "",
    "\\u",
    "/*",
    "///",
    "null",
    "1e999",
    "9" * 5000,
    "---\n",
    "!!a ",
    "<<: ",
]


def mutated(text, chance, pieces=PIECES):
    """With a few stretches replaced, by one of the pieces or by another stretch."""
    for _ in range(chance.randint(1, 4)):
        start, other = (chance.randrange(len(text) + 1) for _ in range(2))
        piece = chance.choice(pieces) if chance.random() < 0.8 else text[other : other + 12]
        text = text[:start] + piece + text[start + chance.choice([0, 0, 0, 1, 1, 5, 500]) :]
    return text
