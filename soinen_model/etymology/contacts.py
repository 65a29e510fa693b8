"""Who may have borrowed from whom: a table, or lines with arrows."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

from soinen_model.etymology.family import Family
from soinen_model.lexicon.reading.entries import choices, heading, ids_by_name, name_key, quoted
from soinen_model.tables import bad_table, read_table

Contacts = Mapping[str, Sequence[str]]
"""The donors of each language that has any."""

_DONOR = re.compile(r"(donor|source|from|lender)s?(languages?)?(id|name)?")
_RECIPIENT = re.compile(r"(recipient|target|to|borrower|receiver)s?(languages?)?(id|name)?")
_ARROW = re.compile(r"(<[-=]*>?|[-=]*>|[→←↔])")
_MOST_SPACES = 50
_EXPECTED = (
    "Expected a donor and a recipient, as in `Old Norse > English`. "
    "Other columns and titles need the header `donor`, `recipient`."
)


def read_contacts(path: Path, family: Family) -> Contacts:
    """Without a header or an arrow, the donor comes first. Raises `ModelError`."""
    header, rows = read_table(path, lambda cells: bool(_columns(cells)))
    columns = _columns(header.cells) if header else None
    known = ids_by_name(family.names)

    def languages(text: str, line: int) -> list[str]:
        names = [text] if name_key(text) in known else [name.strip() for name in re.split("[,;]", text) if name.strip()]
        if not names:
            raise bad_table(path, _EXPECTED, line)
        for name in names:
            if name_key(name) not in known:
                raise bad_table(path, f"The tree has no {quoted(name)}. {choices(name, family.names)}", line)
        return [known[name_key(name)] for name in names]

    donors = defaultdict(set)
    for line, cells in rows:
        if not (links := _links(cells, columns, known)):
            raise bad_table(path, _EXPECTED, line)
        for givers, takers in links:
            for donor, recipient in product(languages(givers, line), languages(takers, line)):
                if recipient in family.lineage(donor):
                    message = f"{quoted(family.names[recipient])} cannot borrow from itself or from a descendant."
                    raise bad_table(path, message, line)
                donors[recipient].add(donor)
    return {recipient: sorted(own) for recipient, own in sorted(donors.items())}


def _columns(header: Sequence[str]) -> list[int] | None:
    """The places of the donor and the recipient."""
    if len(header) == 1 and len(words := _ARROW.sub(" ", header[0]).split()) == 2:
        header = words
    found = [
        [place for place, cell in enumerate(header) if names.fullmatch(heading(cell))] for names in (_DONOR, _RECIPIENT)
    ]
    return [places[0] for places in found] if all(found) else None


def _links(cells: Sequence[str], columns: Sequence[int] | None, known: Mapping[str, str]) -> list[tuple[str, str]]:
    """The text for the donors and that for the recipients, once for each direction. Nothing if the row is unclear."""
    cells = cells if any(cells[1:]) else cells[:1]
    if not columns or len(cells) == 1:
        text = ",".join(cells).partition("#")[0].strip(", ")
        if len(parts := _ARROW.split(text)) == 3:
            left, arrow, right = parts
            return [(left, right)] * (arrow[-1] in ">→↔") + [(right, left)] * (arrow[0] in "<←↔")
        cells = _cut(text, known) if len(cells) == 1 else cells
    donor, recipient = columns or (0, 1)
    fits = len(cells) > max(columns) if columns else len(cells) == 2
    return [(cells[donor], cells[recipient])] if fits else []


def _cut(text: str, known: Mapping[str, str]) -> list[str]:
    """Spaces may part two names that have spaces of their own, if there is only one way to read them."""
    if text.count(" ") > _MOST_SPACES:
        return []
    cuts = ([text[: space.start()], text[space.end() :]] for space in re.finditer(" ", text))
    readings = [names for names in cuts if all(name_key(name) in known for name in names)]
    return readings[0] if len(readings) == 1 else text.split()
