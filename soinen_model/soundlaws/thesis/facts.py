"""The observations that several phases share."""

from collections.abc import Iterable, Mapping

from soinen_model.lexicon.classes import LEVELS, PARTITIONS
from soinen_model.soundlaws.evidence import Evidence
from soinen_model.soundlaws.notation import covering
from soinen_model.soundlaws.thesis.findings import Beliefs


def true(atoms: Iterable[tuple[str, ...]]) -> Beliefs:
    return dict.fromkeys(atoms, 1.0)


def reflexes(evidence: Evidence, correspondences: Mapping[str, tuple[str, ...]], names: Iterable[str]) -> Beliefs:
    """`Pcos`."""
    return true(
        (name, *reflex) for name in names for reflex in zip(evidence.languages, correspondences[name], strict=True)
    )


def memberships(contexts: Iterable[str]) -> Beliefs:
    """`Psub`. What is not listed is 0."""
    return true((context, wider) for context in contexts for wider in covering(context))


def hierarchy(contexts: Iterable[str]) -> dict[str, Beliefs]:
    """`Pdsb` and `Plvl`, for all classes and for the sounds among the contexts."""
    parents = {(part, partition.whole) for partition in PARTITIONS for part in partition.parts}
    for sound in set(contexts).difference(LEVELS):
        wider = covering(sound) - {sound}
        parents.update((sound, name) for name in wider.difference(*(covering(name) - {name} for name in wider)))
    return {"Pdsb": true(parents), "Plvl": true((name, str(level)) for name, level in LEVELS.items())}
