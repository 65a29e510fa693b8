"""The protocol's Python types in TypeScript, as they are on the wire."""

from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from psl_lsp.api.run import Summary
from psl_lsp.explain.views import AtomView
from psl_lsp.model.decisions import Kind
from psl_lsp.server.viewer.encoding import camel_case

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "unknown"}


def typescript(kind):
    origin, parts = get_origin(kind), [part for part in get_args(kind) if part is not ...]
    if origin is Literal:
        return " | ".join(f'"{value}"' for value in parts)
    names = list(map(typescript, parts))
    if origin in (Union, UnionType):
        return " | ".join(names)
    if origin in (list, tuple):
        return f"({names[0]})[]" if "|" in names[0] else f"{names[0]}[]"
    if origin:
        return f"{'Record' if origin is dict else origin.__name__}<{', '.join(names)}>"
    return _PLAIN.get(kind) or kind.__name__.removesuffix("View")


def interface(shape):
    variables = "".join(f"<{variable.__name__}>" for variable in getattr(shape, "__parameters__", ()))
    optional = getattr(shape, "__optional_keys__", ())
    fields = (f"  {name}{'?' * (name in optional)}: {typescript(kind)};\n" for name, kind in _fields(shape).items())
    return f"interface {typescript(shape)}{variables} {{\n{''.join(fields)}}}\n"


def shapes_in(kinds):
    """The dataclasses and typed dictionaries that these types are made of, each once."""
    found, waiting = {}, list(kinds)
    while waiting:
        kind = waiting.pop(0)
        shape = get_origin(kind) or kind
        waiting += get_args(kind)
        if (is_dataclass(shape) or is_typeddict(shape)) and shape not in found:
            found[shape] = None
            waiting += _fields(shape).values()
    return list(found)


def _fields(shape):
    fields = get_type_hints(shape, localns={"Summary": Summary})
    if shape is AtomView:
        fields["decision"] = Kind | None
    return {camel_case(name): kind for name, kind in fields.items()} if is_dataclass(shape) else fields
