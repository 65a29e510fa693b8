import ast
import subprocess
import sys
from pathlib import Path

import pytest

import psl_lsp

PACKAGE = Path(psl_lsp.__file__).parent
EXAMPLE = PACKAGE.parent / "examples/book-club/model.psl"
LAYERS = ["syntax", "model", "engine", "explain", "store", "lint", "api", "ide", "server", "cli"]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_no_later_one(layer):
    forbidden = [f"psl_lsp.{later}." for later in LAYERS[LAYERS.index(layer) + 1 :]]
    if layer != "server":
        forbidden += ["pygls", "lsprotocol"]
    files = list((PACKAGE / layer).rglob("*.py"))
    assert files
    assert [(file.name, name) for file in files for name in imports_of(file) if name.startswith(tuple(forbidden))] == []


def test_the_shared_modules_import_no_layer():
    layers = tuple(f"psl_lsp.{layer}." for layer in LAYERS)
    files = PACKAGE.glob("[!_]*.py")
    assert [(file.name, name) for file in files for name in imports_of(file) if name.startswith(layers)] == []


def test_the_linguistic_models_use_only_what_the_package_exports():
    names = {name for file in PACKAGE.with_name("soinen_model").rglob("*.py") for name in imports_of(file)}
    used = {name.removeprefix("psl_lsp.") for name in names if name.startswith("psl_lsp.")}
    assert used
    assert used <= set(psl_lsp.__all__)


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["check", "--no-data"], {"numpy", "rich", "pygls", "sqlalchemy"}),
        (["infer"], {"numba", "rich", "pygls", "sqlalchemy"}),
    ],
)
def test_a_command_loads_only_the_libraries_that_it_needs(arguments, unneeded):
    command = [sys.executable, "-X", "importtime", "-m", "psl_lsp", *arguments, EXAMPLE]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "lark" in loaded
    assert not loaded & unneeded
