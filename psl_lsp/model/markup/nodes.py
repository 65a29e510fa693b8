"""The tree. `start` and `end` are offsets in the file, and take in quotes and brackets."""

import math
import re
from dataclasses import dataclass, field

from psl_lsp.diagnostics import Diagnostic, Edit, Fix, Severity
from psl_lsp.source import Location, Source, Span

MAX_DEPTH = 64
MAX_FINDINGS = 100

# A number that is spelt in the shortest way.
PLAIN_NUMBER = r"(?:0|[1-9][0-9]*+)(?:\.(?:[0-9]*[1-9]|0))?"

_PLAIN_NUMBER = re.compile(PLAIN_NUMBER)
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,100}(\.[0-9]*)?|(\.[0-9]+))([eE][-+]?[0-9]+)?")


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Scalar(Node):
    """`style` is the quote or YAML block indicator that opens it, and empty for a bare word or number."""

    text: str
    style: str = ""


@dataclass(slots=True, eq=False)
class Items(Node):
    items: list[Node]


@dataclass(slots=True, eq=False)
class Row(Node):
    """A list of scalars inside a list. There can be very many, so their cells are not nodes."""

    cells: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Mapping(Node):
    """`entries` are as written. Those that a YAML merge key among them brings in are `merged`."""

    entries: list[tuple[Scalar, Node]]
    merged: dict[str, tuple[Scalar, Node]] = field(default_factory=dict)

    def effective(self) -> dict[str, tuple[Scalar, Node]]:
        """The entry that counts for each key: the last one written, as in LINQS, or else a merged one."""
        return self.merged | {key.text: (key, value) for key, value in self.entries if not is_merge_key(key)}

    def get(self, name: str) -> Node | None:
        entry = self.effective().get(name)
        return entry[1] if entry else None


@dataclass
class Tree:
    """A file's nodes, and the findings about them. A file with a syntax error has the nodes that could be made out."""

    source: Source
    is_json: bool
    root: Node | None = None
    comments: list[Span] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    def locate(self, node: Node | Span) -> Location:
        return self.source.locate(Span(node.start, node.end))

    def report(self, code: str, severity: Severity, at: Node | Span, message: str, *fixes: Fix) -> None:
        # A flood of warnings must not hide the error that stops a run.
        if sum(found.severity == severity for found in self.diagnostics) < MAX_FINDINGS:
            self.diagnostics.append(Diagnostic(code, severity, message, self.locate(at), fixes=fixes))

    def error(self, at: Node | Span, message: str, *fixes: Fix) -> None:
        self.report("bad-config", "error", at, message, *fixes)

    def differs(self, at: Node | Span, message: str, *fixes: Fix) -> None:
        self.report("linqs-differs", "warning", at, message, *fixes)

    def replacement(self, title: str, at: Node | Span, text: str, *, safe: bool) -> Fix:
        return Fix(title, (Edit(self.locate(at), text),), safe)


class LimitError(Exception):
    """Ends the parse of a file that is past a limit."""


def check_depth(tree: Tree, depth: int, offset: int) -> None:
    if depth > MAX_DEPTH:
        tree.error(Span(offset, offset + 1), f"This is nested more than {MAX_DEPTH} levels deep, which is the limit.")
        raise LimitError


def is_null(node: Node | None) -> bool:
    return node is None or (isinstance(node, Scalar) and not node.style and node.text in ("", "~", "null"))


def is_merge_key(key: Scalar) -> bool:
    return key.text == "<<" and not key.style


def cell_of(scalar: Scalar) -> str:
    """A scalar as the text of a constant. A number is its value, so `+1.50` is `1.5`."""
    number = None if scalar.style or _PLAIN_NUMBER.fullmatch(scalar.text) else _NUMBER.fullmatch(scalar.text)
    if not number:
        return scalar.text
    if not number.lastindex:
        return str(int(scalar.text))
    value = float(scalar.text)
    return repr(value) if math.isfinite(value) else scalar.text
