"""The spelling of names, numbers, constants and comments, for the grammar and for all who read or write them."""

import re

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:[eE]-?[0-9]+)?"
WEIGHT = rf"(?:-\s*)?{NUMBER}\s*:"
LINE_COMMENT = r"(?://|#)[^\r\n]*"
COMMENT = rf"{LINE_COMMENT}|/\*[\s\S]*?\*/"


def _string(quote: str) -> str:
    # A constant may span lines. It does so only if something sensible follows, or one stray quote would swallow a rule.
    one_line = rf"{quote}(?:[^{quote}\\\r\n]|\\.)*+{quote}"
    many_lines = rf"{quote}(?:[^{quote}\\()]|\\.)*+{quote}(?=\s*[,)&|=!~%^<>.}}-]|\s*$)"
    # Were an escaped quote a start, each in an unclosed constant would begin another search for the end.
    return rf"(?<!\\)(?:{one_line}|{many_lines})"


STRING = _string('"') + "|" + _string("'")

ESCAPES = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "n": "\n", "r": "\r"}
ESCAPE = re.compile(r"\\(.)")
_ESCAPED = str.maketrans({character: "\\" + letter for letter, character in ESCAPES.items() if letter != "'"})


def quote(constant: str) -> str:
    return f'"{constant.translate(_ESCAPED)}"'


def unquote(literal: str) -> str:
    return ESCAPE.sub(lambda escape: ESCAPES.get(escape[1], escape[0]), literal[1:-1])
