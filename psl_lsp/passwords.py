"""Keeps a password that was typed into a config out of logs and saved runs."""

import re
from functools import lru_cache

# Each has what comes before a password, and the password: in a URL, and after its name.
_PASSWORDS = (
    re.compile(r"(://[^\s:/]*:)([^\"\r\n]{1,500})(?=@)"),
    re.compile(r"""(?i)((?:passw(?:or)?d|pwd)["']?[ \t]*[:=](?!=)[ \t]*)("(?:\\.|[^"\\\r\n])*"?|[^\r\n]+)"""),
)


# Each finding in a config that is one long line shows a part of that line.
@lru_cache(maxsize=4)
def without_passwords(text: str) -> str:
    """Everything else keeps its line and column."""
    for pattern in _PASSWORDS:
        text = pattern.sub(lambda found: found[1] + "*" * len(found[2]), text)
    return text
