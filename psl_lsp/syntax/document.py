"""The rules and comments of one file, and how their text maps to that file."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from psl_lsp.diagnostics import Diagnostic, Edit
from psl_lsp.source import Location, Source, Span
from psl_lsp.syntax.keeping import Lease, lease_on
from psl_lsp.syntax.tree import Rule


@dataclass(frozen=True, slots=True, eq=False)
class Excerpt:
    """A piece of rule text and its place in a file: part of a rule file, or the value of a string in a config.

    Where escapes or folded lines make the text differ from the file, `offsets` has the file offset of each character
    and of the end. `escape` writes new text so that it is valid inside that string.
    """

    source: Source
    text: str
    start: int
    offsets: Sequence[int] | None = None
    escape: Callable[[str], str] = str
    _lease: Lease = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_lease", lease_on(self.text))

    def file_span(self, span: Span) -> Span:
        if self.offsets is None:
            return Span(self.start + span.start, self.start + span.end)
        return Span(self.offsets[span.start], self.offsets[span.end])

    def text_offset(self, file_offset: int) -> int:
        return file_offset - self.start if self.offsets is None else bisect_left(self.offsets, file_offset)

    def locate(self, span: Span) -> Location:
        return self.source.locate(self.file_span(span))

    def edit(self, span: Span, text: str) -> Edit:
        return Edit(self.locate(span), self.escape(text))

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]


@dataclass(frozen=True, slots=True, eq=False)
class Fragment:
    """A span of an excerpt. As such it is a comment, or a rule too broken to have a tree."""

    excerpt: Excerpt
    span: Span

    @property
    def text(self) -> str:
        return self.excerpt[self.span]

    @property
    def file_span(self) -> Span:
        return self.excerpt.file_span(self.span)

    @property
    def location(self) -> Location:
        return self.excerpt.locate(self.span)


@dataclass(frozen=True, slots=True, eq=False)
class Statement(Fragment):
    """A rule at its place. The spans in the tree are spans of the excerpt."""

    rule: Rule


@dataclass(frozen=True)
class Document:
    """A rule file, or the rules inline in a config. Each list is in the order of the file."""

    source: Source
    excerpts: list[Excerpt]
    statements: list[Statement]
    broken: list[Fragment]
    comments: list[Fragment]
    errors: list[Diagnostic]
