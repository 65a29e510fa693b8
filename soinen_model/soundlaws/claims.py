"""The parts of a report that are made in the same way whatever the model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from psl_lsp import atom_text
from soinen_model.lexicon.sounds import sound
from soinen_model.lexicon.words import Form
from soinen_model.soundlaws.evidence import Etymon, Evidence
from soinen_model.soundlaws.report import Alignment, Claim, Lexicon, Named, ProtoSound, Row, Word

EXAMPLES = 3

_Claim = TypeVar("_Claim", bound=Claim)


def lexicon_of(evidence: Evidence) -> Lexicon:
    words = evidence.words
    return Lexicon(
        languages=_named({language: words.languages[language] for language in evidence.languages}),
        all_languages=_named(words.all_languages or words.languages),
        concepts=_named(words.concepts),
        forms=list(map(_word, words.forms)),
    )


def alignment_of(etymon: Etymon, proto: Sequence[str], beliefs: Sequence[float]) -> Alignment:
    rows = zip(etymon.members, zip(*etymon.columns, strict=True), strict=True)
    return Alignment(
        id=etymon.id,
        rows=[Row(form=member.form.id, sounds=list(sounds)) for member, sounds in rows if member],
        proto=list(proto),
        beliefs=list(beliefs),
    )


def claim_of(
    phase: str, predicate: str, arguments: Sequence[str], belief: float, places: Iterable[tuple[str, int]]
) -> Claim:
    return Claim(belief=round(belief, 6), phase=phase, atom=atom_text(predicate, arguments), support=list(places))


def proto_sound(symbol: str, claim: Claim) -> ProtoSound:
    one = sound(symbol)
    features = (one.voicing, one.place, one.manner, one.rounding, one.height, one.backness)
    return ProtoSound(**claim, sound=symbol, kind=one.kind, features=list(filter(None, features)))


def example_of(evidence: Evidence, etymon: Etymon, place: int, language: str, proto: str) -> str:
    """A word beside its cognate in a sister language, if possible one that has kept the sound."""
    entries = [(one.form, kept) for one, kept in zip(etymon.members, etymon.columns[place], strict=True) if one]
    own = next(form for form, _ in entries if form.language == language)
    sister, _ = max((entry for entry in entries if entry[0] is not own), key=lambda entry: entry[1] == proto)
    concept = evidence.words.concepts.get(own.concept, own.concept)
    return f"{''.join(own.sounds)} ~ {''.join(sister.sounds)} ‘{concept}’"


def ranked(claims: Iterable[_Claim]) -> list[_Claim]:
    return sorted(claims, key=lambda claim: (-claim["belief"], -len(claim["support"]), claim["atom"]))


def _named(names: Mapping[str, str]) -> list[Named]:
    return [Named(id=key, name=name) for key, name in names.items()]


def _word(form: Form) -> Word:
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
