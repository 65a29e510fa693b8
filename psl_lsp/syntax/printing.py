"""Rules and atoms as they are quoted in a message."""

from collections.abc import Mapping
from string import ascii_uppercase

from psl_lsp.syntax.document import Statement
from psl_lsp.syntax.lexer import span_of, tokenize
from psl_lsp.syntax.tokens import quote
from psl_lsp.syntax.tree import Argument, Atom, Constant, SummationVariable, Variable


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


def written_out(atom: Atom, binding: Mapping[str, str] | None = None) -> str:
    """An atom of a rule on one line, with the constants of a binding in the place of its variables."""
    return f"{atom.name}({', '.join(argument_text(argument, binding) for argument in atom.arguments)})"


def argument_text(argument: Argument, binding: Mapping[str, str] | None = None) -> str:
    if isinstance(argument, Constant):
        return quote(argument.value)
    if binding and argument.name in binding:
        return quote(binding[argument.name])
    return "+" * isinstance(argument, SummationVariable) + argument.name


def fresh_variables(count: int) -> list[str]:
    """For an atom that no rule has yet."""
    return list(ascii_uppercase[:count]) if count <= len(ascii_uppercase) else [f"A{n + 1}" for n in range(count)]


def prior_text(predicate: str, arity: int, weight: float) -> str:
    return f"{weight}: !{predicate}({', '.join(fresh_variables(arity))}) ^2"
