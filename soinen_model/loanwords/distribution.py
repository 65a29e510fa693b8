"""Whether the relatives of two languages have their common word too, as they would if it were inherited."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from soinen_model.lexicon.words import Form
from soinen_model.loanwords.pairs import Pair

# A language that shares so many more of the words is as likely as not a closer relative.
_TELLING_LEAD = 0.05


class Distribution(NamedTuple):
    """How sure it is that closer relatives lack a pair's word, and that they have it. Both are 0 if there are none."""

    isolated: float
    widespread: float


def distributions(pairs: Sequence[Pair], forms: Iterable[Form]) -> dict[tuple[str, str], Distribution]:
    """It takes no tree: a closer relative of one language shares more words with it than the other language does."""
    kinship: dict[str, dict[str, float]] = defaultdict(dict)
    echoes: dict[str, dict[str, float]] = defaultdict(dict)
    for pair in pairs:
        for own, other in ((pair.first, pair.second), (pair.second, pair.first)):
            kinship[own.language][other.language] = pair.kinship
            echoes[own.id][other.language] = max(pair.similarity, echoes[own.id].get(other.language, 0))
    recorded = defaultdict(set)
    for form in forms:
        recorded[form.concept].add(form.language)

    def side(form: Form, partner_kinship: float) -> tuple[float, float]:
        leads = {
            language: share - partner_kinship
            for language, share in kinship[form.language].items()
            if share > partner_kinship and language in recorded[form.concept]
        }
        return _testimony(leads, echoes[form.id])

    found = {}
    for pair in pairs:
        weights, lacks = zip(side(pair.first, pair.kinship), side(pair.second, pair.kinship), strict=True)
        # A short list does not show who is closer.
        found[pair.ids] = Distribution(max(lacks) * pair.coverage, (max(weights) - max(lacks)) * pair.coverage)
    return found


def _testimony(leads: Mapping[str, float], echoes: Mapping[str, float]) -> tuple[float, float]:
    """How much a word's closer relatives have to say, and how much of that is that they lack it."""
    closest = max(leads.values(), default=0.0)
    sharing = max((lead * echoes.get(language, 0.0) for language, lead in leads.items()), default=0.0)
    return closest / (closest + _TELLING_LEAD), (closest - sharing) / (closest + _TELLING_LEAD)
