"""Ties the beliefs of both phases to the words that support them, and to those that do not."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from soinen_model.lexicon.layout import Indices
from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.claims import EXAMPLES, alignment_of, claim_of, lexicon_of, proto_sound, ranked
from soinen_model.soundlaws.comparative import changes, proto_sounds
from soinen_model.soundlaws.comparative.changes import Idea, by_sound, stronger_rules
from soinen_model.soundlaws.comparative.iteration import Study
from soinen_model.soundlaws.comparative.proto_sounds import Reconstructed
from soinen_model.soundlaws.comparative.significance import Tally, tally
from soinen_model.soundlaws.derivation import BELIEVED
from soinen_model.soundlaws.notation import ANYTHING, ELSEWHERE, PROTO, law_text
from soinen_model.soundlaws.report import Claim, Context, Correspondence, Law, Reconstruction, Report

_NO_EVIDENCE = Tally(*np.zeros((3, 0), np.int64))


def report_of(study: Study, found: Reconstructed, laws: Mapping[Idea, float]) -> Report:
    evidence, columns, protos = study.evidence, found.analysis.columns, found.analysis.sites.protos
    sounds, beliefs = [columns.alphabet.sounds[proto] for proto in protos], found.beliefs.round(3).tolist()
    sites = [(etymon.id, place) for etymon in evidence.etyma for place in range(len(etymon.columns))]

    def claim(predicate: str, atom: tuple[str, ...], belief: float, rows: Indices) -> Claim:
        return claim_of(proto_sounds.PHASE.name, predicate, atom, belief, (sites[row] for row in rows))

    inventory = {atom: belief for atom, belief in found.inventory.items() if atom[0] == PROTO and atom[1] != GAP}
    alignments = [
        alignment_of(etymon, sounds[start:end], beliefs[start:end])
        for etymon, (start, end) in zip(evidence.etyma, pairwise(columns.starts), strict=True)
    ]
    claims = ranked(_laws(study, found, laws, sites, ["".join(one["proto"]).replace(GAP, "") for one in alignments]))
    return Report(
        **lexicon_of(evidence),
        alignments=alignments,
        inventory=ranked(
            proto_sound(
                atom[1], claim("Pinv", atom, belief, np.flatnonzero(protos == columns.alphabet.numbers[atom[1]]))
            )
            for atom, belief in inventory.items()
        ),
        established=sorted(symbol for (_, symbol), belief in inventory.items() if belief >= BELIEVED),
        correspondences=ranked(
            Correspondence(
                **claim("Pcor", (name,), found.regularity[name,], rows),
                id=name,
                sounds=list(found.correspondences[name]),
                frequency=len(rows),
            )
            for name, rows in found.members.items()
        ),
        reconstructions=ranked(
            Reconstruction(
                **claim("Prec", (name, proto), belief, _NO_EVIDENCE.examples), correspondence=name, proto=proto
            )
            for (name, proto), belief in found.reconstructions.items()
            if name in found.members
        ),
        contexts=ranked(_contexts(claims, {sites[row]: name for name, rows in found.members.items() for row in rows})),
        laws=claims,
    )


def _contexts(laws: Sequence[Law], correspondences: Mapping[tuple[str, int], str]) -> Iterator[Context]:
    """A correspondence stands in the contexts of the laws that bring it about. The strongest of them explains it."""
    seen = set[tuple[str, str, str]]()
    for law in laws:
        if law["belief"] > 0 and not {law["left"], law["right"]} <= {ANYTHING, ELSEWHERE}:
            places = defaultdict(list)
            for place in law["support"]:
                places[correspondences[place], law["left"], law["right"]].append(place)
            for (name, left, right), support in places.items():
                if (name, left, right) not in seen:
                    claim = Claim(belief=law["belief"], phase=law["phase"], atom=law["atom"], support=support)
                    yield Context(**claim, correspondence=name, left=left, right=right)
            seen.update(places)


def _laws(
    study: Study,
    found: Reconstructed,
    laws: Mapping[Idea, float],
    sites: Sequence[tuple[str, int]],
    etyma: Sequence[str],
) -> Iterator[Law]:
    believed = by_sound([idea for idea, belief in laws.items() if belief >= BELIEVED])
    owners, agreement = found.analysis.columns.owners, found.analysis.witnesses
    star = "" if study.ancestor else "*"

    def worded(rows: Indices, language: int) -> list[str]:
        """The words with the most regular sisters, each beside its proto-form."""
        texts = []
        for row in rows[np.argsort(-agreement[rows], kind="stable")][: 2 * EXAMPLES]:
            if member := study.evidence.etyma[owners[row]].members[language]:
                concept = study.evidence.words.concepts.get(member.form.concept, member.form.concept)
                texts.append(f"{''.join(member.form.sounds)} < {star}{etyma[owners[row]]} ‘{concept}’")
        return list(dict.fromkeys(texts))[:EXAMPLES]

    for idea, belief in laws.items():
        _, language, proto, reflex, left, right = idea.atom
        stronger = stronger_rules(idea, believed.get((idea.language, idea.proto), []))
        counted = tally(found.analysis, idea.language, idea.proto, idea.rule, stronger) if idea.rule else _NO_EVIDENCE
        is_rest = left == right == ANYTHING and stronger
        yield Law(
            **claim_of(changes.PHASE.name, "Plaw", idea.atom, belief, (sites[row] for row in counted.examples)),
            language=language,
            proto=proto,
            reflex=reflex,
            left=left,
            right=right,
            text=law_text(proto, reflex, *((ELSEWHERE, ELSEWHERE) if is_rest else (left, right))),
            order=idea.order,
            examples=worded(counted.examples, idea.language),
            exceptions=worded(counted.exceptions, idea.language),
            counterexamples=[sites[row] for row in counted.exceptions],
        )
