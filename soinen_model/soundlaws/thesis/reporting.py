"""Ties the beliefs of a run to the words that support them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from soinen_model.lexicon.words import GAP
from soinen_model.soundlaws.claims import EXAMPLES, alignment_of, claim_of, example_of, lexicon_of, proto_sound, ranked
from soinen_model.soundlaws.evidence import Column, Etymon, Evidence
from soinen_model.soundlaws.notation import ANYTHING, EDGE, ELSEWHERE, PROTO, UNKNOWN, covering, law_text
from soinen_model.soundlaws.report import (
    Alignment,
    Claim,
    Context,
    Correspondence,
    Law,
    ProtoSound,
    Reconstruction,
    Report,
)
from soinen_model.soundlaws.thesis.findings import Findings


class _Site(NamedTuple):
    """One column of an etymon, with the reconstructed sounds on its two sides."""

    etymon: Etymon
    place: int
    before: str
    after: str

    @property
    def column(self) -> Column:
        return self.etymon.columns[self.place]

    def is_in(self, left: str, right: str) -> bool:
        sides = ((left, self.before), (right, self.after))
        return all(side in (UNKNOWN, ANYTHING, ELSEWHERE) or side in covering(found) for side, found in sides)


def report_of(evidence: Evidence, found: Findings) -> Report:
    alignments = [_alignment(etymon, found) for etymon in evidence.etyma]
    sites: dict[str, list[_Site]] = defaultdict(list)
    for etymon, alignment in zip(evidence.etyma, alignments, strict=True):
        for site in _sites(etymon, alignment["proto"]):
            for name in found.completions.get(site.column, ()):
                sites[name].append(site)
    # Where each proto-sound is reconstructed, fullest sets first.
    descent: dict[str, dict[tuple[str, int], _Site]] = defaultdict(dict)
    for name, protos in found.plausible_sources.items():
        for proto in protos:
            descent[proto].update(((site.etymon.id, site.place), site) for site in sites[name])
    descendants = {
        proto: sorted(own.values(), key=lambda site: (site.column.count(None), site.etymon.id, site.place))
        for proto, own in descent.items()
    }
    return Report(
        **lexicon_of(evidence),
        alignments=alignments,
        inventory=ranked(_inventory(found, descendants)),
        established=sorted(found.established),
        correspondences=ranked(
            Correspondence(
                **_claim("inventory", "Pcor", (name,), belief, sites[name]),
                id=name,
                sounds=list(found.correspondences[name]),
                frequency=round(found.frequencies[name], 3),
            )
            for (name,), belief in found.regularity.items()
        ),
        reconstructions=ranked(
            Reconstruction(**_claim("inventory", "Prec", (name, proto), belief, ()), correspondence=name, proto=proto)
            for (name, proto), belief in found.reconstructions.items()
            if name in found.correspondences
        ),
        contexts=ranked(_contexts(found, sites)),
        laws=ranked(_laws(evidence, found, descendants)),
    )


def _alignment(etymon: Etymon, found: Findings) -> Alignment:
    proto, beliefs = zip(*(_ancestor(column, found) for column in etymon.columns), strict=True)
    return alignment_of(etymon, proto, beliefs)


def _ancestor(column: Column, found: Findings) -> tuple[str, float]:
    """The best reconstruction of any completion. Without one, the commonest sound stands in, at belief 0."""
    votes = Counter(filter(None, column))
    options = [source for name in found.completions.get(column, ()) for source in found.sources.get(name, {}).items()]
    return max(
        options or [(proto, 0.0) for proto in votes],
        key=lambda option: (option[1], votes[option[0]], option[0] in found.established, option[0] != GAP, option[0]),
    )


def _sites(etymon: Etymon, proto: list[str]) -> Iterator[_Site]:
    first, last = (EDGE if reached else UNKNOWN for reached in (etymon.starts_word, etymon.ends_word))
    for place in range(len(proto)):
        before = next((sound for sound in reversed(proto[:place]) if sound != GAP), first)
        after = next((sound for sound in proto[place + 1 :] if sound != GAP), last)
        yield _Site(etymon, place, before, after)


def _inventory(found: Findings, descendants: Mapping[str, list[_Site]]) -> Iterator[ProtoSound]:
    for (language, symbol), belief in found.inventory.items():
        if language == PROTO and symbol != GAP:
            yield proto_sound(
                symbol, _claim("inventory", "Pinv", (language, symbol), belief, descendants.get(symbol, ()))
            )


def _contexts(found: Findings, sites: Mapping[str, list[_Site]]) -> Iterator[Context]:
    for (left, name, right), belief in found.contexts.items():
        if belief > 0 and name in found.correspondences:
            support = (site for site in sites[name] if site.is_in(left, right))
            claim = _claim("contexts", "Pcxt", (left, name, right), belief, support)
            yield Context(**claim, correspondence=name, left=left, right=right)


def _laws(evidence: Evidence, found: Findings, descendants: Mapping[str, list[_Site]]) -> Iterator[Law]:
    changes: dict[tuple[str, str, str | None], list[_Site]] = defaultdict(list)
    for proto, sites in descendants.items():
        for site in sites:
            for language, reflex in zip(evidence.languages, site.column, strict=True):
                changes[language, proto, reflex].append(site)
    for atom, belief in found.laws.items():
        ancestor, language, proto, reflex, left, right = atom
        if ancestor == PROTO and language in evidence.languages:
            support = [site for site in changes[language, proto, reflex] if belief > 0 and site.is_in(left, right)]
            examples = (
                example_of(evidence, site.etymon, site.place, language, proto) for site in support[: 2 * EXAMPLES]
            )
            yield Law(
                **_claim("laws", "Plaw", atom, belief, support),
                language=language,
                proto=proto,
                reflex=reflex,
                left=left,
                right=right,
                text=law_text(proto, reflex, left, right),
                order=int(left == ELSEWHERE),
                examples=list(dict.fromkeys(examples))[:EXAMPLES],
                exceptions=[],
                counterexamples=[],
            )


def _claim(phase: str, predicate: str, arguments: tuple[str, ...], belief: float, support: Iterable[_Site]) -> Claim:
    return claim_of(phase, predicate, arguments, belief, ((site.etymon.id, site.place) for site in support))
