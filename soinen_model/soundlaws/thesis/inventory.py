"""Phase 1 (section 4.3): a proto-sound for each correspondence, and from these the inventory."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from psl_lsp import Phase, Runner
from soinen_model.lexicon import chart
from soinen_model.lexicon.classes import BASIC_LEVEL, LEVELS, classes_of
from soinen_model.lexicon.sounds import canonical
from soinen_model.lexicon.transitions import general_transitions
from soinen_model.soundlaws.counting import correspondence_belief, shows_variation_of
from soinen_model.soundlaws.evidence import Evidence
from soinen_model.soundlaws.notation import PROTO, reflexes_in
from soinen_model.soundlaws.thesis.facts import memberships, reflexes
from soinen_model.soundlaws.thesis.findings import Beliefs, Findings

PHASE = Phase(
    "inventory",
    "Reconstructing proto-sounds",
    Path(__file__).with_suffix(".psl"),
    predicates={"Pcor": 1, "Pcos": 3, "Psub": 2, "Pchg": 2, "Prec": 2, "Pinv": 2, "Pcog": 2},
    twins={"Prec": "XPrec", "Pinv": "XPinv"},
    judgements=["Pcog"],
)
ESTABLISHED = 0.6


def infer(runner: Runner, evidence: Evidence, found: Findings) -> Findings:
    decided = runner.decided(PHASE, "Prec")
    held = {atom: value or 0.0 for atom, value in runner.decided(PHASE, "Prec", ["add", "fix", "reject"]).items()}
    carried = _carried_over(held, evidence.languages, found.correspondences)
    # The user's word makes a correspondence as regular as it must be for the reconstruction to hold.
    vouched: dict[str, float] = defaultdict(float)
    for (name, _), value in {**held, **carried}.items():
        vouched[name] += value
    own = [(name, proto) for name, proto in [*decided, *carried] if name in found.correspondences]
    beliefs = {
        name: max(correspondence_belief(frequency), min(vouched[name], 1.0))
        for name, frequency in found.frequencies.items()
    }
    regular = {name for name, belief in beliefs.items() if belief > 0}.union(name for name, _ in own)

    spellings = {canonical(sound): sound for form in evidence.words.forms for sound in form.sounds}
    candidates = {
        (name, spellings.get(canonical(proto), proto))
        for name in regular
        for proto in proto_candidates(frozenset(found.correspondences[name]))
    }.union(own)
    changes = {(proto, sound) for name, proto in candidates for sound in found.correspondences[name]}
    sounds = {sound for change in changes for sound in change}
    transitions = general_transitions()
    observations: dict[str, Beliefs] = {
        "Pcor": {(name,): beliefs[name] for name in regular},
        "Pcos": reflexes(evidence, found.correspondences, regular),
        "Psub": memberships(sounds),
        "Pchg": {change: transitions.belief(*change) for change in changes},
        "Prec": carried,
    }
    inventory = {(PROTO, proto) for _, proto in candidates}.union(runner.decided(PHASE, "Pinv"))
    solved = runner.solve(
        PHASE, observations, {"Prec": candidates - carried.keys(), "Pinv": inventory}, evidence.words.languages
    )
    overruled = runner.decided(PHASE, "Pcor", ["fix", "reject"])
    return replace(
        found,
        regularity={atom: (overruled.get(atom, belief) or 0.0) for atom, belief in observations["Pcor"].items()},
        inventory=solved["Pinv"],
        established=frozenset(
            sound for (language, sound), belief in solved["Pinv"].items() if language == PROTO and belief >= ESTABLISHED
        ),
        reconstructions=solved["Prec"],
    )


@lru_cache(maxsize=2**14)
def proto_candidates(sounds: frozenset[str]) -> frozenset[str]:
    """Figure 4.13: the sounds themselves, and if they share a feature, any sound that their features single out."""
    features = [_features(sound) for sound in sounds]
    shared, present = frozenset.intersection(*features), frozenset[str]().union(*features)
    if not shared:
        return sounds
    base = _chart_sounds(shared)
    # Some of the features single a sound out if and only if all that it has of them do.
    return sounds.union(sound for sound in base if len(_chart_sounds(_features(sound) & present)) == 1)


@lru_cache(maxsize=2**14)
def _features(sound: str) -> frozenset[str]:
    return frozenset(name for name in classes_of(sound) if LEVELS[name] == BASIC_LEVEL)


@lru_cache(maxsize=2**14)
def _chart_sounds(features: frozenset[str]) -> list[str]:
    return [sound for sound in (*chart.CONSONANTS, *chart.VOWELS) if features <= _features(sound)]


def _carried_over(
    held: Beliefs, languages: Collection[str], correspondences: Mapping[str, tuple[str, ...]]
) -> dict[tuple[str, ...], float]:
    """Reconstructions that were decided for other languages, applied to the correspondences that continue theirs."""
    heirs: dict[str, str] = {}
    for old in dict.fromkeys(name for name, _ in held):
        then = reflexes_in(old)
        shared = tuple(then.get(language) for language in languages)
        if then.keys() != set(languages) and len(then.keys() & set(languages)) > 1:
            heirs |= {
                name: old
                for name, sounds in correspondences.items()
                if all(sound in (None, new) for sound, new in zip(shared, sounds, strict=True))
                and shows_variation_of(shared, (*sounds, *then.values()))
            }
    decided_now = {name for name, _ in held}
    return {
        (heir, proto): value
        for heir, old in heirs.items()
        for (name, proto), value in held.items()
        if name == old and heir not in decided_now
    }
