"""Writing Markdown in which the user's text stays text."""

import json
import re
from urllib.parse import quote

LANGUAGE = "probabilistic-soft-logic"

_LONGEST_TEXT = 500
# Markup anywhere, markup at the start of a line, and what would make a bare address a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$@]|^[-+#=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](?:\s|$))")
_BACKTICKS = re.compile("`+")


def prose(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", _one_line(text)))


def code(text: str) -> str:
    text = _one_line(text)
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"


def block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{LANGUAGE}\n{text}\n{fence}"


def command_link(title: str, command: str, argument: object) -> str:
    """The title must not be the user's."""
    return f"[{title}](command:{command}?{quote(json.dumps([argument]), safe='')})"


def _one_line(text: str) -> str:
    text = " ".join(text.splitlines()).strip()
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
