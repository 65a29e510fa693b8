"""Numbers as a reader wants them: few digits, or words."""

from bisect import bisect_left

# A value below this is printed as 0.
UNSEEN = 5e-4

# Each word, and the greatest value that it covers. A belief's word fits into "it is ... that".
_BELIEFS = {
    "all but ruled out": 0.01,
    "very unlikely": 0.1,
    "unlikely": 0.3,
    "somewhat doubtful": 0.45,
    "about as likely as not": 0.55,
    "plausible": 0.7,
    "likely": 0.9,
    "very likely": 0.99,
    "all but certain": 1.0,
}
_DEGREES = {"very low": 0.1, "low": 0.35, "middling": 0.65, "high": 0.9, "very high": 1.0}


def value_text(value: float) -> str:
    """Two decimals, or three where two would pass it off as 0 or 1."""
    return decimals(value, 3 if round(value, 2) in (0, 1) else 2)


def force_text(force: float) -> str:
    """Three significant digits, and no exponent for a large number."""
    return f"{force:,.0f}" if force >= 999.5 else f"{round(force, 9) + 0.0:.3g}"


def decimals(number: float, places: int) -> str:
    return f"{round(number, places) + 0.0:,.{places}f}".rstrip("0").rstrip(".")


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Two different values, with enough decimals to show it."""
    texts = value_text(first), value_text(second)
    for places in range(3, 10):
        if texts[0] == texts[1]:
            texts = decimals(first, places), decimals(second, places)
    return texts


def belief_words(value: float) -> str:
    return _graded(value, _BELIEFS)


def degree_words(value: float) -> str:
    return _graded(value, _DEGREES)


def _graded(value: float, scale: dict[str, float]) -> str:
    # By the value as it is printed, so that one number never has two words.
    return list(scale)[bisect_left(list(scale.values()), round(value, 2))]
