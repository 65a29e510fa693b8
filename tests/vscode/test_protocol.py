"""The extension's types for the server's messages are generated. `UPDATE_PAGES=1 pytest` renews them."""

import os
from pathlib import Path
from typing import is_typeddict

import pytest

from psl_lsp.explain.views import AtomQuery
from psl_lsp.server import messages
from psl_lsp.server.pipelines import protocol as pipelines
from psl_lsp.server.viewer import protocol as viewer
from tests.typescript import interface, shapes_in, typescript

FOLDER = Path(__file__).parents[2] / "vscode-extension/src/protocol/generated"


def module(origin, kinds):
    heading = f"// Generated from {origin.__name__} by tests/vscode/test_protocol.py. Do not edit.\n"
    return "\n".join([heading, *(f"export {interface(shape)}" for shape in shapes_in(kinds))])


def viewer_module():
    requests = viewer.REQUESTS.items()
    kinds = [kind for _, request in requests for kind in (request.params, request.result)]
    rows = "".join(f"  {name}: [{typescript(one.params)}, {typescript(one.result)}];\n" for name, one in requests)
    return f"{module(viewer, [*kinds, AtomQuery, viewer.Failure])}\nexport interface Requests {{\n{rows}}}\n"


MODULES = {
    "server.ts": module(messages, filter(is_typeddict, vars(messages).values())),
    "pipelines.ts": module(pipelines, filter(is_typeddict, vars(pipelines).values())),
    "viewer.ts": viewer_module(),
}


@pytest.mark.parametrize("name", MODULES)
def test_the_extension_has_the_types_of_the_server(name):
    if os.environ.get("UPDATE_PAGES"):
        (FOLDER / name).write_text(MODULES[name], encoding="utf-8", newline="\n")
    assert (FOLDER / name).read_text(encoding="utf-8") == MODULES[name]
