"""A string in a config as an excerpt: where each of its characters is in the file, and how to write new ones there."""

import json
import re
from collections.abc import Callable
from functools import partial

from psl_lsp.model.markup.nodes import Scalar, Tree
from psl_lsp.source import LINE_BREAK
from psl_lsp.syntax.document import Excerpt
from psl_lsp.syntax.tokens import STRING

# A unit is what stands for one character in the file.
_HEX = "[0-9a-fA-F]"
_ESCAPED_UNIT = re.compile(
    rf"(?s)\\u[dD][89abAB]{_HEX}{{2}}\\u{_HEX}{{4}}|\\(?:x{_HEX}{{2}}|u{_HEX}{{4}}|U{_HEX}{{8}}|.)|."
)
_SINGLE_QUOTED_UNIT = re.compile(r"(?s)''|.")
_PLAIN_UNIT = re.compile(r"(?s).")
_BLANK_UNIT = re.compile(r"\s|\\[\stnvfrNLP_]")
_CODE_UNIT = re.compile(rf"\\[xuU]({_HEX}+)")

_INDENT = re.compile(r"\s*?( *)(?!\s)")
_BREAKS_PLAIN_STYLE = re.compile(rf"{STRING}|(:\s+|!(?!\s*=)|\s*\n\s*)")


def excerpt_of(tree: Tree, scalar: Scalar) -> Excerpt:
    text, start, end = tree.source.text, scalar.start, scalar.end
    if scalar.style in ("|", ">"):
        header_end = LINE_BREAK.search(text, start, end)
        start = header_end.end() if header_end else end
    elif scalar.style:
        start += 1
        end -= end > start and text[end - 1] == scalar.style
    escape = _escape_for(tree, scalar, start)
    units = _PLAIN_UNIT
    if scalar.style == '"' or (scalar.style and tree.is_json):
        units = _ESCAPED_UNIT
    elif scalar.style == "'":
        units = _SINGLE_QUOTED_UNIT
    if text[start:end] == scalar.text:
        return Excerpt(tree.source, scalar.text, start, escape=escape)
    return Excerpt(
        tree.source, scalar.text, start, _offsets(scalar.text, list(units.finditer(text, start, end)), start), escape
    )


def _offsets(value: str, units: list[re.Match[str]], start: int) -> list[int]:
    """Folding only adds and drops white space, so the other characters pair off with their units in order."""
    if units and len(units) == len(value):
        return [*map(re.Match.start, units), units[-1].end()]
    offsets, next_unit, offset = [], 0, start
    for character in value:
        if not character.isspace():
            while next_unit < len(units) and _is_blank(units[next_unit][0]):
                next_unit += 1
        if next_unit < len(units) and _is_blank(units[next_unit][0]) == character.isspace():
            offsets.append(units[next_unit].start())
            offset = units[next_unit].end()
            next_unit += 1
        else:
            offsets.append(offset)
    return [*offsets, offset]


def _is_blank(unit: str) -> bool:
    if code := _CODE_UNIT.fullmatch(unit):
        return chr(int(code[1], 16)).isspace()
    return _BLANK_UNIT.fullmatch(unit) is not None


def _escape_for(tree: Tree, scalar: Scalar, start: int) -> Callable[[str], str]:
    if scalar.style == '"':
        return _in_double_quotes
    if not scalar.style:
        return _in_plain_style
    if tree.is_json:
        return _in_json_single_quotes
    if scalar.style == "'":
        _, column = tree.source.position(start)
        return partial(_in_yaml_single_quotes, tree.source.newline * 2 + " " * column)
    indent = _INDENT.match(tree.source.text, start)
    # In a folded block it takes an empty line to make a line break.
    line_break = tree.source.newline * (2 if scalar.style == ">" else 1)
    return partial(LINE_BREAK.sub, line_break + (indent[1] if indent else ""))


def _in_double_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _in_json_single_quotes(text: str) -> str:
    return '"'.join(map(_in_double_quotes, text.split('"'))).replace("'", "\\'")


def _in_yaml_single_quotes(line_break: str, text: str) -> str:
    return LINE_BREAK.sub(line_break, text.replace("'", "''"))


def _in_plain_style(text: str) -> str:
    """The plain style has no escapes, so the rule is spelt in a way that means nothing to YAML."""
    return _BREAKS_PLAIN_STYLE.sub(
        lambda found: {":": ":", "!": "~"}.get(found[1][0], " ") if found[1] else found[0], text
    )
