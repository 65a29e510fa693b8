"""A rule as it is quoted in a message."""

from collections.abc import Mapping

from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.lexer import span_of, tokenize
from psl_lsp.syntax.tree import Variable


def instance_text(statement: Statement, replacements: Mapping[str, str]) -> str:
    """The rule on one line with other text for some of its plain variables, and without weight, exponent and dot."""
    offset = statement.span.start
    variables = (variable for variable in statement.rule.all(Variable) if variable.name in replacements)
    texts = {variable.span.start - offset: replacements[variable.name] for variable in variables}
    pieces, end = [], 0
    for token in tokenize(statement.text):
        if token.type not in ("WEIGHT", "EXPONENT", "DOT", "COMMENT"):
            span = span_of(token)
            pieces.append(" " * (span.start > end) + texts.get(span.start, token))
            end = span.end
    return "".join(pieces).lstrip()
