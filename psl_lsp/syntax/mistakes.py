"""The words for a token that the grammar does not allow where it stands."""

import unicodedata
from collections.abc import Collection, Sequence

from lark import Token

from psl_lsp.diagnostics import listed
from psl_lsp.source import Span
from psl_lsp.syntax.lexer import span_of

# What people type for an operator, from other languages or by pasting from a paper.
_OPERATORS = {
    **dict.fromkeys(["=>", "→", "⇒", "⟹"], "->"),
    **dict.fromkeys(["←", "⇐", ":-"], "<-"),
    **dict.fromkeys(["=<", "≤"], "<="),
    **dict.fromkeys(["<>", "≠"], "!="),
    **dict.fromkeys(["∧", "AND"], "&"),
    **dict.fromkeys(["∨", "OR"], "|"),
    **dict.fromkeys(["−", "–"], "-"),
    **dict.fromkeys(["×", "·"], "*"),
    "≥": ">=",
    "¬": "!",
    "²": "^2",
    "@MIN": "@Min",
    "@MAX": "@Max",
}
_ARITHMETIC = {"PLUS", "STAR", "SLASH", "CARDINALITY", "EXTREMUM"}
_CLOSERS = {"RPAR": "`)`", "RBRACKET": "`]`", "RBRACE": "`}`"}
_OPENERS = {"LPAR": "`(`", "LBRACKET": "`[`"}


class MistakeError(Exception):
    """A syntax error in one rule. If there is a `replacement` for the span, it is what the author surely meant."""

    def __init__(self, span: Span, message: str, replacement: str | None = None) -> None:
        super().__init__(message)
        self.span, self.message, self.replacement = span, message, replacement


def unexpected(tokens: Sequence[Token], index: int, accepted: Collection[str]) -> MistakeError:
    """Explains why `tokens[index]` cannot follow those before it. An index past the end means the end of the rule."""
    found = tokens[index] if index < len(tokens) else None
    previous = tokens[index - 1] if index else None
    if found == "=>" and _is_arithmetic(tokens, index):
        return MistakeError(span_of(tokens[index]), "Expected `>=`, which is how PSL writes this relation.", ">=")
    if found and (mistake := _foreign(found)):
        return mistake
    if previous and "LPAR" in accepted and (mistake := _foreign(previous)):
        return mistake
    if found == "=" and "COMPARATOR" in accepted and _is_term(tokens[index + 1 : index + 3]):
        return MistakeError(span_of(tokens[index]), "Expected `==` to compare two terms.")
    if found == "==" and "RELATION" in accepted:
        return MistakeError(span_of(tokens[index]), "Expected `=` between two sums. `==` compares two terms.", "=")
    if previous and found == "," and _is_decimal_comma(tokens[index - 1 : index + 2]):
        number = f"{previous}.{tokens[index + 1]}"
        span = span_of(previous).through(span_of(tokens[index + 1]))
        return MistakeError(span, f"Expected `{number}`, which is how PSL writes this number.", number)
    if previous and (mistake := _after(previous, found, accepted)):
        return mistake
    if found is None:
        return MistakeError(span_of(tokens[-1]), f"Expected {_expected(accepted)} after `{_short(tokens[-1])}`.")
    return MistakeError(span_of(found), f"Expected {_expected(accepted)}, but found `{_short(found)}`.")


def _foreign(token: Token) -> MistakeError | None:
    """A token that is wrong wherever it stands."""
    span = span_of(token)
    if (operator := _OPERATORS.get(token.upper(), token)) != token:
        return MistakeError(span, f"Expected `{operator}`, which is how PSL writes `{token}`.", operator)
    match token.type, token.value:
        case "UNCLOSED_COMMENT", _:
            return MistakeError(Span(span.start, span.start + 2), "Expected `*/` to close this comment.")
        case "BAD_NUMBER", _:
            number = ("0" * token.startswith(".") + token).replace("+", "")
            return MistakeError(span, f"Expected `{number}`, which is how PSL writes this number.", number)
        case "BAD_NAME", _:
            return MistakeError(span, f"Expected a name of ASCII letters, digits and `_`, but found `{_short(token)}`.")
        case "BAD_OPERATOR", "<->" | "<=>" | "↔" | "⇔":
            return MistakeError(span, f"Expected `->`. PSL has no `{token}`: write a rule for each direction.")
        case "BAD_OPERATOR", _:
            return MistakeError(span, f"Expected `@Min` or `@Max`. PSL has no function `{_short(token)}`.")
        case "STRAY", '"' | "'":
            return MistakeError(span, f"Expected a second `{token}` to close this constant.")
        case "STRAY", "“" | "”" | "‘" | "’" | "„" | "`":
            return MistakeError(span, "Expected a straight quote, `\"` or `'`.")
        case "STRAY", ";":
            return MistakeError(span, "Expected no `;`. Rules need no separator, and a constraint ends with `.`.", "")
        case "STRAY", "<" | ">":
            message = f"Expected `{token}=` between two sums, or `X % Y` to order two terms. PSL has no `{token}`."
            return MistakeError(span, message)
        case "STRAY", character if not character.isprintable():
            name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
            return MistakeError(span, f"Expected a part of a rule, but found an invisible character ({name}).", "")
    return None


def _after(previous: Token, found: Token | None, accepted: Collection[str]) -> MistakeError | None:
    """The habits that show in a pair of tokens."""
    name = _short(previous)
    match previous.type, found.type if found else None:
        case "MINUS", "NAME" | "LPAR" | "CARDINALITY" | "EXTREMUM" if "NAME" not in accepted:
            return MistakeError(
                span_of(previous), "Expected a number after this `-`. To negate, write `-1 *`.", "-1 * "
            )
        case "NAME", "_COLON" if "LPAR" in accepted:
            return MistakeError(span_of(previous), f"Expected a number as the weight, but found `{name}`.")
        case "NAME", "NAME" if name.upper() == "NOT":
            return MistakeError(span_of(previous), f"Expected `!`, which is how PSL writes `{name}`.", "!")
        case "NAME", _ if "LPAR" in accepted and "COMPARATOR" in accepted:
            message = (
                f"Expected an atom like `{name}(X)`, a comparison like `{name} != Y` or a number, not a bare name."
            )
            return MistakeError(span_of(previous), message)
        case "LPAR", "RPAR" if found and "PLUS" in accepted:
            return MistakeError(span_of(previous).through(span_of(found)), "Expected at least one argument.")
        case _, "IMPLIES" | "IMPLIED_BY" | "RELATION" if found and "AND" in accepted:
            if "RPAR" in accepted:
                message = f"Expected `)` before `{found}`, which cannot stand inside parentheses."
            elif "DOT" in accepted:
                message = f"Expected the end of the rule, but found `{found}`. A rule has one arrow or one relation."
            else:
                return None
            return MistakeError(span_of(found), message)
        case _, "_COMMA" if found and "IMPLIES" in accepted:
            return MistakeError(span_of(found), "Expected `&` between atoms, but found `,`.")
    return None


def _expected(accepted: Collection[str]) -> str:
    if "WEIGHT" in accepted:
        return "a rule, which starts with a weight like `1.0:` or with an atom"
    if "NOT" in accepted:
        return "an atom, a comparison or a number"
    if "STRING" in accepted and "STAR" not in accepted:
        return "a variable or a quoted constant"
    choices = {
        "STAR": "an operator",
        "IMPLIES": "`->`",
        "RELATION": "a relation like `<=`",
        "COMPARATOR": "a comparison like `!=`",
        "_COMMA": "`,`",
        "_COLON": "`:`",
        **_CLOSERS,
        "$END": "the end of the rule",
    }
    if "STAR" not in accepted:
        choices |= {**_OPENERS, "NAME": "a variable", "NUMBER": "a number", "LBRACE": "a filter"}
    return listed(list(dict.fromkeys(words for kind, words in choices.items() if kind in accepted)), "or")


def _is_arithmetic(tokens: Sequence[Token], connective: int) -> bool:
    """A number within parentheses may be a constant without its quotes."""
    beside = tokens[max(connective - 1, 0) : connective + 2]
    return any(token.type == "NUMBER" for token in beside) or any(token.type in _ARITHMETIC for token in tokens)


def _is_decimal_comma(tokens: Sequence[Token]) -> bool:
    digits = [span_of(token) for token in tokens[::2] if token.isdecimal()]
    return len(digits) == 2 and digits[0].end + 1 == digits[1].start


def _is_term(tokens: Sequence[Token]) -> bool:
    kinds = [token.type for token in tokens]
    return kinds[:1] in (["NAME"], ["STRING"]) and "LPAR" not in kinds


def _short(token: Token) -> str:
    first_line = token.splitlines()[0]
    return first_line if len(token) <= 40 else first_line[:40] + "…"
