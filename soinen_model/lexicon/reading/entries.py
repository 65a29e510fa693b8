"""What every format is first read into, and what the names of columns mean in all of them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from psl_lsp import Diagnostic, Location, ModelError, UsageError, listed, nearest

MAX_FORMS = 500_000
MAX_FILE_BYTES = 128 * 2**20

SEGMENT_COLUMNS = ("segments", "tokens")
IPA_COLUMNS = ("ipa", "ipaform", "ipatranscription", "transcription", "phonetic", "phonemic", "pronunciation")
LOAN_COLUMNS = ("loan", "isloan", "loanword", "borrowed", "borrowing", "loansource", "donor")
PROTO_COLUMNS = ("isproto",)
# Spreadsheets write FALSE in the language of their user.
NO = re.compile(r"[-–—?]*|0+([.,]0+)?|(no|non|nein|false|falsch|faux|falso|onwaar|fałsz|ложь)\.?", re.IGNORECASE)
_DENIALS = frozenset({"f", "n", "none", "na", "n/a", "nan", "null", "#n/a", "inherited", "native"})
_LONGEST_QUOTE = 60
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


class Judgement(NamedTuple):
    """A form is in a cognate set: with the given tokens or morphemes, counted from 0, or else as a whole."""

    cognate_set: str
    tokens: tuple[range, ...] = ()
    morphemes: tuple[int, ...] = ()


@dataclass(slots=True)
class Entry:
    """One word as the file has it. `segments` has spaces between sounds and `ipa` has none. `label` is only shown."""

    id: str
    language: str
    concept: str
    line: int
    segments: str = ""
    ipa: str = ""
    spelling: str = ""
    loan: bool = False
    judgements: list[Judgement] = field(default_factory=list)
    label: str = ""


@dataclass
class Listing:
    """The content of a file. `languages` and `concepts` give the name for each id."""

    path: Path
    entries: list[Entry]
    languages: dict[str, str]
    concepts: dict[str, str]
    proto_languages: set[str] = field(default_factory=set)
    warnings: list[Diagnostic] = field(default_factory=list)
    automatic_cognates: bool = False


def heading(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).casefold()


def columns_named(header: Sequence[str], headings: Iterable[str]) -> list[str]:
    """The columns that have one of the headings, in the order of the headings."""
    return [name for wanted in headings for name in header if heading(name) == wanted]


def chosen_column(header: Sequence[str], name: str, path: Path) -> str:
    if found := [name] if name in header else columns_named(header, [heading(name)]):
        return found[0]
    raise UsageError(f"`{path.name}` has no column {quoted(name)}. {choices(name, header)}")


def choices(wrong: str, known: Iterable[str]) -> str:
    names = sorted(filter(None, known))
    if close := nearest(wrong, names):
        return f"Did you mean {quoted(close)}?"
    return f"It has {listed([quoted(name) for name in names[:20]], total=len(names))}."


def ids_by_name(names: Mapping[str, str]) -> dict[str, str]:
    """Finds an id by the `name_key` of itself or of its name."""
    return {name_key(name): key for key, name in names.items()} | {name_key(key): key for key in names}


def name_key(name: str) -> str:
    """Newick writes spaces as underscores."""
    return tidy(name.replace("_", " ")).casefold()


def is_marked(cell: str) -> bool:
    """Whether a cell says yes. So does any other remark, such as the name of a donor."""
    return not NO.fullmatch(cell) and cell.casefold() not in _DENIALS


def tidy(text: str) -> str:
    if not text.isprintable():
        text = _CONTROL.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def quoted(text: str) -> str:
    return f"`{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}`"


def at_line(path: Path, line: int) -> Location:
    """`line` counts from 1, as the rows of a spreadsheet do."""
    return Location(path, line - 1, 0, line - 1, 0)


def refusal(path: Path, message: str, line: int = 1) -> ModelError:
    return ModelError([Diagnostic("bad-word-list", "error", message, at_line(path, line))])


def warning(code: str, path: Path, message: str, line: int = 1) -> Diagnostic:
    return Diagnostic(code, "warning", message, at_line(path, line))
