"""`docs/protocol.md` against `messages.py`."""

import re
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from psl_lsp.api.run import Summary
from psl_lsp.server import messages

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8").split("\n## Panel requests")[0]


def typescript(kind):
    if get_origin(kind) is Literal:
        return " | ".join(f'"{value}"' for value in get_args(kind))
    if get_origin(kind) in (Union, UnionType):
        return " | ".join(map(typescript, get_args(kind)))
    if get_origin(kind) is list:
        return f"{typescript(*get_args(kind))}[]"
    return {str: "string", int: "number", bool: "boolean", NoneType: "null"}.get(kind, kind.__name__)


def interface(shape):
    hints = get_type_hints(shape, localns={"Summary": Summary})
    fields = (f"  {name}{'?' * (name in shape.__optional_keys__)}: {typescript(hints[name])};\n" for name in hints)
    return f"interface {shape.__name__} {{\n{''.join(fields)}}}\n"


def test_the_page_has_exactly_the_shapes_of_the_messages():
    shapes = filter(is_typeddict, vars(messages).values())
    assert sorted(re.findall(r"(?s)```ts\n(.*?)```", PAGE)) == sorted(map(interface, shapes))


def test_the_page_has_exactly_the_methods_and_commands():
    names = {value for name, value in vars(messages).items() if name.isupper() and isinstance(value, str)}
    assert set(re.findall(r"`(psl[./]\w+)`", PAGE)) == names
