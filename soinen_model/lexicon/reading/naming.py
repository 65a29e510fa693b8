"""Names for what a spreadsheet leaves unnamed, or spells in several ways."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from soinen_model.lexicon.reading.entries import Entry, Listing


def name_entries(listing: Listing) -> None:
    """Settles the names of languages and concepts, and gives ids that depend on no row's place."""
    entries = listing.entries
    languages = dict(_one_spelling([(entry.language, entry.concept.casefold()) for entry in entries]))
    concepts = dict(_one_spelling([(entry.concept, entry.language.casefold()) for entry in entries]))
    named: dict[tuple[str, int], Entry] = {}
    for entry in entries:
        entry.language, entry.concept = languages[entry.language], concepts[entry.concept]
        row = entry.line if entry.id else 0
        entry.id = entry.id or f"{entry.language}-{entry.concept}-{(entry.ipa or entry.spelling).replace(' ', '')}"
        # A word that is listed twice without an id is one word.
        if (first := named.setdefault((entry.id, row), entry)) is not entry:
            first.loan |= entry.loan
            first.judgements += entry.judgements
            first.spelling, first.ipa = max(first.spelling, entry.spelling), max(first.ipa, entry.ipa)
    listing.entries = list(named.values())
    listing.languages = {name: name for name in languages.values()}
    listing.concepts = {name: name for name in concepts.values()}


def separate_local_sets(entries: list[Entry]) -> None:
    """Many people number the sets of each concept anew, so that most concepts have a set 1 or A."""
    uses = {(judgement.cognate_set, entry.concept) for entry in entries for judgement in entry.judgements}
    widest = max(Counter(name for name, _ in uses).values(), default=0)
    if widest > max(1, len({concept for _, concept in uses}) / 2):
        for entry in entries:
            entry.judgements = [
                one._replace(cognate_set=f"{entry.concept}-{one.cognate_set}") for one in entry.judgements
            ]


def _one_spelling(uses: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Names that differ only in case are one, unless they are mostly used side by side, as `May` and `may` would be."""
    partners: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, partner in uses:
        partners[name.casefold()][name].add(partner)
    for spellings in partners.values():
        usual = min(spellings, key=lambda name: (-len(spellings[name]), name))
        for name, others in spellings.items():
            yield name, name if len(others & spellings[usual]) > max(1, len(others) // 2) else usual
