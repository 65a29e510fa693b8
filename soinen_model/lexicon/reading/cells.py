"""What people type into the cells of a word list: synonyms, remarks and cognate sets."""

import re
import unicodedata

from soinen_model.lexicon.reading.entries import NO, Entry, Judgement

PLACEHOLDERS = frozenset({"", "NA", "N/A", "n/a", "n.a.", "NULL", "NaN"}).union(
    {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!"}
)
# Among segments, a slash that touches a letter is LingPy's `spelling/sound`, where the sound may be empty.
SEPARATOR = re.compile(r"[,;~]|(?<!\S)/|/(?!\S)")
SEGMENTS_SEPARATOR = re.compile(r"[,;]| / ")
_REMARK = re.compile(r"\((?:[^()]|\([^()]*\))*+\)|\{[^{}]*\}|(?<=\w )(?:‘[^‘’]*’|“[^“”]*”|'[^']*\w'$)")


def synonyms(cell: str, separator: re.Pattern[str] = SEPARATOR) -> list[str]:
    if cell in PLACEHOLDERS:
        return []
    # In segments, brackets that stand alone enclose sounds that EDICTOR keeps out of an alignment.
    cell = _REMARK.sub("", cell.replace("( ", "").replace(" )", ""))
    parts = (part.strip(' []<>"“”') for part in separator.split(cell))
    words = (word for part in parts for word in ([part] if " " in part else part.split("/")))
    return [word for word in words if any(map(str.isalpha, word)) and word != "Ø"]


def add_judgements(entry: Entry, whole: str, partial: str) -> None:
    """As in LingPy, 0 is no set, and a minus sign marks a loan. A plain yes joins the words for one concept."""
    judgements = [Judgement(name, morphemes=(number,)) for number, name in enumerate(partial.replace("+", " ").split())]
    for judgement in judgements or [Judgement(whole)]:
        name = without_decimals(unicodedata.normalize("NFKC", judgement.cognate_set))
        if re.fullmatch(r"[-−][0-9]+", name):
            entry.loan, name = True, name[1:]
        if name.casefold() in ("yes", "true"):
            entry.judgements.append(judgement._replace(cognate_set=entry.concept.casefold()))
        elif not NO.fullmatch(name):
            entry.judgements.append(judgement._replace(cognate_set=name))


def without_decimals(name: str) -> str:
    """A column of whole numbers often comes back from other programs as `7.0`."""
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", name)
