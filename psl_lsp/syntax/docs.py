"""`///` comments: the names and words that authors give to predicates, rules and constants.

A comment starts with a tag, and lines without one continue it. Text with no tag at all describes a rule: the
one that ends on its line, or else the next.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from psl_lsp.diagnostics import listed
from psl_lsp.source import Location, Span
from psl_lsp.syntax.document import Document, Fragment, Statement
from psl_lsp.syntax.tokens import NAME, STRING, unquote

PLACEHOLDER = re.compile(rf"\{{({NAME})\}}")

# A YAML config has no `//` comments, so there the marker follows a `#`.
MARKER = re.compile(r"(?:#\s*)?///(?!/)\s*")
# What can lie between a rule and a comment on its line; in a config, the end of the rule's string.
_TRAILING = re.compile(r"""[ \t"',]*""")
# What can lie between two lines of one comment; in a config's string, an escaped line break.
_CONTINUING = re.compile(r"[ \t]*(?:\r\n?|\n|(?:\\r)?\\n)?[ \t]*")
_TAG = re.compile(r"@(\w*)\s*")
_PARAMETER = re.compile(rf"{NAME}|{STRING}")
_ATOM = rf"(?P<subject>{NAME})\s*\((?P<parameters>\s*{NAME}(?:\s*,\s*{NAME})*)\s*\)\s*"
_CASE = rf"(?P<subject>{NAME})\s*\((?P<parameters>(?:\s*(?:{_PARAMETER.pattern})\s*(?:,|(?=\))))+)\)\s*"
_WITHOUT_TEXT = ("hidden", "signature", "targets")
_SYNTAX = {
    "predicate": (rf"{_ATOM}(?::|$)", "@predicate Knows(A, B): {A} knows {B}"),
    "case": (rf"{_CASE}:", '@case Knows(A, "nobody"): {A} is a stranger here'),
    "rule": (r"(?P<subject>[\w.-]+)\s*(?::|$)", "@rule name: What the rule says."),
    "up": (rf"(?P<subject>{NAME}|\d+)\s*:", "@up Knows: Why the rule raises that atom."),
    "down": (rf"(?P<subject>{NAME}|\d+)\s*:", "@down Knows: Why the rule lowers that atom."),
    "constant": (rf"(?P<subject>{STRING})\s*:", '@constant "eng": English'),
    "hidden": (rf"(?P<subject>{NAME})\s*$", "@hidden Block"),
    "type": (rf"(?P<subject>{NAME})\s*(?::|$)", '@type Person: "ann", "bob"'),
    "signature": (rf"{_ATOM}$", "@signature Wrote(Person, Book)"),
    "targets": (rf"{_ATOM}$", "@targets Likes(Person, Book)"),
}
TAGS = {tag: example for tag, (_, example) in _SYNTAX.items()}
_PATTERNS = {tag: re.compile(pattern) for tag, (pattern, _) in _SYNTAX.items()}


@dataclass(frozen=True)
class Note:
    """One tagged comment. `lines` are the pieces of its text, which may hold `{Variable}` placeholders."""

    tag: str
    subject: Fragment | None
    parameters: tuple[Fragment, ...]
    lines: list[Fragment]

    @property
    def name(self) -> str:
        return self.subject.text if self.subject else ""

    @property
    def text(self) -> str:
        return " ".join(" ".join(line.text for line in self.lines).split())

    def placeholders(self) -> Iterator[Fragment]:
        """The name in each `{Name}`."""
        for line in self.lines:
            for match in PLACEHOLDER.finditer(line.excerpt.text, *line.span):
                yield Fragment(line.excerpt, Span(*match.span(1)))


@dataclass
class RuleDocs:
    """`wordings` are the `@up` and `@down` notes. Their subject is a predicate, or an atom's position from 1."""

    name: str = ""
    description: str = ""
    wordings: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass
class Docs:
    """Predicates are keyed in upper case. `notes` has every well-formed note, and `problems` the others."""

    predicates: dict[str, Note] = field(default_factory=dict)
    cases: dict[str, list[Note]] = field(default_factory=dict)
    rules: dict[Statement, RuleDocs] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)
    problems: list[tuple[Location, str]] = field(default_factory=list)


def read_docs(documents: Iterable[Document]) -> Docs:
    docs = Docs()
    for document in documents:
        if "///" not in document.source.text:
            continue
        rules = [*document.statements, *document.broken]
        if document.broken:
            rules.sort(key=_end_of)
        for place, note in _notes(document, list(map(_end_of, rules)), docs.problems):
            _file(note, rules[place] if place < len(rules) else None, docs)
    return docs


def _end_of(rule: Fragment) -> int:
    excerpt = rule.excerpt
    return excerpt.start + rule.span.end if excerpt.offsets is None else excerpt.offsets[rule.span.end]


def _notes(document: Document, ends: list[int], problems: list[tuple[Location, str]]) -> list[tuple[int, Note]]:
    """Each note, after the number of the rule that it stands in, trails or precedes. `ends` are those of the rules."""
    text = document.source.text
    notes: list[tuple[int, Note]] = []
    current: Note | None = None
    previous_end = 0
    for comment in document.comments:
        excerpt = comment.excerpt
        marker = MARKER.match(excerpt.text, *comment.span)
        if not marker:
            continue
        content = Fragment(excerpt, Span(marker.end(), comment.span.end))
        start, end = comment.file_span
        adjacent, previous_end = _CONTINUING.fullmatch(text, previous_end, start), end
        if current and adjacent and current.tag not in _WITHOUT_TEXT and not content.text.startswith("@"):
            current.lines.append(content)
            continue
        place = bisect_right(ends, start)
        trails = place > 0 and _TRAILING.fullmatch(text, ends[place - 1], start) is not None
        try:
            current = _note(content)
            notes.append((place - trails, current))
        except ValueError as error:
            problems.append((content.location, str(error)))
            # The lines that continue a broken note must not describe the next rule.
            current = Note("", None, (), [])
        if trails:
            current = None
    return notes


def _note(content: Fragment) -> Note:
    excerpt, end = content.excerpt, content.span.end
    tag = _TAG.match(excerpt.text, *content.span)
    if not tag:
        return Note("rule", None, (), [content])
    name = tag[1].lower()
    if name not in _PATTERNS:
        raise ValueError(f"`@{tag[1]}` is no tag. Use {listed([f'`@{known}`' for known in _PATTERNS], 'or')}.")
    head = _PATTERNS[name].match(excerpt.text, tag.end(), end)
    if not head:
        raise ValueError(f"Expected a comment like `/// {_SYNTAX[name][1]}`.")
    words = _PARAMETER.finditer(excerpt.text, *head.span("parameters")) if "parameters" in head.groupdict() else ()
    parameters = tuple(Fragment(excerpt, Span(*word.span())) for word in words)
    subject = Fragment(excerpt, Span(*head.span("subject")))
    return Note(name, subject, parameters, [Fragment(excerpt, Span(head.end(), end))])


def _file(note: Note, following: Fragment | None, docs: Docs) -> None:
    docs.notes.append(note)
    if note.tag in ("type", "signature", "targets"):
        return
    if note.tag == "predicate":
        docs.predicates.setdefault(note.name.upper(), note)
    elif note.tag == "case":
        docs.cases.setdefault(note.name.upper(), []).append(note)
    elif note.tag == "constant":
        docs.constants[unquote(note.name)] = note.text
    elif note.tag == "hidden":
        docs.hidden.add(note.name.upper())
    elif isinstance(following, Statement):
        rule = docs.rules.setdefault(following, RuleDocs())
        rule.notes.append(note)
        if note.tag != "rule":
            rule.wordings.append(note)
        elif note.name or not rule.name:
            rule.name, rule.description = note.name, note.text or rule.description
    elif following is None and note.subject:
        docs.problems.append((note.subject.location, f"`@{note.tag}` describes the next rule, but none follows."))
