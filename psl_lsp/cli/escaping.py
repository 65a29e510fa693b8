"""Keeping users' text from acting on a terminal, or on the CI service that reads the log."""

import re
from pathlib import Path

# GitHub obeys a line that starts with `::`, even after blanks, and `##[` anywhere. Azure obeys `##vso[`.
_COMMAND = re.compile(r"(?<=#)#(?=(?:vso)?\[)|^(\s*):(?=:)", re.IGNORECASE)
# Control characters but tabs, and those that end a line or turn the direction of text.
_CONTROL = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line, with an escape for each character that would be invisible or obeyed."""
    return without_commands(text if text.isprintable() else "".join(map(visible, decoded(text))))


def decoded(text: str) -> str:
    """In the C locale, arguments and file names arrive with an escape for each byte of their UTF-8."""
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeError:
        return text


def harmless(line: str) -> str:
    """Escapes only what would be obeyed, for text that a program may read back."""
    return without_commands(_CONTROL.sub(lambda control: visible(control[0]), line))


def visible(character: str) -> str:
    return character if character.isprintable() else repr(character)[1:-1]


def without_commands(line: str) -> str:
    """The escapes are JSON's, so JSON keeps its meaning."""
    return _COMMAND.sub(lambda found: f"{found[1] or ''}\\u{ord(found[0][-1]):04x}", line)


def path_text(path: Path) -> str:
    """Relative if the file is under the working directory."""
    here = Path.cwd()
    return decoded(path.relative_to(here).as_posix() if path.is_relative_to(here) else str(path))
