"""What to colour, and as what."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.ide.words import TAGS_ON_PREDICATES, Role, words_of
from psl_lsp.model.model import Model
from psl_lsp.source import Span
from psl_lsp.syntax.docs import MARKER
from psl_lsp.syntax.tokens import NAME

Colour = Role | Literal["closed", "tag"]

_DOC_PARTS = re.compile(
    rf"^{MARKER.pattern}(?:(?P<tag>@(?:{'|'.join(TAGS_ON_PREDICATES)}))\s+(?P<subject>{NAME})|(?P<other>@\w+))"
    rf"|\{{(?P<placeholder>{NAME})\}}"
)


class Highlight(NamedTuple):
    """The colour of a predicate that is not known to be `closed` is `predicate`."""

    span: Span
    colour: Colour


def closed_predicates(model: Model) -> frozenset[str]:
    return frozenset(key for key, predicate in model.predicates.items() if not predicate.is_open(model.split))


def highlight_text(text: str, closed: frozenset[str]) -> list[Highlight]:
    """Of some rules and their comments, in order and without overlaps."""
    found: list[Highlight] = []
    for role, written, span in words_of(text):
        if role == "comment":
            found += _in_comment(written, span.start, closed)
        else:
            found.append(Highlight(span, _predicate_colour(written, closed) if role == "predicate" else role))
    return sorted(found)


def highlight_config(snapshot: Snapshot) -> list[Highlight]:
    """Its predicates, inline rules and `///` comments. The rest is for the client's own JSON or YAML grammar."""
    config, source, closed = snapshot.model.config, snapshot.source, closed_predicates(snapshot.model)
    found = {
        Highlight(excerpt.file_span(span), colour)
        for excerpt in snapshot.document.excerpts
        for span, colour in highlight_text(excerpt.text, closed)
    }
    for comment in config.comments if config else ():
        if MARKER.match(comment.text):
            found.update(_in_comment(comment.text, comment.file_span.start, closed))
    for key, predicate in snapshot.model.predicates.items():
        places = (predicate.location, *predicate.mentions)
        found.update(Highlight(source.span_of(place), _predicate_colour(key, closed)) for place in places)
    return sorted(found)


def _in_comment(text: str, start: int, closed: frozenset[str]) -> Iterator[Highlight]:
    done = 0
    for match in _DOC_PARTS.finditer(text) if MARKER.match(text) else ():
        subject = _predicate_colour(match["subject"] or "", closed)
        colours: dict[str, Colour] = {"tag": "tag", "other": "tag", "subject": subject, "placeholder": "variable"}
        for group, colour in colours.items():
            if match[group]:
                yield Highlight(Span(start + done, start + match.start(group)), "comment")
                yield Highlight(Span(start + match.start(group), start + match.end(group)), colour)
                done = match.end(group)
    yield Highlight(Span(start + done, start + len(text)), "comment")


def _predicate_colour(name: str, closed: frozenset[str]) -> Colour:
    return "closed" if name.upper() in closed else "predicate"
