"""From the beliefs of a run to the history of each word."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from psl_lsp import atom_text
from soinen_model.etymology.contacts import Contacts
from soinen_model.etymology.family import Family
from soinen_model.etymology.ideas import Word
from soinen_model.etymology.report import Concept, Contact, Etymology, Kind, Language, Origin, Report
from soinen_model.lexicon.words import Form
from soinen_model.tables import save_tables
from soinen_model.theory import Atoms

# An ancestor's word with less belief than this is not listed.
_FAINT = 0.05
_KINDS: tuple[Kind, ...] = ("inherited", "borrowed", "unknown")
_COLUMNS = (
    *("concept", "language", "form", "word", "origin", "source"),
    *("belief", *_KINDS, "loan", "undecided", "history", "atom"),
)


@dataclass(frozen=True)
class Histories:
    family: Family
    contacts: Contacts
    beliefs: Mapping[str, Atoms]
    undecided: Collection[str]

    def report(self, phase: str, concepts: Mapping[str, str], lexicon: Sequence[Word]) -> Report:
        found: dict[str, list[Etymology]] = defaultdict(list)
        for word in lexicon:
            found[word.concept] += self._etymologies(word)
        places = {language: place for place, language in enumerate(self.family.names)}
        return Report(
            phase=phase,
            languages=[
                Language(id=key, name=name, parent=self.family.parents.get(key))
                for key, name in self.family.names.items()
            ],
            contacts=[Contact(donor=donor, recipient=key) for key, donors in self.contacts.items() for donor in donors],
            concepts=[
                Concept(
                    id=key,
                    name=concepts[key],
                    etymologies=sorted(own, key=lambda one: (places[one["language"]], -one["belief"])),
                )
                for key, own in found.items()
            ],
        )

    def loan(self, word: Word, language: str) -> float:
        """The belief in a borrowing at each stage, times the share of the word that has come down from there."""
        total, share = 0.0, 1.0
        for key in map(word.key, self.family.lineage(language)):
            if not (had := self.beliefs["Had"].get(key)):
                break
            total += share * self.beliefs["Borrowed"].get(key, 0) / had
            share *= self.beliefs["Inherited"].get(key, 0) / had
        return round(min(total, 1.0), 6)

    def _etymologies(self, word: Word) -> Iterator[Etymology]:
        origins_in = cache(partial(self._origins, word))
        for language in sorted({stage for form in word.forms for stage in self.family.lineage(form.language)}):
            forms: list[Form | None] = [form for form in word.forms if form.language == language]
            belief = self.beliefs["Had"].get(word.key(language), 0.0)
            if not forms and belief >= _FAINT:
                forms.append(None)
            for form in forms:
                spelling = form.spelling if form else word.name
                origins = origins_in(language)
                yield Etymology(
                    language=language,
                    form=form.id if form else None,
                    word=spelling,
                    sounds=list(form.sounds) if form else [],
                    cognate_set=word.cognate_set,
                    belief=belief,
                    atom=atom_text("Had", word.key(language)),
                    origins=origins,
                    loan=self.loan(word, language),
                    history=self._history(language, spelling, origins_in),
                    undecided=any(origin["atom"] in self.undecided for origin in origins),
                )

    def _origins(self, word: Word, language: str) -> list[Origin]:
        key = word.key(language)
        donors = [donor for donor in self.contacts.get(language, ()) if (*key, donor) in self.beliefs["BorrowedFrom"]]
        ways: list[tuple[Kind, str | None, str, tuple[str, ...]]] = [
            ("inherited", self.family.parents.get(language), "Inherited", key),
            ("unknown", None, "UnknownOrigin", key),
        ]
        if len(donors) > 1:
            ways += [("borrowed", donor, "BorrowedFrom", (*key, donor)) for donor in donors]
        else:
            # Without a choice of donors, the question is why the word is a loan at all.
            ways.append(("borrowed", next(iter(donors), None), "Borrowed", key))
        origins = [
            Origin(kind=kind, source=source, belief=belief, atom=atom_text(predicate, arguments))
            for kind, source, predicate, arguments in ways
            if (belief := self.beliefs[predicate].get(arguments, 0.0)) or source or kind == "unknown"
        ]
        return sorted(origins, key=lambda origin: -round(origin["belief"], 3))

    def _history(self, language: str, spelling: str, origins_in: Callable[[str], list[Origin]]) -> str:
        names, first = self.family.names, language
        while (origin := origins_in(first)[0])["kind"] == "inherited" and origin["source"]:
            first = origin["source"]
        donor = names[origin["source"]] if origin["source"] else "an unknown language"
        if first != language:
            before = f"which borrowed it from {donor}" if origin["kind"] == "borrowed" else "where its trail ends"
            return f"{names[language]} inherited ‹{spelling}› from {names[first]}, {before}."
        if origin["kind"] == "borrowed":
            return f"{names[language]} borrowed ‹{spelling}› from {donor}."
        return f"Where {names[language]} got ‹{spelling}› is unknown."


def write_tables(report: Report, folder: Path) -> None:
    save_tables({folder / "etymologies.tsv": _rows(report)})


def _rows(report: Report) -> Iterator[Sequence[str]]:
    yield _COLUMNS
    for concept in report["concepts"]:
        for one in concept["etymologies"]:
            best = one["origins"][0]
            shares = (sum(origin["belief"] for origin in one["origins"] if origin["kind"] == kind) for kind in _KINDS)
            word = concept["name"], one["language"], one["form"] or "", one["word"]
            beliefs = (f"{belief:.3f}" for belief in (best["belief"], *shares, one["loan"]))
            doubt = "yes" if one["undecided"] else "no"
            yield *word, best["kind"], best["source"] or "", *beliefs, doubt, one["history"], best["atom"]
