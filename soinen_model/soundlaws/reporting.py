"""Ties the beliefs of a run to the words that support them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from psl_lsp import atom_text
from soinen_model.lexicon.sounds import sound
from soinen_model.lexicon.words import GAP, Form
from soinen_model.soundlaws.evidence import Column, Etymon, Evidence
from soinen_model.soundlaws.findings import Findings
from soinen_model.soundlaws.notation import ANYTHING, EDGE, ELSEWHERE, PROTO, UNKNOWN, covering, law_text
from soinen_model.soundlaws.report import (
    Alignment,
    Claim,
    Context,
    Correspondence,
    Law,
    Named,
    ProtoSound,
    Reconstruction,
    Report,
    Row,
    Word,
)

EXAMPLES = 3

_Claim = TypeVar("_Claim", bound=Claim)


class Site(NamedTuple):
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
    words = evidence.words
    alignments = [_alignment(etymon, found) for etymon in evidence.etyma]
    sites: dict[str, list[Site]] = defaultdict(list)
    for etymon, alignment in zip(evidence.etyma, alignments, strict=True):
        for site in _sites(etymon, alignment["proto"]):
            for name in found.completions.get(site.column, ()):
                sites[name].append(site)
    # Where each proto-sound is reconstructed, fullest sets first.
    descent: dict[str, dict[tuple[str, int], Site]] = defaultdict(dict)
    for name, protos in found.plausible_sources.items():
        for proto in protos:
            descent[proto].update(((site.etymon.id, site.place), site) for site in sites[name])
    descendants = {
        proto: sorted(own.values(), key=lambda site: (site.column.count(None), site.etymon.id, site.place))
        for proto, own in descent.items()
    }
    return Report(
        languages=named({language: words.languages[language] for language in evidence.languages}),
        all_languages=named(words.languages),
        concepts=named(words.concepts),
        forms=list(map(word_of, words.forms)),
        alignments=alignments,
        inventory=ranked(_inventory(found, descendants)),
        established=sorted(found.established),
        correspondences=ranked(
            Correspondence(
                **claim_of("inventory", "Pcor", (name,), belief, sites[name]),
                id=name,
                sounds=list(found.correspondences[name]),
                frequency=round(found.frequencies[name], 3),
            )
            for (name,), belief in found.regularity.items()
        ),
        reconstructions=ranked(
            Reconstruction(**claim_of("inventory", "Prec", (name, proto), belief, ()), correspondence=name, proto=proto)
            for (name, proto), belief in found.reconstructions.items()
            if name in found.correspondences
        ),
        contexts=ranked(_contexts(found, sites)),
        laws=ranked(_laws(evidence, found, descendants)),
    )


def _alignment(etymon: Etymon, found: Findings) -> Alignment:
    rows = zip(etymon.members, zip(*etymon.columns, strict=True), strict=True)
    proto, beliefs = zip(*(_ancestor(column, found) for column in etymon.columns), strict=True)
    return Alignment(
        id=etymon.id,
        rows=[Row(form=member.form.id, sounds=list(sounds)) for member, sounds in rows if member],
        proto=list(proto),
        beliefs=list(beliefs),
    )


def _ancestor(column: Column, found: Findings) -> tuple[str, float]:
    """The best reconstruction of any completion. Without one, the commonest sound stands in, at belief 0."""
    votes = Counter(filter(None, column))
    options = [source for name in found.completions.get(column, ()) for source in found.sources.get(name, {}).items()]
    return max(
        options or [(proto, 0.0) for proto in votes],
        key=lambda option: (option[1], votes[option[0]], option[0] in found.established, option[0] != GAP, option[0]),
    )


def _sites(etymon: Etymon, proto: list[str]) -> Iterator[Site]:
    first, last = (EDGE if reached else UNKNOWN for reached in (etymon.starts_word, etymon.ends_word))
    for place in range(len(proto)):
        before = next((sound for sound in reversed(proto[:place]) if sound != GAP), first)
        after = next((sound for sound in proto[place + 1 :] if sound != GAP), last)
        yield Site(etymon, place, before, after)


def _inventory(found: Findings, descendants: Mapping[str, list[Site]]) -> Iterator[ProtoSound]:
    for (language, symbol), belief in found.inventory.items():
        if language == PROTO and symbol != GAP:
            one = sound(symbol)
            features = (one.voicing, one.place, one.manner, one.rounding, one.height, one.backness)
            claim = claim_of("inventory", "Pinv", (language, symbol), belief, descendants.get(symbol, ()))
            yield ProtoSound(**claim, sound=symbol, kind=one.kind, features=list(filter(None, features)))


def _contexts(found: Findings, sites: Mapping[str, list[Site]]) -> Iterator[Context]:
    for (left, name, right), belief in found.contexts.items():
        if belief > 0 and name in found.correspondences:
            support = (site for site in sites[name] if site.is_in(left, right))
            claim = claim_of("contexts", "Pcxt", (left, name, right), belief, support)
            yield Context(**claim, correspondence=name, left=left, right=right)


def _laws(evidence: Evidence, found: Findings, descendants: Mapping[str, list[Site]]) -> Iterator[Law]:
    changes: dict[tuple[str, str, str | None], list[Site]] = defaultdict(list)
    for proto, sites in descendants.items():
        for site in sites:
            for language, reflex in zip(evidence.languages, site.column, strict=True):
                changes[language, proto, reflex].append(site)
    for atom, belief in found.laws.items():
        ancestor, language, proto, reflex, left, right = atom
        if ancestor == PROTO and language in evidence.languages:
            support = [site for site in changes[language, proto, reflex] if belief > 0 and site.is_in(left, right)]
            examples = (example_of(evidence, site, language, proto) for site in support[: 2 * EXAMPLES])
            yield Law(
                **claim_of("laws", "Plaw", atom, belief, support),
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


def example_of(evidence: Evidence, site: Site, language: str, proto: str) -> str:
    """A word beside its cognate in a sister language, if possible one that has kept the sound."""
    entries = [(member.form, kept) for member, kept in zip(site.etymon.members, site.column, strict=True) if member]
    own = next(form for form, _ in entries if form.language == language)
    sister, _ = max((entry for entry in entries if entry[0] is not own), key=lambda entry: entry[1] == proto)
    concept = evidence.words.concepts.get(own.concept, own.concept)
    return f"{''.join(own.sounds)} ~ {''.join(sister.sounds)} ‘{concept}’"


def claim_of(phase: str, predicate: str, arguments: tuple[str, ...], belief: float, support: Iterable[Site]) -> Claim:
    places = [(site.etymon.id, site.place) for site in support]
    return Claim(belief=round(belief, 6), phase=phase, atom=atom_text(predicate, arguments), support=places)


def ranked(claims: Iterable[_Claim]) -> list[_Claim]:
    return sorted(claims, key=lambda claim: (-claim["belief"], -len(claim["support"]), claim["atom"]))


def named(names: Mapping[str, str]) -> list[Named]:
    return [Named(id=key, name=name) for key, name in names.items()]


def word_of(form: Form) -> Word:
    return Word(
        id=form.id,
        language=form.language,
        concept=form.concept,
        sounds=list(form.sounds),
        spelling=form.spelling,
        loan=form.loan,
        path=str(form.location.path) if form.location else None,
        line=form.location.line if form.location else None,
    )
