"""What the phases have inferred so far, by the arguments of their atoms."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from soinen_model.soundlaws.counting import Sounds
from soinen_model.soundlaws.evidence import Column
from soinen_model.theory import PLAUSIBLE

Beliefs = Mapping[tuple[str, ...], float]


@dataclass(frozen=True, eq=False)
class Findings:
    """Correspondences go by their ids. The beliefs are those of `Pcor`, `Pinv`, `Prec`, `Pcxt` and `Plaw`.

    Only the `established` proto-sounds pass from the first phase to the others.
    """

    correspondences: Mapping[str, Sounds]
    frequencies: Mapping[str, float]
    completions: Mapping[Column, Sequence[str]]
    regularity: Beliefs = field(default_factory=dict)
    inventory: Beliefs = field(default_factory=dict)
    established: frozenset[str] = frozenset()
    reconstructions: Beliefs = field(default_factory=dict)
    contexts: Beliefs = field(default_factory=dict)
    laws: Beliefs = field(default_factory=dict)

    @cached_property
    def sources(self) -> dict[str, dict[str, float]]:
        """For each correspondence that has any, the established proto-sounds that it may come from."""
        sources: dict[str, dict[str, float]] = defaultdict(dict)
        for (name, proto), belief in self.reconstructions.items():
            if belief > 0 and proto in self.established and name in self.correspondences:
                sources[name][proto] = belief
        return dict(sources)

    @cached_property
    def plausible_sources(self) -> dict[str, list[str]]:
        likely = {name: [proto for proto in own if own[proto] > PLAUSIBLE] for name, own in self.sources.items()}
        return {name: protos for name, protos in likely.items() if protos}
