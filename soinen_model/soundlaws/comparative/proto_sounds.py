"""Phase 1: a proto-sound for each correspondence, and from these the inventory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from psl_lsp import Phase, Runner
from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.comparative.alphabet import NONE
from soinen_model.soundlaws.comparative.analysis import Analysis
from soinen_model.soundlaws.comparative.columns import MISSING
from soinen_model.soundlaws.comparative.iteration import Study
from soinen_model.soundlaws.notation import PROTO, correspondence_id

PHASE = Phase(
    "proto-sounds",
    "Reconstructing proto-sounds",
    Path(__file__).with_suffix(".psl"),
    predicates={"Pcor": 1, "Explains": 2, "Kept": 2, "Natural": 2, "Prec": 2, "Pinv": 2, "Pcog": 2},
    twins={"Pinv": "XPinv"},
    judgements=["Pcog"],
)
_SURE_COUNT = 4
_FAINT = 0.1

Beliefs = Mapping[tuple[str, ...], float]


@dataclass(frozen=True, eq=False)
class Reconstructed:
    """`members` has the columns of each correspondence. `analysis` has the chosen proto-sounds, at these `beliefs`."""

    correspondences: Mapping[str, Sequence[str]]
    members: Mapping[str, Indices]
    regularity: Beliefs
    reconstructions: Beliefs
    inventory: Beliefs
    analysis: Analysis
    beliefs: Floats


def reconstruct(runner: Runner, study: Study) -> Reconstructed:
    """A column belongs to the correspondence that the laws lead one to expect there. That completes partial ones."""
    analysis, alphabet = study.analysis, study.analysis.columns.alphabet
    vectors, groups = np.unique(analysis.expected, axis=0, return_inverse=True)
    witnessed = analysis.evidence != MISSING
    regular = 4 * analysis.witnesses > 3 * witnessed.sum(axis=1)
    correspondences, members = {}, {}
    facts: dict[str, dict[tuple[str, ...], float]] = {name: {} for name in ("Pcor", "Explains", "Kept", "Natural")}
    for number, vector in enumerate(vectors):
        sounds = [alphabet.sounds[reflex] for reflex in vector]
        name = correspondence_id(study.evidence.languages, sounds)
        rows = np.flatnonzero(groups == number)
        correspondences[name], members[name] = sounds, rows
        facts["Pcor"][name,] = min(1.0, regular[rows].sum() / _SURE_COUNT)
        for predicate, values in _source_facts(analysis, vector, rows).items():
            facts[predicate].update(((name, alphabet.sounds[proto]), value) for proto, value in values.items())
    candidates = {*facts["Explains"], *runner.decided(PHASE, "Prec")}
    inventory = {(PROTO, proto) for _, proto in candidates if proto != GAP}.union(runner.decided(PHASE, "Pinv"))
    solved = runner.solve(PHASE, facts, {"Prec": candidates, "Pinv": inventory})

    protos, beliefs = analysis.sites.protos.copy(), np.zeros(len(groups))
    by_belief = sorted(solved["Prec"].items(), key=lambda entry: (entry[1], facts["Explains"].get(entry[0], 0)))
    for (name, proto), belief in by_belief:
        if name in members:
            protos[members[name]], beliefs[members[name]] = alphabet.numbers[proto], belief
    # Only so far is a column sure to belong to its correspondence.
    beliefs *= analysis.likelihoods[np.arange(len(protos)), analysis.sites.protos]
    protos[(analysis.sites.protos == NONE) & (analysis.columns.cells == MISSING).all(axis=1)] = NONE
    final = analysis.with_protos(protos)
    final = final if final is analysis else final.refitted(analysis.evidence)
    overruled = runner.decided(PHASE, "Pcor", ["add", "fix", "reject"])
    regularity = facts["Pcor"] | {atom: value for atom, value in overruled.items() if value is not None}
    return Reconstructed(correspondences, members, regularity, solved["Prec"], solved["Pinv"], final, beliefs)


def _source_facts(analysis: Analysis, vector: Indices, rows: Indices) -> dict[str, dict[int, float]]:
    """What speaks for each sound that a correspondence could come from. An attested ancestor leaves only one."""
    fits = analysis.likelihoods[rows].mean(axis=0)
    present = vector.tolist() if analysis.columns.attested is None else []
    sources = sorted({*present, int(fits.argmax()), *np.flatnonzero(fits > _FAINT).tolist()})
    costs = analysis.columns.alphabet.change_costs[sources][:, vector].mean(axis=1)
    return {
        "Explains": dict(zip(sources, (fits[sources] / fits.max()).round(3).tolist(), strict=True)),
        "Kept": {source: round(float((vector == source).mean()), 3) for source in sources},
        "Natural": dict(zip(sources, np.exp(costs.min() - costs).round(3).tolist(), strict=True)),
    }
