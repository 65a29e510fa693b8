"""`docs/protocol.md` against `messages.py`."""

import re
from pathlib import Path
from typing import is_typeddict

from psl_lsp.server import messages
from tests.typescript import interface

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8").split("\n## Panel requests")[0]


def test_the_page_has_exactly_the_shapes_of_the_messages():
    shapes = filter(is_typeddict, vars(messages).values())
    assert sorted(re.findall(r"(?s)```ts\n(.*?)```", PAGE)) == sorted(map(interface, shapes))


def test_the_page_has_exactly_the_methods_and_commands():
    names = {value for name, value in vars(messages).items() if name.isupper() and isinstance(value, str)}
    assert set(re.findall(r"`(psl[./]\w+)`", PAGE)) == names
