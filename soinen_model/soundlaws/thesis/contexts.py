"""Phase 2 (section 4.4): the proto-sounds or classes between which each correspondence occurs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path

from psl_lsp import Phase, Runner
from soinen_model.soundlaws.counting import count_neighbours, neighbour_belief
from soinen_model.soundlaws.evidence import Evidence
from soinen_model.soundlaws.notation import EDGE, UNKNOWN, covering
from soinen_model.soundlaws.thesis.facts import hierarchy, true
from soinen_model.soundlaws.thesis.findings import Findings

PHASE = Phase(
    "contexts",
    "Finding contexts",
    Path(__file__).with_suffix(".psl"),
    predicates={"Pdsb": 2, "Plvl": 2, "Pccl": 2, "Pnei": 3, "Pcxt": 3},
    twins={"Pcxt": "XPcxt"},
)
FREQUENT = 0.2


def infer(runner: Runner, evidence: Evidence, found: Findings) -> Findings:
    classes = {
        name: frozenset[str]().union(*map(covering, protos))
        for name, protos in {**found.plausible_sources, EDGE: [EDGE]}.items()
    }
    # A correspondence without a proto-sound can neither be a context nor yield a law, so it is not even counted.
    varied = {name for name in found.sources if len(set(found.correspondences[name])) > 1}
    grams = count_neighbours(
        evidence.etyma,
        as_middle=lambda column: [name for name in found.completions.get(column, ()) if name in varied],
        as_side=lambda column: [name for name in found.completions.get(column, ()) if name in classes],
    )
    neighbours: dict[tuple[str, ...], float] = {
        gram: belief for gram, frequency in grams.items() if (belief := neighbour_belief(frequency)) > FREQUENT
    }
    candidates = context_candidates(neighbours, classes).union(runner.decided(PHASE, "Pcxt"))
    placed = {name for _, name, _ in candidates}
    observations = {
        **hierarchy(side for left, _, right in candidates for side in (left, right)),
        "Pccl": true((name, member) for name, members in classes.items() for member in members),
        "Pnei": neighbours,
        # No rule bears on a correspondence without neighbours. The thesis leaves such a target at LINQS's default, 1.
        "Pcxt": true((UNKNOWN, name, UNKNOWN) for name in found.sources.keys() - placed),
    }
    candidates.update((UNKNOWN, name, UNKNOWN) for name in placed)
    solved = runner.solve(PHASE, observations, {"Pcxt": candidates}, evidence.words.languages)
    return replace(found, contexts=solved["Pcxt"])


def context_candidates(
    neighbours: Iterable[tuple[str, ...]], classes: Mapping[str, Collection[str]]
) -> set[tuple[str, ...]]:
    """`classes` has those of each correspondence's plausible proto-sounds."""
    classes = {**classes, UNKNOWN: [UNKNOWN]}
    return {atom for left, name, right in neighbours for atom in product(classes[left], [name], classes[right])}
