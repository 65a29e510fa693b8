"""Phase 3 (section 4.5): sound laws, from reconstructions and their contexts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from psl_lsp import Phase, Runner
from soinen_model.soundlaws.evidence import Evidence
from soinen_model.soundlaws.notation import ANYTHING, ELSEWHERE, PROTO, covering
from soinen_model.soundlaws.thesis.facts import hierarchy, memberships, reflexes
from soinen_model.soundlaws.thesis.findings import Beliefs, Findings

PHASE = Phase(
    "laws",
    "Inferring sound laws",
    Path(__file__).with_suffix(".psl"),
    predicates={"Pcos": 3, "Psub": 2, "Pdsb": 2, "Plvl": 2, "Prec": 2, "Pcxt": 3, "Plaw": 6},
    twins={"Plaw": "XPlaw"},
)
LIKELY_CONTEXT = 0.3


def infer(runner: Runner, evidence: Evidence, found: Findings) -> Findings:
    contexts = {atom: belief for atom, belief in found.contexts.items() if belief >= LIKELY_CONTEXT}
    candidates = law_candidates(evidence.languages, found)
    candidates.update(law for law in runner.decided(PHASE, "Plaw") if law[0] == PROTO and law[1] in evidence.languages)
    # Every proto-sound needs some law, so one whose laws the user may rule out must be able to stay as it is.
    patterns = [decision.pattern.arguments for decision in runner.decisions(PHASE, "Plaw")]
    candidates |= {
        (PROTO, language, proto, proto, ELSEWHERE, ELSEWHERE)
        for language, proto in {law[1:3] for law in candidates}
        if any(pattern[1] in (None, language) and pattern[2] in (None, proto) for pattern in patterns)
    }
    sides = {side for law in candidates for side in law[4:]}.union(*(atom[::2] for atom in contexts))
    observations: dict[str, Beliefs] = {
        **hierarchy(sides),
        "Psub": memberships(sides),
        "Pcos": reflexes(evidence, found.correspondences, found.sources),
        "Prec": {(name, proto): belief for name, own in found.sources.items() for proto, belief in own.items()},
        "Pcxt": contexts,
    }
    solved = runner.solve(PHASE, observations, {"Plaw": candidates}, evidence.words.languages)
    return replace(found, laws=solved["Plaw"])


def law_candidates(languages: Sequence[str], found: Findings) -> set[tuple[str, ...]]:
    """Figure 4.15: a change in each likely context or any wider one, and a sound that stays elsewhere."""
    places: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for (left, name, right), belief in found.contexts.items():
        if belief > LIKELY_CONTEXT:
            places[name].update(product(covering(left) or [ANYTHING], covering(right) or [ANYTHING]))
    return {
        (PROTO, language, proto, reflex, *place)
        for name, protos in found.plausible_sources.items()
        for proto in protos
        for language, reflex in zip(languages, found.correspondences[name], strict=True)
        for place in ([(ELSEWHERE, ELSEWHERE)] if reflex == proto else places[name])
    }
