"""Rules with other weights than their files give them."""

from collections.abc import Mapping
from dataclasses import replace

from psl_lsp.model.model import Model
from psl_lsp.source import Source, Span
from psl_lsp.syntax.document import Excerpt, Statement
from psl_lsp.syntax.parser import parse_inline


def reweighted(statement: Statement, weight: float, *, squared: bool = False) -> Statement:
    """The rule at the same place. A constraint becomes a weighted rule, which is `squared` or not."""
    rule, text, (start, end) = statement.rule, statement.excerpt.text, statement.span
    if rule.weight:
        new = weight_text(weight) + text[rule.weight.span.end : end]
    else:
        dot = rule.dot or Span(end, end)
        new = f"{weight_text(weight)}: {text[start : dot.start].rstrip(' ')}{' ^2' * squared}{text[dot.end : end]}"
    excerpt = stretched(statement.excerpt.source, new, statement.file_span)
    [changed] = parse_inline(excerpt.source, [excerpt], ()).statements
    return changed


def with_statements(model: Model, changed: Mapping[Statement, Statement]) -> Model:
    """The model with some rules in the place of others, whose comments they keep."""
    if not changed:
        return model
    documents = [
        replace(document, statements=[changed.get(statement, statement) for statement in document.statements])
        for document in model.documents
    ]
    statements = [changed.get(statement, statement) for statement in model.statements]
    return replace(model, documents=documents, statements=statements)


def stretched(source: Source, text: str, place: Span) -> Excerpt:
    """Text that stands for a span of a file, whatever its length."""
    offsets = [*(min(place.start + offset, place.end) for offset in range(len(text))), place.end]
    return Excerpt(source, text, place.start, offsets)


def weight_text(weight: float) -> str:
    """Every digit, in a spelling that the rule language has."""
    return repr(float(weight) + 0.0).replace("e+", "e")
